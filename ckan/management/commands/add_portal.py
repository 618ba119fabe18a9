from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError, CommandParser

from ckan.catalog.portals import check
from ckan.models import Portal
from specr.commands import DatabaseCommand

_CHECK_SECONDS = 5


class Command(DatabaseCommand):
    help = "Register a CKAN portal, or change the URL of one. It may be on a private address."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="A short name, which also works as server_url.")
        parser.add_argument("url", help="The address of the portal's home page.")
        parser.add_argument("--country", help="Its country in English, such as Italy.")
        parser.add_argument("--language", help="Its language code, such as it or en.")
        parser.add_argument(
            "--no-check", action="store_true", help="Do not ask the portal for its version and size."
        )

    def handle(self, *, name: str, url: str, no_check: bool, **options: Any) -> None:
        portal = Portal.objects.filter(name__iexact=name.strip()).first() or Portal(name=name.strip())
        portal.url, portal.may_be_private = url, True
        portal.country = options["country"] or portal.country
        portal.language = options["language"] or portal.language
        try:
            portal.full_clean()
        except ValidationError as error:
            problems = (f"{field}: {' '.join(messages)}" for field, messages in error.message_dict.items())
            raise CommandError(" ".join(problems)) from None
        portal.save()
        self.stdout.write(f"Registered {portal.name} at {portal.url}")
        if no_check:
            return
        check(portal, with_probe=False, seconds=_CHECK_SECONDS)
        if portal.check_error:
            self.stderr.write(f"It does not answer as a CKAN portal just now: {portal.check_error}")
        else:
            self.stdout.write(f"It has {portal.datasets} datasets.")
