"""A rate limit that holds across processes and hosts, because the database does the counting."""

from typing import Any

from django.http import HttpRequest
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from specr import limits
from specr.database import fetch_rows

_COUNT = """
    INSERT INTO accounts_requestcount AS c VALUES (%s, statement_timestamp(), 1)
    ON CONFLICT (caller) DO UPDATE SET
        requests = CASE WHEN {fresh} THEN c.requests + 1 ELSE 1 END,
        minute_started = CASE WHEN {fresh} THEN c.minute_started ELSE excluded.minute_started END
    RETURNING requests, 60 - date_part('epoch', statement_timestamp() - minute_started)
""".format(fresh="c.minute_started > excluded.minute_started - interval '1 minute'")
_FORGET = """
    DELETE FROM accounts_requestcount WHERE caller IN (
        SELECT caller FROM accounts_requestcount WHERE minute_started < now() - interval '1 hour'
        FOR UPDATE SKIP LOCKED
    ) RETURNING 1
"""


def client_address(request: HttpRequest) -> str:
    return BaseThrottle().get_ident(request)  # type: ignore[arg-type]


class SharedRateLimit(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        if request.user.is_authenticated:
            caller, limit = f"user {request.user.pk}", limits.RATE_LIMIT
        else:
            caller, limit = f"address {client_address(request)[:64]}", limits.ANONYMOUS_RATE_LIMIT
        [(requests, self.seconds_left)] = fetch_rows(_COUNT, [caller])
        if requests == 1:
            fetch_rows(_FORGET)
        return bool(requests <= limit)

    def wait(self) -> float:
        return max(self.seconds_left, 1)
