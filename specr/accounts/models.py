import hashlib
import secrets
from enum import StrEnum
from functools import cached_property

from django.conf import settings
from django.db import models
from django.utils import timezone
from oauth2_provider.models import RefreshToken


def digest_of(secret: str) -> str:
    """A fast hash is enough: a token is 256 random bits, not a password."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Status(StrEnum):
    ACTIVE = "active"
    EXPIRED = "expired"
    REVOKED = "revoked"
    USER_DEACTIVATED = "user deactivated"


def is_signed_in() -> models.Exists:
    """False once a connector has signed out, or has used a refresh token twice."""
    return models.Exists(RefreshToken.objects.filter(token_family=models.OuterRef("family"), revoked=None))


class Token(models.Model):
    """A secret that a user has made, or a connector's sign-in, whose changing secrets the toolkit keeps."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, help_text="What uses it.")
    digest = models.CharField(max_length=64, unique=True, null=True, blank=True, editable=False)
    prefix = models.CharField("starts with", max_length=12, editable=False)
    created_at = models.DateTimeField("created", auto_now_add=True)
    expires_at = models.DateTimeField("expires", null=True, blank=True, help_text="Leave empty for never.")
    revoked_at = models.DateTimeField("revoked", null=True, editable=False)
    # Of the form that made it, so that sending that form again makes no second token.
    form_id = models.UUIDField(unique=True, null=True, editable=False)
    # The toolkit's `token_family`: all the refresh tokens that descend from one sign-in.
    family = models.UUIDField(unique=True, null=True, editable=False)
    redirect_host = models.TextField(default="", editable=False)

    class Meta:
        verbose_name = "API token"
        ordering = ["-created_at"]
        constraints = [
            models.CheckConstraint(
                name="token_is_a_secret_or_a_sign_in",
                condition=models.Q(digest__isnull=True) ^ models.Q(family__isnull=True),
            )
        ]

    def __str__(self) -> str:
        return f"{self.name} ({self.redirect_host or self.prefix + '…'})"

    def issue(self) -> str:
        """Save this token with a new secret, which only this instance knows."""
        self.secret = f"specr_{secrets.token_urlsafe(32)}"
        self.digest, self.prefix = digest_of(self.secret), self.secret[:10]
        self.save()
        return self.secret

    @cached_property
    def is_signed_in(self) -> bool:
        return Token.objects.filter(is_signed_in(), pk=self.pk).exists()

    @property
    def status(self) -> Status:
        if self.revoked_at:
            return Status.REVOKED
        if self.expires_at and self.expires_at <= timezone.now():
            return Status.EXPIRED
        if self.family and not self.is_signed_in:
            return Status.REVOKED
        return Status.ACTIVE if self.user.is_active else Status.USER_DEACTIVATED


class RequestCount(models.Model):
    """A caller's requests in the current minute. The table is unlogged: counting never waits for the disk."""

    caller = models.TextField(primary_key=True)
    minute_started = models.DateTimeField()
    requests = models.IntegerField()

    def __str__(self) -> str:
        return f"{self.caller}: {self.requests}"
