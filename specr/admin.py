from django.contrib import admin
from oauth2_provider import admin as oauth_admin  # noqa: F401
from oauth2_provider.models import AccessToken, Application, Grant, IDToken, RefreshToken
from procrastinate.contrib.django.admin import ProcrastinateJobAdmin  # noqa: F401
from procrastinate.contrib.django.models import ProcrastinateJob

# The queue's own page would list every project's jobs, past the access rule.
admin.site.unregister(ProcrastinateJob)
# The toolkit's pages could make tokens for any user. Connectors are managed under "API tokens".
admin.site.unregister([Application, AccessToken, RefreshToken, IDToken, Grant])
