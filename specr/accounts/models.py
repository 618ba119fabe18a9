import hashlib
import secrets

from django.conf import settings
from django.db import models
from django.utils import timezone


def digest_of(secret: str) -> str:
    """A fast hash is enough: a token is 256 random bits, not a password."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Token(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, help_text="What uses it.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    prefix = models.CharField("starts with", max_length=12, editable=False)
    created_at = models.DateTimeField("created", auto_now_add=True)
    expires_at = models.DateTimeField("expires", null=True, blank=True, help_text="Leave empty for never.")
    revoked_at = models.DateTimeField("revoked", null=True, editable=False)

    class Meta:
        verbose_name = "API token"
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"{self.name} ({self.prefix}…)"

    def issue(self) -> str:
        """Save this token with a new secret, which only this instance knows."""
        self.secret = f"specr_{secrets.token_urlsafe(32)}"
        self.digest, self.prefix = digest_of(self.secret), self.secret[:10]
        self.save()
        return self.secret

    @property
    def status(self) -> str:
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= timezone.now() else "active"


class RequestCount(models.Model):
    """A caller's requests in the current minute. The table is unlogged: counting never waits for the disk."""

    caller = models.TextField(primary_key=True)
    minute_started = models.DateTimeField()
    requests = models.IntegerField()

    def __str__(self) -> str:
        return f"{self.caller}: {self.requests}"
