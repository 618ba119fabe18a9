"""Operations as MCP tools: their definitions, and calling one."""

from collections.abc import Mapping
from functools import cache
from threading import Condition
from typing import Any

import cachetools

from specr.accounts.caller import Caller
from specr.api.arguments import field_names, refuse_unknown, validate
from specr.api.failures import describe
from specr.api.operations import Operation, Tool, ToolResult, all_operations
from specr.api.schemas import Schema, input_schema, reply_schema


@cache
def published() -> dict[str, tuple[Tool, Operation]]:
    return {
        operation.tool.name: (operation.tool, operation) for operation in all_operations() if operation.tool
    }


# Other threads wait for the first, since drf-spectacular fails if two load its extensions at once.
@cachetools.cached({}, condition=Condition())
def definitions() -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "description": operation.description,
            "inputSchema": _arguments_schema(tool, operation),
            "outputSchema": reply_schema(operation) if tool.has_output_schema else None,
            "annotations": {"readOnlyHint": operation.method == "GET", "openWorldHint": tool.open_world},
        }
        for name, (tool, operation) in published().items()
    ]


def _arguments_schema(tool: Tool, operation: Operation) -> Schema:
    schema = input_schema(operation.input)
    properties = {
        tool.renames.get(name, name): field
        | ({"default": tool.defaults[name]} if name in tool.defaults else {})
        for name, field in schema.get("properties", {}).items()
    }
    if tool.options:
        properties |= input_schema(tool.options)["properties"]
    required = [tool.renames.get(name, name) for name in schema.get("required", ())]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def call(caller: Caller, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The result of `tools/call`, as it goes on the wire."""
    tool, operation = published()[name]
    rest_names = {tool.renames.get(field, field): field for field in field_names(operation.input)}
    try:
        refuse_unknown(arguments, [*rest_names, *(field_names(tool.options) if tool.options else ())])
        extra = {key: value for key, value in arguments.items() if key not in rest_names}
        options = validate(tool.options, extra) if tool.options else {}
        given = {rest_names[key]: value for key, value in arguments.items() if key in rest_names}
        defaults = {key: value for key, value in tool.defaults.items() if given.get(key) in (None, "")}
        return _result(tool.present(operation(caller, given | defaults), options), is_error=False)
    except Exception as error:
        return failed(error, tool.renames)


def failed(error: Exception, renames: Mapping[str, str] | None = None) -> dict[str, Any]:
    # Not structured content: some clients hold even an error's to the output schema.
    failure = describe(error, renames)
    details = {"specr/failure": {"status": failure.status, "fields": failure.fields}}
    return _result(ToolResult([failure.error], meta=details), is_error=True)


def _result(result: ToolResult, *, is_error: bool) -> dict[str, Any]:
    parts = {
        "content": [{"type": "text", "text": text} for text in result.texts],
        "structuredContent": result.structured,
        "_meta": result.meta,
        "isError": is_error,
    }
    return {key: value for key, value in parts.items() if value is not None}
