from datetime import timedelta
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from ckan import limits
from ckan.addresses import read_address
from ckan.client.site import API_PATH, Site

_LINK = RegexValidator(r"^(https?://[\w.:\[\]-]+|\{url\})/\S*\Z", "Start with http://, https:// or {url}/.")


class Portal(models.Model):
    name = models.CharField(max_length=200, help_text="People and programs choose the portal by this name.")
    url = models.CharField(
        "URL", max_length=500, help_text="The portal's address, such as https://data.example.org."
    )
    country = models.CharField(max_length=100, blank=True, help_text="In English, such as Italy.")
    language = models.CharField(max_length=20, blank=True, help_text="A language code, such as en or it.")
    api_path = models.CharField(
        "API path",
        max_length=200,
        default=API_PATH,
        validators=[RegexValidator(r"^(/[\w.-]+)+\Z", "Give a path such as /api/3/action.")],
    )
    dataset_link = models.CharField(
        max_length=500,
        blank=True,
        validators=[_LINK],
        help_text="A dataset's page, with {id} or {name}. The default is {url}/dataset/{name}.",
    )
    organization_link = models.CharField(
        "organisation link",
        max_length=500,
        blank=True,
        validators=[_LINK],
        help_text="An organisation's page. The default is {url}/organization/{name}.",
    )
    may_be_private = models.BooleanField(
        default=True, help_text="Let SpecR call this address even if it is on a private network."
    )

    # What the last check found.
    checked_at = models.DateTimeField(null=True, editable=False)
    check_error = models.TextField(blank=True, editable=False)
    version = models.TextField("CKAN version", blank=True, editable=False)
    datasets = models.PositiveBigIntegerField(null=True, editable=False)
    has_datastore = models.BooleanField("has DataStore", null=True, editable=False)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                Lower("name"), name="portal_name_is_unique", violation_error_message="A portal has this name."
            )
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        self.url = read_address(self.url).url
        if self.pk and not Portal.objects.filter(pk=self.pk, url=self.url, api_path=self.api_path).exists():
            # The last check was of another address.
            self.checked_at = self.datasets = self.has_datastore = None
            self.check_error = self.version = ""
        super().save(**options)

    def clean(self) -> None:
        try:
            self.url = read_address(self.url).url if self.url else ""
        except ValueError as error:
            raise ValidationError({"url": str(error)}) from None

    @property
    def site(self) -> Site:
        links = self.dataset_link, self.organization_link
        return Site(self.url, self.api_path, *links, self.may_be_private, self.datasets is not None)

    @property
    def probe_verdict(self) -> "ProbeVerdict | None":
        return ProbeVerdict.objects.current().filter(api_url=self.site.api_url).first()


class ProbeVerdicts(models.QuerySet["ProbeVerdict"]):
    def current(self) -> Self:
        return self.exclude(self._is_expired())

    def expired(self) -> Self:
        return self.filter(self._is_expired())

    def _is_expired(self) -> models.Q:
        """Neither makes queries fail, and may come of a passing fault, so it is kept only briefly."""
        now = timezone.now()
        return models.Q(probed_at__lt=now - timedelta(days=limits.PROBE_DAYS)) | models.Q(
            form="default", probed_at__lt=now - timedelta(minutes=5)
        )


class ProbeVerdict(models.Model):
    """Which form of boolean query a portal honours. Unregistered portals have a verdict too."""

    FORMS = {"edismax": "edismax", "text": "Lucene text form", "default": "Neither"}

    api_url = models.TextField(primary_key=True)
    form = models.CharField(max_length=10, choices=FORMS)
    probed_at = models.DateTimeField()

    objects = ProbeVerdicts.as_manager()

    def __str__(self) -> str:
        return self.FORMS[self.form]
