from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.db import connection

from specr.accounts.authentication import present_token
from specr.api.mcp.server import StdioServer, tool_groups
from specr.commands import DatabaseCommand
from specr.config import setting

TOKEN = setting("SPECR_TOKEN", "", "The token as which `specr stdio_server` acts.")


class Command(DatabaseCommand):
    help = "Serve MCP on standard input and output, as the user whose token is in SPECR_TOKEN."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--tools", choices=tool_groups(), help="Offer only this group of tools.")

    def handle(self, *args: Any, tools: str | None, **options: Any) -> None:
        if not TOKEN:
            raise CommandError("Set SPECR_TOKEN to a token; `specr token USERNAME` prints one.")
        present_token(TOKEN)
        connection.close()
        StdioServer(TOKEN, tools).run(transport="stdio")
