from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularSwaggerView, SpectacularYAMLAPIView

from specr import views
from specr.api.mcp.view import McpView, SignInMcpView
from specr.api.operations import all_operations
from specr.api.rest.viewsets import operation_urls

admin.autodiscover()

urlpatterns = [
    *operation_urls(all_operations()),
    path("mcp", McpView.as_view(), name="mcp"),
    path("mcp/signin", SignInMcpView.as_view()),
    path("", include("specr.accounts.oauth.urls")),
    path("health", views.health),
    path("openapi.yaml", SpectacularYAMLAPIView.as_view(throttle_classes=[]), name="schema"),
    path("docs", SpectacularSwaggerView.as_view(throttle_classes=[]), name="docs"),
    # Django's "view on site" redirect looks up any object, past the access rule; no page links to it.
    path("admin/r/<path:target>", views.no_such_page),
    path("admin/", admin.site.urls),
    path("", RedirectView.as_view(pattern_name="admin:index")),
]

handler400 = views.bad_request
handler404 = views.not_found
handler500 = views.server_error
