from argparse import ArgumentParser
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from django.core.management import call_command

from specr.app_configs import SiteApp


class SearchConfig(SiteApp):
    name = "search"
    default = True
    editor_permissions = (
        *(f"{verb}_{kind}" for verb in ("add", "change", "delete") for kind in ("library", "project")),
        *("import_specs", "delete_spec", "share_with_anyone"),
    )
    tool_group = "specs"
    tool_instructions = (
        "SpecR finds where a construction specification says something. Start with search_library; "
        "read the whole requirement with get_paragraph; cite a hit as its specSection and label."
    )

    def has_public_data(self) -> bool:
        # Models cannot be imported before the apps are loaded.
        from search.access import anything_is_public

        return anything_is_public()

    def add_serve_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--samples", action="store_true", help="Load the sample library first.")
        parser.add_argument(
            "--no-worker", action="store_true", help="Leave uploads to a separate `specr worker`."
        )

    def before_serving(self, options: Mapping[str, Any]) -> None:
        if options["samples"]:
            call_command("samples")

    def preload(self) -> None:
        from search.engine.preload import preload

        preload()

    def services(self, options: Mapping[str, Any]) -> Mapping[str, Callable[[], object]]:
        return {} if options["no_worker"] else {"worker": partial(call_command, "worker")}
