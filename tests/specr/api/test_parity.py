"""The gate: every operation is in both REST and MCP, and OpenAPI, tool schema and validation agree."""

import io

import pytest
from django.core.management import call_command
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate as validate_openapi
from rest_framework.exceptions import ValidationError

from specr.api.arguments import prepared
from specr.api.mcp import tools
from specr.api.operations import all_operations
from tests.support.clients import openapi

TOOLS = {definition["name"]: definition for definition in tools.definitions()}
NODE_TYPES = ["spec", "part", "article", *(f"pr{tier}" for tier in range(1, 8)), "note", "continuation"]


def rest_operations():
    return {found["operationId"]: found for path in openapi()["paths"].values() for found in path.values()}


def schema_of(parameter):
    return parameter.get("schema") or parameter["content"]["application/json"]["schema"]


def test_openapi_is_valid_with_no_warnings():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())
    validate_openapi(openapi())


def test_only_moving_a_file_lacks_a_twin(mcp):
    listed = {tool["name"] for tool in mcp.post("tools/list").json()["result"]["tools"]}
    moves_a_file = {
        found.name for found in all_operations() if found.output is None or found.method == "POST"
    }
    assert listed == rest_operations().keys() - moves_a_file


@pytest.mark.parametrize("name", TOOLS)
def test_a_tool_is_described_and_read_only(name):
    definition = TOOLS[name]
    assert definition["description"]
    assert definition["annotations"]["readOnlyHint"] is True
    for schema in filter(None, (definition["inputSchema"], definition["outputSchema"])):
        Draft202012Validator.check_schema(schema)
        assert "#/components" not in str(schema)


@pytest.mark.parametrize("name", TOOLS)
def test_rest_and_mcp_publish_the_same_arguments(name):
    tool, _ = tools.published()[name]
    schema = TOOLS[name]["inputSchema"]
    arguments = {
        key: (
            {word: value for word, value in field.items() if word != "description"},
            key in schema["required"],
        )
        for key, field in schema["properties"].items()
        if not (tool.options and key in prepared(tool.options).fields)
    }
    parameters = {
        tool.renames.get(found["name"], found["name"]): (
            schema_of(found)
            | ({"default": tool.defaults[found["name"]]} if found["name"] in tool.defaults else {}),
            found.get("required", False),
        )
        for found in rest_operations()[name].get("parameters", [])
    }
    assert arguments == parameters


def edge_values(schema):
    yield from schema.get("enum", [])
    if "enum" in schema:
        yield "no such choice"
    for bound, step in (("minimum", -1), ("maximum", 1)):
        if bound in schema:
            yield from (schema[bound], schema[bound] + step)
    if "maxLength" in schema:
        yield "x" * (schema["maxLength"] + 1)


@pytest.mark.parametrize("name", TOOLS)
def test_validation_draws_the_line_where_the_schema_does(name):
    _, operation = tools.published()[name]
    for parameter in rest_operations()[name].get("parameters", []):
        field = prepared(operation.input).fields[parameter["name"]]
        for value in edge_values(schema_of(parameter)):
            try:
                field.run_validation(value)
                accepted = True
            except ValidationError:
                accepted = False
            assert accepted == Draft202012Validator(schema_of(parameter)).is_valid(value), (parameter, value)


def test_search_keeps_the_contracts_enum_and_cap():
    rest, tool = rest_operations()["search_library"], TOOLS["search_library"]
    [node_type] = [found["schema"] for found in rest["parameters"] if found["name"] == "nodeType"]
    assert node_type["enum"] == tool["inputSchema"]["properties"]["nodeType"]["enum"] == NODE_TYPES
    body = rest["responses"]["200"]["content"]["application/json"]["schema"]
    cap = tool["inputSchema"]["properties"]["limit"]["maximum"]
    assert body["properties"]["data"]["maxItems"] == tool["outputSchema"]["properties"]["data"]["maxItems"]
    assert body["properties"]["data"]["maxItems"] == cap == 100
