"""Times search beside Solr and plain PostgreSQL, and import beside a bare COPY. See docs/figures.md."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Collection

from benchmarks import importing
from benchmarks.search import steps
from benchmarks.search.libraries import installation
from benchmarks.search.solr import running_solr
from benchmarks.search.steps import Run
from tests.support.timing import p50_p95

# `warm` always runs, and first: it warms Solr, and tells which queries need positions.
STEPS: dict[str, Callable[[Run], None]] = {
    "warm": steps.warm,
    "new": steps.new,
    "imports": steps.imports,
    "model": steps.model,
    "interfaces": steps.interfaces,
    "import": lambda run: importing.main(),
    "small-projects": steps.small_projects,
    "plain": steps.plain,
}
USUAL = list(STEPS)[:-2]
_BY_KIND = ("warm", "Solr, warm", "new process", "with imports", "model on", "MCP", "admin", "one project")
_SIZES = """
from django.db import connection
cursor = connection.cursor()
cursor.execute('''SELECT count(*), pg_table_size('search_paragraph'),
    pg_total_relation_size('search_revisionindex'), pg_relation_size('paragraph_search_vector')
    FROM search_paragraph''')
print(list(cursor.fetchone()))
"""


def figures(run: Run, column: str, texts: Collection[str]) -> tuple[float, float] | None:
    times = [taken for text, taken in run.times[column].items() if text in texts]
    return p50_p95(times) if len(times) > 1 else None


def print_table(header: list[str], rows: list[list[str]]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(row) + " |")


def report_kinds(run: Run) -> None:
    columns = [column for column in _BY_KIND if run.times[column]]
    rows = []
    for kind in sorted({query.kind for query in run.timed}):
        texts = {query.text for query in run.timed if query.kind == kind}
        cells = (figures(run, column, texts) for column in columns)
        rows.append([kind, *("{:.1f} / {:.1f}".format(*cell) if cell else "" for cell in cells)])
    print_table(["p50 / p95 in ms", *columns], rows)


def report_ratios(run: Run) -> None:
    ranked, positions = {query.text for query in run.ranked}, run.need_positions
    of_kind = {query.kind: {q.text for q in run.timed if q.kind == query.kind} for query in run.timed}
    rows = []
    for label, upper, lower, texts in (
        ("No word positions, over Solr", "warm", "Solr, warm", ranked - positions),
        ("The same in a new process", "new process", "Solr, new process", ranked - positions),
        ("The same with imports", "with imports", "Solr, with imports", ranked - positions),
        ("With word positions, over Solr", "warm", "Solr, warm", positions),
        ("Quoted phrases alone, over Solr", "warm", "Solr, warm", of_kind["phrase"]),
        ("All ranked queries, over Solr", "warm", "Solr, warm", ranked),
        ("Model on over model off", "model on", "model off", ranked),
        ("Literal over ranked", "warm", "warm", None),
        ("MCP over REST", "MCP", "REST", ranked),
        ("Admin over REST", "admin", "REST", ranked),
        ("Small projects over large ones", "small projects", "large projects", ranked),
        ("Plain PostgreSQL over SpecR, one word", "plain", "beside plain", of_kind["one word"]),
        ("Plain PostgreSQL over SpecR, any word", "plain", "beside plain", of_kind["question"]),
    ):
        ours, theirs = figures(run, upper, texts or of_kind["literal"]), figures(run, lower, texts or ranked)
        if ours and theirs:
            rows.append(
                [label, *(f"{a / b:.2f} ({a:.1f} / {b:.1f})" for a, b in zip(ours, theirs, strict=True))]
            )
    print_table(["Ratio (ms / ms)", "p50", "p95"], rows)
    print(f"\n{len(positions)} of the {len(ranked)} ranked queries need word positions.")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--copies", type=int, default=16, help="of the SEC corpus, which has 70,000 paragraphs"
    )
    parser.add_argument("--perturbed", action="store_true", help="change a tenth of the words in each copy")
    parser.add_argument(
        "--steps", nargs="+", choices=STEPS, default=USUAL, help=f"default: {' '.join(USUAL)}"
    )
    options = parser.parse_args()
    site = installation(options.copies, perturbed=options.perturbed)
    paragraphs, table, postings, gin = json.loads(site.python(_SIZES))
    with running_solr(site) as port:
        run = Run(site, port)
        for name, step in STEPS.items():
            # A million different texts would take hours to embed.
            if name in ("warm", *options.steps) and not (name == "model" and options.perturbed):
                print(f"Timing: {name}", file=sys.stderr)
                step(run)
    print(f"\n{paragraphs:,} paragraphs in {table / 2**20:.0f} MB; GIN index {gin / 2**20:.0f} MB")
    print(f"Stored postings: {postings / 2**20:.0f} MB, {postings / table:.2f} of the paragraphs' table")
    report_kinds(run)
    report_ratios(run)
    print(*run.notes, sep="\n")


if __name__ == "__main__":
    main()
