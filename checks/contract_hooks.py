"""Loaded by schemathesis, in the folder that `checks.contract` has prepared."""

import json
from collections import defaultdict
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import schemathesis
from jsonschema import Draft202012Validator

from tests.support.http_client import Client
from tests.support.uploads import issue, upload

FACTS = json.loads(Path("facts.json").read_text())
client = Client(FACTS["port"], {"Authorization": f"Bearer {FACTS['token']}"})
_turns: dict[str, Any] = defaultdict(count)


@schemathesis.hook
def before_call(context: Any, case: schemathesis.Case, kwargs: dict[str, Any]) -> None:
    """Runs for every request, in every phase and mode."""
    label = case.operation.label
    valid = FACTS["valid"].get(label) or FACTS["valid"].get(case.path.split("/")[1], {})
    # Three requests in four name something that exists, and one of those is valid throughout.
    turn = next(_turns[label]) % 4 if _has_own_method(case) else 3
    if turn < 3 and "id" in (case.path_parameters or {}):
        case.path_parameters = _path(label, valid)
    if not turn:
        case.query = valid.get("query", case.query)
        if "body" in valid:
            case.body, case.media_type = valid["body"], "application/json"
    case.query = _pinned(case, case.query)


def _has_own_method(case: schemathesis.Case) -> bool:
    """schemathesis also tries other methods on each path, and OPTIONS always succeeds."""
    return case.method.upper() == case.operation.method.upper()


def _path(label: str, valid: dict[str, Any]) -> dict[str, str]:
    if label.endswith("/cancel"):
        return {"id": upload(client, "Cancelled", issue(revised=False))[1]["data"]["id"]}
    return dict(valid["path"])


@schemathesis.check
def same_through_mcp(context: Any, response: schemathesis.Response, case: schemathesis.Case) -> None:
    label = case.operation.label
    _count("REST", label, response.status_code < 300 and _has_own_method(case))
    if label not in FACTS["tools"]:
        return
    name, renames, schema = FACTS["tools"][label]
    in_path = {key: unquote(str(value)) for key, value in (case.path_parameters or {}).items()}
    arguments = {renames.get(key, key): value for key, value in _pinned(case, case.query | in_path).items()}
    status, body = client.send_tool(name, arguments)
    result = json.loads(body).get("result") if status == 200 else None
    _count("MCP", label, bool(result and not result["isError"]))
    if result and result["isError"]:
        status = result["_meta"]["specr/failure"]["status"]
    is_sound = status < 500 and (result or status >= 400)
    assert is_sound, f"MCP {name} {arguments!a} gave {status}: {body[:300]!r}"
    if status == 200 and schema:
        errors = [error.message for error in _validator(label).iter_errors(result["structuredContent"])]
        assert not errors, f"MCP {name} {arguments!a} replied outside its schema: {errors[:3]}"


def _pinned(case: schemathesis.Case, arguments: object) -> dict[str, Any]:
    """No generated value ever names a host for the server to call."""
    given = dict(arguments) if isinstance(arguments, dict) else {}
    for name in ("server_url", "endpoint_url", "check_source_portal"):
        given.pop(name, None)
    return given | FACTS["pinned"].get(case.operation.label, {})


@cache
def _validator(label: str) -> Draft202012Validator:
    return Draft202012Validator(FACTS["tools"][label][2])


def _count(interface: str, label: str, answered: bool) -> None:
    with Path("calls").open("a") as calls:
        print(interface, label, answered, file=calls)
