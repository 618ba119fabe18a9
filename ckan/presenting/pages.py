"""Each tool's result as blocks of Markdown."""

from collections.abc import Iterator

from ckan.languages import title
from ckan.presenting.markdown import Link, facts, fenced, inline, plain, table
from ckan.records import Record, mapping, text

Blocks = Iterator[str]

_TABLE_ROWS = 50
_TABLE_COLUMNS = 30
_CELL_LENGTH = 80
_NOTE_LENGTH = 2000
_UNSEEN = {"\t": "tab", " ": "space"}
_SEE_JSON = "To see them, set response_format to json."


def _link(url: str | None) -> Link:
    return Link(url or "")


def _labelled(record: Record, *keys: str) -> Record:
    return {key: _link(record.get(key)) if key.endswith("url") else record.get(key) for key in keys}


def _table(items: list[Record], *keys: str, most: int = 300) -> str:
    return table(keys, (list(_labelled(item, *keys).values()) for item in items), most)


def package_search(data: Record) -> Blocks:
    yield f"# Datasets found: {data['count']}"
    for place, dataset in enumerate(data["results"], data["start"] + 1):
        yield f"## {place}. {inline(dataset['title'])}"
        yield facts(
            _labelled(
                dataset,
                "title_translated",
                "name",
                "id",
                "organization",
                "tags",
                "num_resources",
                "metadata_modified",
                "view_url",
            )
        )
        yield fenced(dataset["notes"])
    if data["results"] and (end := data["start"] + len(data["results"])) < data["count"]:
        yield f"More follow: use start={end}."
    yield from _facets(data.get("facets", {}))


def _facets(facets: Record) -> Blocks:
    for field, counts in facets.items():
        yield f"## By {inline(field)}"
        yield table([field, "datasets"], mapping(counts).items()) or "No values."


def relevant_datasets(data: Record) -> Blocks:
    yield f"# The best {len(data['results'])} of {data['total_results']} datasets"
    yield facts({"terms": data["terms"]})
    for place, dataset in enumerate(data["results"], 1):
        lines = [
            f"{name} {points:g}"
            for name, points in dataset["breakdown"].items()
            if points and name != "total"
        ]
        yield f"## {place}. {inline(dataset['title'])}"
        yield facts(
            {"score": f"{dataset['score']:g} = {' + '.join(lines) or 0}"}
            | _labelled(
                dataset,
                "missing_terms",
                "title_translated",
                "name",
                "id",
                "organization",
                "holder",
                "tags",
                "metadata_modified",
                "view_url",
            )
        )


def package(data: Record) -> Blocks:
    yield f"# {inline(data['title'])}"
    apart = ("title", "notes", "notes_translated", "extras", "resources", "warnings")
    shown = [key for key in data if key not in apart and key[0] != "_"]
    yield facts(_labelled(data, *shown) | {"organization": mapping(data["organization"]).get("title")})
    yield from map(fenced, dict.fromkeys([data["notes"], *data.get("notes_translated", {}).values()]))
    yield table(["extra", "value"], data["extras"].items(), _NOTE_LENGTH)
    yield "## Resources"
    columns = ("name", "id", "format", "size", "datastore_active", "url", "description")
    yield _table(data["resources"], *columns, most=_NOTE_LENGTH) or "None."


def resources(data: Record) -> Blocks:
    yield f"# Resources of {inline(data['dataset_title'])}"
    yield facts(_labelled(data, "dataset_name", "total_resources", "format_filter", "filtered_resources"))
    sources = ("source_portal_url", "source_resource_id", "source_datastore_active", "source_error")
    checked = [key for key in sources if any(key in resource for resource in data["resources"])]
    yield _table(data["resources"], "name", "id", "format", "size", "datastore_active", "url", *checked)


def collections(data: Record) -> Blocks:
    kind = next((key for key in ("organizations", "groups") if key in data), None)
    if not kind:
        yield f"Count: {data['count']}"
        return
    listed = data[kind]
    yield f"# {len(listed)} of {data['total']} {kind}"
    if listed and isinstance(listed[0], dict):
        yield _table(listed, "name", "title", "package_count", "id")
    else:
        yield table(["name"], ([name] for name in listed))


