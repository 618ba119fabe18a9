from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandError

from specr.accounts.first_user import ensure_admin
from specr.accounts.models import Token
from specr.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Create an API token for a user, and print it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", help="The user that the token acts as.")
        parser.add_argument("--name", default="Command line", help="The token's name in admin.")

    def handle(self, *args: Any, username: str, name: str, **options: Any) -> None:
        ensure_admin()
        user = User.objects.filter(username=username, is_active=True).first()
        if not user:
            raise CommandError(f"No active user is named {username!r}. Users are added in admin.")
        self.stdout.write(Token(user=user, name=name[:100]).issue())
