"""Recent rankings, shared by every process through the database."""

from collections.abc import Callable
from hashlib import blake2b
from typing import Any

import orjson

from ckan import limits
from specr.database import fetch_rows
from specr.encoding import to_json

_READ = "SELECT body FROM ckan_cachedranking WHERE key = %s AND expires_at > statement_timestamp()"
_WRITE = """
    WITH expired AS (
        DELETE FROM ckan_cachedranking WHERE key IN (
            SELECT key FROM ckan_cachedranking WHERE expires_at < statement_timestamp() AND key <> %(key)s
            FOR UPDATE SKIP LOCKED
        )
    )
    INSERT INTO ckan_cachedranking (key, body, expires_at)
    VALUES (%(key)s, %(body)s, statement_timestamp() + make_interval(secs => %(seconds)s))
    ON CONFLICT (key) DO UPDATE SET body = excluded.body, expires_at = excluded.expires_at
    RETURNING 1
"""


def remembered(question: Any, compute: Callable[[], Any]) -> Any:
    """Both the question and the answer are JSON values. A failure is not remembered."""
    if not limits.CACHE_SECONDS:
        return compute()
    key = blake2b(to_json(question), digest_size=20).digest()
    if rows := fetch_rows(_READ, [key]):
        return orjson.loads(rows[0][0])
    answer = compute()
    fetch_rows(_WRITE, {"key": key, "body": to_json(answer), "seconds": limits.CACHE_SECONDS})
    return answer
