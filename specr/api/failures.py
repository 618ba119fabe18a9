"""What a caller is told when an operation fails, in admin, REST and MCP."""

import logging
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from django.core import exceptions as django_errors
from django.db import InterfaceError, OperationalError
from django.http import Http404
from psycopg.errors import DiskFull, QueryCanceled
from rest_framework.exceptions import APIException, ValidationError

from specr.errors import ChoiceNeeded, InvalidInput, NotFound, Refusal

logger = logging.getLogger(__name__)


class Failure(NamedTuple):
    status: int
    error: str
    fields: dict[str, list[str]]
    # For pages: a refusal's sentence without ids, parameters or advice to programs, and its choices by id.
    plain: str = ""
    choices: Mapping[str, str] = MappingProxyType({})

    @property
    def body(self) -> dict[str, Any]:
        return {"success": False, "error": self.error, "fields": self.fields}


UNEXPECTED = Failure(500, "Something went wrong on the server. Its log has the cause.", {})


def describe(error: BaseException, renames: Mapping[str, str] | None = None) -> Failure:
    """Only sentences written for callers go out; any other text may hold SQL, a path or a secret."""
    match error:
        case Refusal():
            return _refused(error, renames)
        case ValidationError(detail=dict(details)):
            fields = {
                (renames or {}).get(name, name): list(_messages(found)) for name, found in details.items()
            }
            general = fields.pop("non_field_errors", [])
            sentences = [*general, *(f"{name}: {' '.join(messages)}" for name, messages in fields.items())]
            return Failure(400, " ".join(sentences), fields)
        case APIException():
            return Failure(error.status_code, " ".join(_messages(error.detail)), {})
        case Http404():
            return Failure(404, "Nothing is here.", {})
        case django_errors.PermissionDenied():
            return Failure(403, "You do not have permission to do this.", {})
        case django_errors.TooManyFieldsSent() | django_errors.TooManyFilesSent():
            return Failure(400, "The request has too many parameters or files.", {})
        case django_errors.RequestDataTooBig():
            return Failure(413, "The request's fields are too large.", {})
        case OperationalError() | InterfaceError():
            return _database_failure(error)
    logger.error("An operation failed", exc_info=error)
    return UNEXPECTED


def _refused(error: Refusal, renames: Mapping[str, str] | None) -> Failure:
    [plain] = _messages(error.plain)
    if not isinstance(error, InvalidInput):
        return Failure(404 if isinstance(error, NotFound) else 403, " ".join(_messages(error)), {}, plain)
    failure = describe(ValidationError({error.field or "non_field_errors": [str(error)]}), renames)
    return failure._replace(plain=plain, choices=error.choices if isinstance(error, ChoiceNeeded) else {})


def _database_failure(error: OperationalError | InterfaceError) -> Failure:
    if isinstance(error.__cause__, QueryCanceled):
        return Failure(503, "The query took too long. Narrow it with a filter, or try again.", {})
    if isinstance(error.__cause__, DiskFull):
        return Failure(507, "The database's disk is full. Nothing was changed.", {})
    logger.error("The database is not available: %s", error)
    return Failure(503, "The database is not available. Try again shortly.", {})


def _messages(detail: Any) -> Iterator[str]:
    if isinstance(detail, dict):
        yield from (f"{name}: {message}" for name, inner in detail.items() for message in _messages(inner))
    elif isinstance(detail, list):
        yield from (message for inner in detail for message in _messages(inner))
    else:
        yield str(detail).encode(errors="replace").decode()
