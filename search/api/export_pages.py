"""Keeps the pages of one export from mixing two revisions of a section."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from django.core.cache import cache
from rest_framework import status
from rest_framework.exceptions import APIException

from search.api.paging import next_offset
from search.api.tables import Table
from specr.accounts.caller import Caller

_REMEMBERED_SECONDS = 24 * 3600


class TextChanged(APIException):
    status_code = status.HTTP_409_CONFLICT
    default_detail = (
        "A section was imported, withdrawn or deleted since the previous page. "
        "Start again with offset=0, or download the whole file."
    )


def check_same_revisions(
    caller: Caller, arguments: Mapping[str, Any], table: Table, offset: int, returned: int
) -> None:
    """The server remembers what each page was made from, so a caller need only pass the offset on."""

    def key(start: int) -> str:
        return f"export:{_digest([caller.pk, sorted(arguments.items()), start])}"

    made_from = _digest([sorted(table.revisions), table.total])
    if offset and cache.get(key(offset), made_from) != made_from:
        raise TextChanged
    if following := next_offset(table.total, offset, returned):
        cache.set(key(following), made_from, _REMEMBERED_SECONDS)


def _digest(value: object) -> str:
    return sha256(repr(value).encode()).hexdigest()
