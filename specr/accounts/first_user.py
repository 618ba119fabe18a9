"""The user `admin`, who exists from the first start."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.crypto import get_random_string

ADMIN = "admin"


def ensure_admin() -> None:
    """Only a database with no superuser gets one, so a deleted or renamed `admin` stays so."""
    if not User.objects.filter(is_superuser=True).exists():
        defaults = {"is_superuser": True, "is_staff": True, "password": make_password(None)}
        User.objects.get_or_create(username=ADMIN, defaults=defaults)


@transaction.atomic
def first_password() -> str | None:
    """Give a new `admin` a password. It is returned this once, and only its hash is kept."""
    ensure_admin()
    user = User.objects.select_for_update().filter(username=ADMIN, is_superuser=True, last_login=None).first()
    if not user or user.has_usable_password():
        return None
    password = get_random_string(20)
    user.set_password(password)
    user.save(update_fields=["password"])
    return password