def collection(data: Record) -> Blocks:
    yield f"# {inline(data['title'])}"
    yield facts(_labelled(data, "name", "id", "package_count", "created", "view_url"))
    yield fenced(data["description"])
    yield _table(data.get("users", []), "name", "capacity")
    yield _table(data["packages"], "name", "title", "metadata_modified")


def collection_search(data: Record) -> Blocks:
    kind, links = ("organizations", ["view_url"]) if "organizations" in data else ("groups", [])
    yield f"# Matching {kind}: {data['count']}, with {data['total_datasets']} datasets"
    yield _table(data[kind], "name", "display_name", "dataset_count", *links)


def tags(data: Record) -> Blocks:
    yield f"# Tags: {data['count']}"
    yield _table(data["tags"], "name", "count")


def rows(data: Record) -> Blocks:
    names = [text(field.get("id")) for field in data["fields"]]
    shown, hidden = names[:_TABLE_COLUMNS], names[_TABLE_COLUMNS:]
    cells = [[record.get(name) for name in shown] for record in data["records"][:_TABLE_ROWS]]
    yield f"# {len(cells)} of {data['total']} rows"
    yield _columns(data["fields"])
    yield table(shown, cells, _CELL_LENGTH)
    if hidden:
        yield f"The table leaves out {len(hidden)} columns: {inline(hidden, 5000)}. {_SEE_JSON}"
    if len(data["records"]) > len(cells):
        yield f"The table leaves out {len(data['records']) - len(cells)} of the rows fetched. {_SEE_JSON}"
    if any(len(plain(cell)) > _CELL_LENGTH for row in cells for cell in row):
        yield f"Cells that end in … are cut at {_CELL_LENGTH} characters. {_SEE_JSON}"


def file_rows(data: Record) -> Blocks:
    yield from rows(data)
    yield "## How the file was read"
    read_as = {key: value for key, value in data["read_as"].items() if key != "delimiter"}
    delimiter = data["read_as"].get("delimiter")
    yield facts(
        _labelled(data, "url", "row_count") | {"delimiter": _UNSEEN.get(delimiter, delimiter)} | read_as
    )
    yield fenced(data["description"])


def sparql_rows(data: Record) -> Blocks:
    yield f"# Rows: {len(data['rows'])}"
    yield table(
        data["columns"], ([row.get(name) for name in data["columns"]] for row in data["rows"]), _NOTE_LENGTH
    )


def _columns(fields: list[Record]) -> str:
    listed = [f"{text(field.get('id'))} ({text(field.get('type'))})" for field in fields]
    notes = [
        [field.get("id"), *(text(mapping(field.get("info")).get(key)) for key in ("label", "notes"))]
        for field in fields
    ]
    described = table(["column", "label", "notes"], [row for row in notes if any(row[1:])], _NOTE_LENGTH)
    return f"Columns: {inline(listed, 10_000)}\n\n{described}".rstrip()


def analysis(data: Record) -> Blocks:
    yield f"# {len(data['datasets'])} of {data['total']} datasets"
    for entry in data["datasets"]:
        yield f"## {inline(title(entry['dataset']))}"
        yield facts(_labelled(entry["dataset"], "name", "id"))
        for found in entry["datastoreResources"]:
            schema = found["schema"] or {}
            yield f"### Table: {inline(found['resource']['name'])}"
            yield facts(
                {
                    "resource_id": found["resource"]["id"],
                    "rows": schema.get("total"),
                    "error": found.get("error"),
                }
            )
            yield _columns(schema["fields"]) if "fields" in schema else ""
        if entry["nonDatastoreResources"]:
            yield "### Files, for ckan_query_resource"
            yield _table(entry["nonDatastoreResources"], "name", "id", "format")


def catalog_stats(data: Record) -> Blocks:
    yield f"# Datasets: {data['total']}"
    yield from _facets(data["facets"])


def status(data: Record) -> Blocks:
    yield f"# {inline(data.get('site_title') or 'The portal')} is online"
    yield facts(
        {"site_url": Link(text(data.get("site_url")))}
        | _labelled(data, "ckan_version", "locale_default", "extensions")
    )
    yield fenced(text(data.get("site_description")))


def portals(data: Record) -> Blocks:
    yield f"# {len(data['portals'])} of {data['total']} portals"
    columns = ("title", "url", "country", "region", "locale", "datasets", "version", "has_datastore")
    yield _table(data["portals"], *columns)
    yield data["credit"]
