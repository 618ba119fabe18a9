"""What a portal's HTTP answer means: a result, CKAN's own complaint, or a site that is not CKAN."""

import re
from collections.abc import Iterator
from typing import Any

import orjson

from ckan.client.errors import Declined, NotCkan
from ckan.client.site import Site
from ckan.client.transport import Answer
from ckan.numbers import with_exact_numbers

_LONGEST_EXPLANATION = 500
# CKAN quotes the whole Solr request before it gets to the reason.
_SOLR_REASON = re.compile(r"\[Reason: (?:org\.apache\.\S+ )?(.*)", re.DOTALL)
# CKAN reports these as it does a bad query, with a 409.
_SOLR_OUTAGE = re.compile(
    r"Solr returned an error while searching|SolrError\(\W*(?:Failed to connect|Connection to server"
    r"|Unhandled error|Solr responded with an error \(HTTP (?!400|414))"
)
_STATUS_OF_TYPE = {"Not Found Error": 404, "Authorization Error": 403}


def result_of(answer: Answer, site: Site, action: str) -> Any:
    try:
        body = orjson.loads(answer.body)
    except orjson.JSONDecodeError:
        is_html = answer.body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
        raise _foreign(
            answer, site, action, "an HTML page" if is_html else "something other than JSON"
        ) from None
    if isinstance(body, dict) and body.get("success") is True and "result" in body:
        return (with_exact_numbers(answer.body, body) if action.startswith("datastore_") else body)["result"]
    if isinstance(body, str) and answer.status == 400:
        error = body
        if action.startswith("datastore_"):
            error += f". The portal has {'SQL' if action.endswith('sql') else 'the DataStore'} switched off"
    elif isinstance(body, dict) and body.get("success") is False and body.get("error"):
        error = body["error"]
    else:
        raise _foreign(answer, site, action, "JSON that is not CKAN's")
    if _is_search_outage(error):
        raise Declined(f"The search engine of {site.url} is not available. Try again later.", 503)
    status = answer.status
    if status < 400:
        status = _STATUS_OF_TYPE.get(str(error.get("__type")), 400) if isinstance(error, dict) else 400
    explanation = " ".join(" ".join(_sentences(error)).split())[:_LONGEST_EXPLANATION].rstrip(".")
    raise Declined(
        f"{site.url} declined the request (HTTP {answer.status}): {explanation}.",
        status,
        advice=asked(action),
    )


def asked(action: str) -> str:
    return f"The request was {action}."


def _is_search_outage(error: Any) -> bool:
    return isinstance(error, dict) and bool(
        error.get("__type") == "Search Connection Error" or _SOLR_OUTAGE.search(str(error.get("message")))
    )


def _foreign(answer: Answer, site: Site, action: str, what: str) -> Declined | NotCkan:
    said = f"{site.url} answered with {what} (HTTP {answer.status})."
    if answer.status >= 500:
        return Declined(f"{said} The fault is on the portal.", answer.status, advice=asked(action))
    if site.is_confirmed:
        cause = "It has answered as a CKAN portal before, so this may be a firewall's or a maintenance page."
    else:
        cause = "This may be a firewall's or a maintenance page, or there may be no CKAN API at this address."
    if answer.status in (400, 401, 403, 406, 413, 414):
        return Declined(f"{said} {cause}", 403, advice=asked(action))
    return NotCkan(f"{said} {cause}", advice=asked(action))


def _sentences(error: Any, depth: int = 0) -> Iterator[str]:
    """A validation error has no `message`: its keys are parameters, and its values lists."""
    if depth > 4:
        return
    if isinstance(error, dict):
        if kind := error.get("__type"):
            yield f"{kind}:"
        for name, value in error.items():
            # `info` repeats a failed SQL statement.
            if name not in ("__type", "info"):
                yield from [] if name == "message" else [f"{name}:"]
                yield from _sentences(value, depth + 1)
    elif isinstance(error, list):
        for value in error:
            yield from _sentences(value, depth + 1)
    else:
        reason = _SOLR_REASON.search(str(error))
        yield (
            reason[1].partition("\\n")[0].replace("\\", "").rpartition("]")[0] or reason[1]
            if reason
            else str(error)
        )
