"""Paging for plain lists."""

from typing import Any

from rest_framework import serializers

MAX_LISTED = 1000


def limit_field(default: int) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MAX_LISTED, default=default)


class PageInput(serializers.Serializer):
    limit = limit_field(50)
    offset = serializers.IntegerField(min_value=0, max_value=10_000_000, default=0)


class PageMetaSerializer(serializers.Serializer):
    total = serializers.IntegerField()
    offset = serializers.IntegerField()
    limit = serializers.IntegerField()
    nextOffset = serializers.IntegerField(
        allow_null=True, help_text="Where the rest starts, if there is more."
    )


def page_meta(total: int, offset: int, limit: int) -> dict[str, Any]:
    following = offset + limit if offset + limit < total else None
    return {"total": total, "offset": offset, "limit": limit, "nextOffset": following}
