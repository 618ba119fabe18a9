from django.contrib import admin
from procrastinate.contrib.django.admin import ProcrastinateJobAdmin  # noqa: F401
from procrastinate.contrib.django.models import ProcrastinateJob

# The queue's own page would list every project's jobs, past the access rule.
admin.site.unregister(ProcrastinateJob)
