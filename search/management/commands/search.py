import re
from argparse import ArgumentParser
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.text import Span, Text

from search.api.amended_by import amended_by_of_hit, amended_by_text
from search.api.search import search
from search.documents.amendments import Amendments
from search.engine.results.hits import Hit
from search.engine.search import Criteria, Match, SearchResult, run_search
from specr.api.arguments import validate
from specr.api.rest.envelope import success_body
from specr.commands import DatabaseCommand
from specr.database import read_snapshot
from specr.encoding import to_json

# Option -> the parameter of GET /search.
_PARAMETERS = {"library": "libraryId", "project": "projectId", "node-type": "nodeType"} | {
    name: name for name in ("division", "section", "part", "kind", "match", "limit", "offset")
}
_HELP = {
    "library": "Search only the library with this name or id.",
    "project": "Search only the project with this name or id.",
    "node-type": "The paragraph's level.",
    "limit": "How many hits to print. The default is 20.",
    "offset": "How many hits to skip.",
}
# A document's escape sequences must not reach the terminal.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Command(DatabaseCommand):
    help = "Search the paragraphs of all libraries and projects."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "query", nargs="+", help="Words, a question or a citation. Put -- before a leading hyphen."
        )
        fields = search.input().fields
        for option, parameter in _PARAMETERS.items():
            choices = ", ".join(getattr(fields[parameter], "choices", ()))
            described = (
                f"{_HELP.get(option, fields[parameter].help_text)} {choices and f'One of: {choices}.'}"
            )
            parser.add_argument(f"--{option}", dest=parameter, metavar=option.upper(), help=described)
        parser.add_argument("--no-hidden", dest="hidden", action="store_false", help="Leave out notes.")
        parser.add_argument(
            "--no-substitute",
            dest="substitute",
            action="store_false",
            help="Turn off the glossary and spelling correction.",
        )
        parser.add_argument(
            "--no-correct", dest="correct", action="store_false", help="Turn off spelling correction."
        )
        parser.add_argument("--fold", action="store_true", help=str(fields["fold"].help_text))
        parser.add_argument(
            "--counts", action="store_true", help="With --json, also count the hits by section."
        )
        parser.add_argument(
            "--json", action="store_true", help="Print the JSON that the REST API would return."
        )

    def handle(self, *args: Any, query: list[str], json: bool, **options: Any) -> None:
        names = [*_PARAMETERS.values(), "hidden", "substitute", "correct", "fold", "counts"]
        arguments = {"q": " ".join(query)} | {name: options[name] for name in names}
        if json:
            self.stdout.write(to_json(success_body(search(self.caller, arguments))).decode())
            return
        criteria = validate(search.input, arguments)
        offset, limit, *_ = map(criteria.pop, ("offset", "limit", "counts", "brief"))
        with read_snapshot():
            found = run_search(self.caller, Criteria(**criteria))
            hits = found.hits(offset, limit)
            amendments = Amendments(self.caller, criteria.get("set"), found.state)
            amended = [amended_by_of_hit(amendments, hit) for hit in hits]
        console = Console(file=self.stdout._out, no_color=options["no_color"])  # type: ignore[arg-type]
        for hit, items in zip(hits, amended, strict=True):
            marks = [Span(start, end, "bold yellow") for start, end in hit.snippet.marks]
            console.print(_citation(hit))
            notes = [_plain(f"Amended by {amended_by_text([item])}", "yellow") for item in items]
            text = Text("\n").join([_plain(hit.snippet.text, spans=marks), *notes])
            console.print(Padding(text, (0, 0, 1, 2), expand=False))
        for line in _summary(found, offset + 1, len(hits)):
            console.print(_plain(line))


def _plain(text: str, style: str = "", spans: list[Span] | None = None) -> Text:
    return Text(_CONTROLS.sub(" ", text), style, spans=spans)


def _citation(hit: Hit) -> Text:
    remarks = [hit.spec.owner.name] + ["note"] * hit.hidden + [f"{hit.copies} copies"] * (hit.copies > 1)
    remarks += [f"lacks {word}" for word in hit.missing]
    place = _plain(f"{hit.spec.section} {hit.label}".strip(), "bold")
    headings = _plain(" > ".join([hit.spec.title, *hit.path]))
    return Text("  ").join([place, headings, _plain(f"({', '.join(remarks)})", "dim")])


def _summary(found: SearchResult, first: int, shown: int) -> list[str]:
    total = f"{found.total:,}"
    lines = [
        f"Hits {first} to {first + shown - 1} of {total}." if shown else f"No hits here; {total} in all."
    ]
    if not found.total:
        lines = ["No hits."]
    elif found.matches.mode is Match.ANY:
        lines.append(f"{len(found.matches.complete):,} with all of the words; the rest have some.")
    replacements = found.expanded.replacements().items()
    lines += filter(None, [found.matches.cited.notice])
    return lines + [f"Also searched for {word}: {', '.join(texts)}." for (word, _), texts in replacements]
