"""SELECT queries on a SPARQL endpoint, through the same guard and limits as a portal."""

import re
from urllib.parse import urlencode, urlsplit

import orjson

from ckan.addresses import origin, read_address
from ckan.client.errors import Declined, PortalError
from ckan.client.session import LONGEST_URL, Session
from ckan.client.site import Site
from ckan.client.transport import Answer, Request
from ckan.records import Record, mapping, names, records, text
from ckan.sites import private_origins
from specr.errors import InvalidInput

_RESULTS = "application/sparql-results+json"
# Strings, IRIs, comments, variables, language tags and prefixed names: whatever cannot be a keyword.
# An unclosed string is taken whole, so that it is scanned only once.
_NOT_SYNTAX = re.compile(
    r"(?P<long>\"{3}|'{3})(?:\\.|[^\\])*?(?:(?P=long)|\\?\Z)"
    r"""|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
    r"""|<[^<>"{}|^`\\\s]*+>|#[^\n\r]*+|[?$@][\w-]++|(?<![\w-])[\w-]*+:(?:[\w:%-]|\.(?=\w)|\\.)*+""",
    re.DOTALL,
)
_SELECT = re.compile(r"\s*+(?:(?:PREFIX|BASE)\s++)*+SELECT\b", re.IGNORECASE)
# Some servers run an update that is sent as a query.
_UPDATE = re.compile(r"\b(?:INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|COPY|MOVE|ADD)\b", re.IGNORECASE)
_GAP = r"(?:\s|#[^\n\r]*+)*+"
_SERVICE = re.compile(
    rf"SERVICE{_GAP}(?:SILENT)?{_GAP}(?:<[^>]*+>|[?$]\w++|[\w.-]*+:[^\s{{]*+){_GAP}\{{", re.IGNORECASE
)
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\U(000[0-9a-fA-F]{5})")
_OUTER_CLAUSE = re.compile(r"[{}]|\bLIMIT\s++(\d{1,18})|\bVALUES\b", re.IGNORECASE)


def select(*, endpoint_url: str, query: str, limit: int) -> tuple[Record, list[str]]:
    url = _endpoint(endpoint_url)
    private = private_origins() & {origin(url)}
    _check(query, is_private=bool(private))
    form = urlencode({"query": _limited(query, limit + 1)})
    if len(url) + len(form) > LONGEST_URL:
        request = Request(url, form.encode(), "application/x-www-form-urlencoded", _RESULTS)
    else:
        request = Request(f"{url}{'&' if '?' in url else '?'}{form}", accept=_RESULTS)
    with Session(Site(url)) as session:
        columns, bindings = _results(session.fetch(request, private), url)
    rows = [
        {name: text(mapping(row[name]).get("value")) if name in row else None for name in columns}
        for row in bindings[:limit]
    ]
    more = [f"There are more than these {limit} rows. Raise limit, or page with OFFSET."]
    return {"count": len(rows), "columns": columns, "rows": rows}, more if len(bindings) > limit else []


def _endpoint(typed: str) -> str:
    try:
        address = read_address(typed)
        parts = urlsplit(typed if "://" in typed else f"//{typed}")
    except ValueError as error:
        raise InvalidInput(str(error), "endpoint_url") from None
    if not address.scheme and not set(".:") & set(address.netloc):
        raise InvalidInput("Give the endpoint's URL.", "endpoint_url")
    if re.search("(?:^|&)(?:query|update)=", parts.query):
        raise InvalidInput("Give the endpoint's URL without a query parameter.", "endpoint_url")
    return parts._replace(scheme=address.scheme or "https", netloc=address.netloc, fragment="").geturl()


def _syntax(query: str) -> str:
    return _NOT_SYNTAX.sub(lambda found: " " * len(found[0]), query)


def _check(query: str, *, is_private: bool) -> None:
    # A server may resolve escapes before it parses, or only within strings.
    for reading in (query, _ESCAPE.sub(lambda found: chr(int(found[1] or found[2], 16)), query)):
        if not _SELECT.match(syntax := _syntax(reading)) or _UPDATE.search(syntax):
            raise InvalidInput("Only a SELECT query is allowed.", "query")
        if is_private and _SERVICE.search(reading):
            raise InvalidInput(
                "SERVICE is not allowed on a private endpoint, which could reach others.", "query"
            )


def _limited(query: str, most: int) -> str:
    """With a LIMIT of at most `most`, which belongs after the last brace but before a closing VALUES."""
    depth = 0
    for found in _OUTER_CLAUSE.finditer(_syntax(query)):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if not depth and found[0] != "}":
            rest = query[found.end() if found[1] else found.start() :]
            return f"{query[: found.start()]}LIMIT {min(int(found[1] or most), most)} {rest}"
    return f"{query}\nLIMIT {most}"


def _results(answer: Answer, url: str) -> tuple[list[str], list[Record]]:
    if answer.status != 200:
        said = " ".join(answer.body[:2000].decode(errors="replace").split())[:500]
        # A server's page says nothing of the query, and a private one's is not the caller's to read.
        reason = f": {said}" if answer.status in (400, 500) and said and not said.startswith("<") else "."
        raise Declined(
            f"{url} declined the query (HTTP {answer.status}){reason}",
            answer.status if answer.status == 400 else 502,
        )
    try:
        body = mapping(orjson.loads(answer.body))
    except orjson.JSONDecodeError:
        body = {}
    bindings = mapping(body.get("results")).get("bindings")
    if not isinstance(bindings, list):
        raise PortalError(
            f"{url} did not answer with SPARQL results in JSON. It may not be a SPARQL endpoint."
        )
    return names(mapping(body.get("head")).get("vars")), records(bindings)
