"""A rate limit that holds across processes and hosts, because the database does the counting."""

from typing import Any, NamedTuple

from django.http import HttpRequest
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from specr import limits
from specr.database import fetch_rows

_FORGET = """
    DELETE FROM accounts_requestcount WHERE caller IN (
        SELECT caller FROM accounts_requestcount WHERE minute_started < now() - interval '1 hour'
        FOR UPDATE SKIP LOCKED
    ) RETURNING 1
"""


class Usage(NamedTuple):
    requests: int
    seconds_left: float

    @property
    def wait(self) -> float:
        return max(self.seconds_left, 1)


def counting(caller: str) -> str:
    """SQL that counts a request and returns the Usage, for the caller that the given SQL selects."""
    same_minute = "c.minute_started > excluded.minute_started - interval '1 minute'"
    return f"""
        INSERT INTO accounts_requestcount AS c SELECT *, statement_timestamp(), 1 FROM ({caller}) AS caller
        ON CONFLICT (caller) DO UPDATE SET
            requests = CASE WHEN {same_minute} THEN c.requests + 1 ELSE 1 END,
            minute_started = CASE WHEN {same_minute} THEN c.minute_started ELSE excluded.minute_started END
        RETURNING requests, 60 - date_part('epoch', statement_timestamp() - minute_started)
    """


def client_address(request: HttpRequest) -> str:
    return BaseThrottle().get_ident(request)  # type: ignore[arg-type]


def address_of(request: HttpRequest) -> str:
    """The name under which requests with no user are counted."""
    return f"address {client_address(request)[:64]}"


def count_request(caller: str, counted: Usage | None = None) -> Usage:
    """A token's request is `counted` by the statement that looks it up, which saves a round trip."""
    usage = counted or Usage(*fetch_rows(counting("SELECT %s::text"), [caller])[0])
    if usage.requests == 1:
        fetch_rows(_FORGET)
    return usage


class SharedRateLimit(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        if request.user.is_authenticated:
            caller, limit = str(request.user.pk), limits.RATE_LIMIT
        else:
            caller, limit = address_of(request), limits.ANONYMOUS_RATE_LIMIT
        counted: Any = request.auth
        self.usage = count_request(caller, counted)
        return self.usage.requests <= limit

    def wait(self) -> float:
        return self.usage.wait
