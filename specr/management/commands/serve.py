import socket
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from specr.accounts.first_user import ADMIN, first_password
from specr.app_configs import site_apps
from specr.commands import DatabaseCommand
from specr.embeddings import files as model_files
from specr.postgres.cluster import private_cluster
from specr.postgres.watchdog import stopped_if_killed
from specr.serving import serve_web, supervise


class Command(DatabaseCommand):
    help = "Start the web server, and a worker that imports uploads."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="The address to listen on. The default is 127.0.0.1."
        )
        parser.add_argument(
            "--port", type=int, default=8000, help="The default is 8000. Use 0 for any free port."
        )
        for app in site_apps():
            app.add_serve_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            listener = socket.create_server((host, port), family=family, backlog=2048)
        except (OSError, OverflowError) as error:
            raise CommandError(
                f"Cannot listen on {host} port {port}: {error}. Choose another --port."
            ) from None
        name = f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)
        services: dict[str, Callable[[], object]] = {"web server": partial(serve_web, listener)}
        if model_files.is_wanted():
            services["model download"] = model_files.keep_trying_download
        for app in site_apps():
            app.before_serving(options)
            services |= app.services(options)
        address = settings.PUBLIC_URL or f"http://{name}:{listener.getsockname()[1]}"
        password = first_password()
        self.stdout.write(f"SpecR is at {address}/admin/ (API: {address}/docs, MCP: {address}/mcp)")
        if password:
            self.stdout.write(f"Log in as {ADMIN} with the password {password} (shown only this once)")
        else:
            self.stdout.write("Lost a password? Run: specr changepassword USERNAME")
        self.stdout.flush()
        cluster = private_cluster()
        with stopped_if_killed(cluster) if cluster else nullcontext():
            supervise(services)
