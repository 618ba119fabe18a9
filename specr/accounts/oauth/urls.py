"""Under the names by which the toolkit looks them up. None of its other views is served."""

from django.contrib import admin
from django.urls import path, re_path
from oauth2_provider.views import OAuthProtectedResourceMetadataView, OAuthServerMetadataView

from specr.accounts.oauth import endpoints
from specr.accounts.oauth.consent import ConsentView
from specr.views import no_such_page

app_name = "oauth2_provider"

urlpatterns = [
    path(
        ".well-known/oauth-authorization-server",
        OAuthServerMetadataView.as_view(),
        name="oauth-server-metadata",
    ),
    re_path(
        r"^\.well-known/oauth-protected-resource(?P<resource>|/mcp|/mcp/signin)$",
        OAuthProtectedResourceMetadataView.as_view(),
        name="resource-metadata",
    ),
    path("oauth/authorize", admin.site.admin_view(ConsentView.as_view()), name="authorize"),
    path("oauth/token", endpoints.token, name="token"),
    path("oauth/revoke", endpoints.revoke, name="revoke-token"),
    path("oauth/register", endpoints.register, name="dcr-register"),
    # The toolkit needs this name to answer a registration.
    path("oauth/register/<client_id>", no_such_page, name="dcr-register-management"),
]
