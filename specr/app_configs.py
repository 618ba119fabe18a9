"""How an app joins the site, which knows no app by name."""

from argparse import ArgumentParser
from collections.abc import Callable, Mapping
from typing import Any

from django.apps import AppConfig, apps
from django.contrib.admin.apps import SimpleAdminConfig


class SiteApp(AppConfig):
    """The modules of its `api` package declare operations; its `admin` adds pages and menu entries."""

    # What the role "editor" may do in this app, as codenames.
    editor_permissions: tuple[str, ...] = ()
    # The name by which an MCP client asks for its tools alone, and what it is told about them.
    tool_group: str
    tool_instructions: str

    def has_public_data(self) -> bool:
        """Whether a caller with no token has anything to see."""
        return False

    def add_serve_arguments(self, parser: ArgumentParser) -> None:
        """Add options to `specr serve`."""

    def before_serving(self, options: Mapping[str, Any]) -> None:
        """Run once, when `specr serve` has its port."""

    def preload(self) -> None:
        """Run before the web processes are forked, which then share what it loads."""

    def services(self, options: Mapping[str, Any]) -> Mapping[str, Callable[[], object]]:
        """What `specr serve` keeps running beside the web server, each in a process, by name."""
        return {}


def site_apps() -> list[SiteApp]:
    return [app for app in apps.get_app_configs() if isinstance(app, SiteApp)]


class AdminConfig(SimpleAdminConfig):
    """The URLs load the admin pages, so that a command does not wait for them."""

    default_site = "specr.admin_site.SpecrAdminSite"
