"""Deletes what has expired. The endpoints that add rows call this, so it needs no timer."""

from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone
from oauth2_provider.models import Application, RefreshToken, clear_expired

from specr.accounts.models import Token

_TIME_TO_SIGN_IN = timedelta(days=1)


def delete_expired() -> None:
    clear_expired()
    in_use = Exists(RefreshToken.objects.filter(token_family=OuterRef("family")))
    Token.objects.filter(~in_use, family__isnull=False).delete()
    Application.objects.filter(
        created__lt=timezone.now() - _TIME_TO_SIGN_IN, refreshtoken=None, grant=None
    ).delete()
