"""Operations: admin, REST and MCP all call the same validated function."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from inspect import cleandoc
from pkgutil import iter_modules
from typing import Any, Literal

from rest_framework.exceptions import NotAuthenticated
from rest_framework.serializers import Field, Serializer

from specr.accounts.caller import Caller
from specr.api.arguments import validate
from specr.app_configs import site_apps
from specr.encoding import to_json

Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]


@dataclass(frozen=True)
class Reply:
    """Plain values in the shape that the output serializers declare; the tests hold them to it."""

    data: Any
    meta: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Download:
    """The `data` of a reply that REST and admin send as a file."""

    filename: str
    content_type: str
    chunks: Iterable[bytes]
    inline: bool = False


@dataclass(frozen=True)
class ToolResult:
    texts: list[str]
    structured: dict[str, Any] | None = None
    meta: dict[str, Any] | None = None


def present_json(reply: Reply, options: Mapping[str, Any]) -> ToolResult:
    texts = [to_json(reply.data).decode(), to_json(reply.meta).decode()]
    return ToolResult(texts, {"data": reply.data, "meta": reply.meta})


@dataclass(frozen=True)
class Tool:
    """How an operation appears to MCP clients."""

    name: str
    # REST parameter -> the tool's name for it.
    renames: Mapping[str, str] = field(default_factory=dict)
    # Values, by REST name, for arguments that an agent leaves out: a size budget, say.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    # Arguments of the tool alone, which go to `present`.
    options: type[Serializer] | None = None
    present: Callable[[Reply, Mapping[str, Any]], ToolResult] = present_json
    has_output_schema: bool = True
    open_world: bool = False


@dataclass(frozen=True, eq=False)
class Operation:
    function: Callable[..., Reply]
    # As in OpenAPI, without the first slash: "specs/{id}". Each {name} is a field of `input`.
    path: str
    input: type[Serializer]
    # None for an operation that replies with a Download.
    output: Field | None
    meta: Serializer | None
    # None only for an operation that moves a file, which MCP cannot.
    tool: Tool | None
    method: Method
    status: int
    # Callers with no token may call it, and see what is public.
    public: bool
    # Of the app that declares it.
    app_name: str

    def __call__(self, caller: Caller, arguments: Mapping[str, Any]) -> Reply:
        """Run with arguments under their REST names, as JSON values or a query string's."""
        if not (caller.is_authenticated or self.public):
            raise NotAuthenticated
        return self.function(caller=caller, **validate(self.input, arguments))

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def description(self) -> str:
        return cleandoc(self.function.__doc__ or "")


_registered: list[Operation] = []


def operation(
    *,
    path: str,
    input: type[Serializer],
    output: Field | None,
    meta: Serializer | None = None,
    tool: Tool | None,
    method: Method = "GET",
    status: int = 200,
    public: bool = False,
) -> Callable[[Callable[..., Reply]], Operation]:
    """Publish a function over REST and MCP. It takes `caller` and each input field's `source`, by keyword."""

    def register(function: Callable[..., Reply]) -> Operation:
        app = function.__module__.partition(".")[0]
        _registered.append(Operation(function, path, input, output, meta, tool, method, status, public, app))
        return _registered[-1]

    return register


@cache
def all_operations() -> tuple[Operation, ...]:
    """Every operation declared in a module of an app's `api` package."""
    for package in (f"{app.name}.api" for app in site_apps()):
        for module in iter_modules(import_module(package).__path__, f"{package}."):
            import_module(module.name)
    return tuple(sorted(_registered, key=lambda found: (found.path, found.method)))
