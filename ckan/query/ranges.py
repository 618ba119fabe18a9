"""Ranges on fields that a stock CKAN compares as strings, rewritten to mean what they say."""

import calendar
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from ckan.query.parsing import QueryError
from ckan.query.tree import And, Leaf, Node, Not, Or, one_of

_STRING_DATES = ("issued", "modified")
_REAL_DATES = ("metadata_created", "metadata_modified")
_BOUNDS = re.compile(r'([\[{])\s*"?(\S+?)"?\s+TO\s+"?(\S+?)"?\s*([\]}])')
_STEP = re.compile(r"([-+]\d{1,9}|/)(YEAR|MONTH|WEEK|DAY|HOUR|MINUTE|SECOND)S?")
_DATE_MATH = re.compile(f"NOW(?:{_STEP.pattern})*")
_BARE_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_UNITS = ("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND")
_INSTANT = timedelta(milliseconds=1)
_MOST_SPELT_OUT = 100


def repair_ranges(node: Node, now: datetime) -> Node:
    if isinstance(node, Not):
        return Not(repair_ranges(node.child, now))
    if not isinstance(node, Leaf):
        return replace(node, children=tuple(repair_ranges(child, now) for child in node.children))
    bounds = _BOUNDS.fullmatch(node.text) if node.kind == "range" else None
    if bounds and node.field == "num_resources":
        return _whole_numbers(node, *bounds.groups())
    if bounds and node.field in _STRING_DATES + _REAL_DATES:
        opening, low, high, closing = bounds.groups()
        try:
            low = _bound(node.field, low, now, at_start=opening == "[")
            high = _bound(node.field, high, now, at_start=closing == "}")
        except (ValueError, OverflowError):
            raise QueryError(f"{node.field}:{node.text} holds a date that does not exist.") from None
        return replace(node, text=f"{opening}{low} TO {high}{closing}")
    return node


def recent(days: int) -> Node:
    """Issued in the last `days` or, with no date of issue, created in them."""
    undated = Not(Leaf("[* TO *]", "range", "issued"))
    created = Leaf(f"[NOW/DAY-{days}DAYS TO *]", "range", "metadata_created")
    return Or((Leaf(f"[NOW-{days}DAYS TO NOW]", "range", "issued"), And((undated, created))))


def _bound(field: str, text: str, now: datetime, *, at_start: bool) -> str:
    """A day as a bound means all of it: the instant before it starts, or its last one.

    `2026-12-25` sorts before `2026-12-25T00:00:00Z`, so the latter would miss it. The instant before
    midnight is right whether the portal compares strings or dates.
    """
    if _BARE_DATE.fullmatch(text):
        moment, whole_day = datetime.fromisoformat(text).replace(tzinfo=UTC), True
    elif field in _REAL_DATES:
        return text
    elif _DATE_MATH.fullmatch(text):
        moment, whole_day = _date_math(text, now), not re.search("HOUR|MINUTE|SECOND|/", text)
    elif text.endswith("T00:00:00Z"):
        moment, whole_day = datetime.fromisoformat(text), False
    else:
        return text
    if whole_day:
        moment = _rounded(moment, "DAY") + (timedelta() if at_start else timedelta(days=1))
    if whole_day or at_start:
        moment -= _INSTANT
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _date_math(text: str, moment: datetime) -> datetime:
    for amount, unit in _STEP.findall(text):
        if amount == "/":
            moment = _rounded(moment, unit)
        elif unit in ("YEAR", "MONTH"):
            months = moment.year * 12 + moment.month - 1 + int(amount) * (12 if unit == "YEAR" else 1)
            year, month = months // 12, months % 12 + 1
            moment = moment.replace(year, month, min(moment.day, calendar.monthrange(year, month)[1]))
        else:
            moment += timedelta(**{f"{unit.lower()}s": int(amount)})
    return moment


def _rounded(moment: datetime, unit: str) -> datetime:
    kept = _UNITS.index(unit) + 1
    year, month, day, hour, minute, second = moment.timetuple()[:kept] + (1, 1, 1, 0, 0, 0)[kept:]
    return datetime(year, month, day, hour, minute, second, tzinfo=UTC)


def _whole_numbers(leaf: Leaf, opening: str, low: str, high: str, closing: str) -> Node:
    if not all(re.fullmatch(r"\*|[0-9]{1,9}", bound) for bound in (low, high)):
        return leaf
    first = 0 if low == "*" else int(low) + (opening == "{")
    last = 10**9 if high == "*" else int(high) - (closing == "}")
    if last < first:
        return one_of(leaf.field, ["-1"])
    # Lists of values also work where a portal has made the field a number; Lucene's interval does not.
    if last - first < _MOST_SPELT_OUT:
        return one_of(leaf.field, map(str, range(first, last + 1)))
    if high == "*" and first < _MOST_SPELT_OUT:
        return Not(one_of(leaf.field, map(str, range(-1, first))))
    return Leaf(f"/<{first}-{last}>/", "regex", leaf.field)
