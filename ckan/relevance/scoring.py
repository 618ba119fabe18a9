"""A pure function from terms and candidates to scores, each the sum of the lines that it shows."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from ckan.text.terms import Matcher, Occurrences, Term

DEFAULT_WEIGHTS = {
    "title": 4.0,
    "notes": 2.0,
    "tags": 3.0,
    "organization": 1.0,
    "holder": 4.0,
    "publisher": 2.0,
}
_OWNER_FIELDS = ("organization", "holder", "publisher")

# The most that each further line earns, in multiples of the sum of the weights, so that a caller's
# weights still decide.
# Shares count `comune` as much as `defibrillatori`; this is BM25F, which knows which is rare.
RARE_TERMS = 1.5
# `Farmacie` is more about pharmacies than a long title that mentions them.
TITLE_FOCUS = 0.5
ALL_TERMS = 0.125
# The portal has also searched resources and extras, which are not fetched.
PORTAL_RANK = 0.1
# The topic in the place asked for earns this many times its other lines again, so that a thin record
# of the right town beats a rich one of the wrong town.
PLACE = 1.5
# What is left of that when the dataset only mentions the place, and is not its own.
MENTIONED = 0.7

# BM25's k1, in mean field weights, and its b: a long description is not much less about its words.
SATURATION = 1.5
LENGTH_DISCOUNT = 0.3
# A term names a place or a body when at least this share of its candidates have it in an owner's name.
OWNER_SHARE = 0.25


@dataclass(frozen=True)
class Candidate:
    record: dict[str, Any]
    # By the field names of DEFAULT_WEIGHTS.
    texts: dict[str, str]
    # Its score at the portal, as a share of the best one's.
    portal_score: float = 0.0


@dataclass(frozen=True)
class Statistics:
    """How many datasets the portal has, and how many hold each term: 0 where it does not say."""

    datasets: int
    holding: Sequence[int]


@dataclass(frozen=True)
class Scored:
    candidate: Candidate
    breakdown: dict[str, float]
    missing: list[Term]


def rank(
    terms: Sequence[Term],
    candidates: Sequence[Candidate],
    weights: Mapping[str, float],
    statistics: Statistics,
) -> list[Scored]:
    """Best first. Equal scores keep the candidates' order."""
    find = Matcher(terms)
    found = [
        {field: find(text) for field, text in candidate.texts.items() if text} for candidate in candidates
    ]
    scorer = _Scorer(terms, found, weights, statistics)
    scored = [scorer.score(candidate, fields) for candidate, fields in zip(candidates, found, strict=True)]
    return sorted(scored, key=lambda each: -each.breakdown["total"])


_Fields = Mapping[str, Occurrences]


def _held(fields: _Fields, names: Iterable[str]) -> dict[int, float]:
    held: dict[int, float] = {}
    for name in names:
        for term, amount in fields[name].held.items() if name in fields else ():
            held[term] = max(amount, held.get(term, 0))
    return held


class _Scorer:
    def __init__(
        self,
        terms: Sequence[Term],
        found: Sequence[_Fields],
        weights: Mapping[str, float],
        statistics: Statistics,
    ) -> None:
        self.terms, self.weights = terms, weights
        self.counted = [name for name, weight in weights.items() if weight]
        self.unit = sum(weights.values())
        self.usual_length = {
            name: fmean([fields[name].length or 1 for fields in found if name in fields] or [1])
            for name in weights
        }
        anywhere = Counter(term for fields in found for term in _held(fields, weights))
        as_owner = Counter(term for fields in found for term in _held(fields, _OWNER_FIELDS))
        # The portal counts the word as typed, which may be rarer than its other forms.
        self.rarity = [
            _rarity(max(statistics.holding[term], anywhere[term]), statistics.datasets)
            for term in range(len(terms))
        ]
        self.everything = set(range(len(terms)))
        self.places = {term for term, count in as_owner.items() if count >= OWNER_SHARE * anywhere[term]}
        if self.places >= anywhere.keys():
            self.places = set()
        self.topic = self.everything - self.places

    def score(self, candidate: Candidate, fields: _Fields) -> Scored:
        held = _held(fields, self.counted)
        lines = {
            name: _rounded(weight * sum(fields[name].held.values()) / len(self.terms), 1)
            if name in fields and self.terms
            else 0.0
            for name, weight in self.weights.items()
        }
        further = {
            "rare_terms": RARE_TERMS * self._bm25f(fields),
            "title_focus": TITLE_FOCUS * self._focus(fields),
            "all_terms": ALL_TERMS * (sum(held.values()) == len(self.terms) > 0),
            "portal_rank": PORTAL_RANK * candidate.portal_score,
        }
        lines |= {name: _rounded(self.unit * value, 2) for name, value in further.items()}
        # Half of the topic will do: a question has words that no dataset shares with it.
        on_topic = min(1, 2 * self._share(held, self.topic))
        owned = _held(fields, (name for name in _OWNER_FIELDS if self.weights[name]))
        in_place = self._share(
            {term: MENTIONED * amount for term, amount in held.items()} | owned, self.places
        )
        lines["place"] = _rounded(PLACE * in_place * on_topic * sum(lines.values()), 2)
        lines["total"] = round(sum(lines.values()), 2)
        present = _held(fields, self.weights)
        return Scored(
            candidate, lines, [term for place, term in enumerate(self.terms) if place not in present]
        )

    def _share(self, amounts: Mapping[int, float], among: set[int]) -> float:
        whole = sum(self.rarity[term] for term in among)
        return whole and sum(self.rarity[term] * amounts[term] for term in among & amounts.keys()) / whole

    def _bm25f(self, fields: _Fields) -> float:
        frequency: dict[int, float] = {}
        for name, found in fields.items():
            if found.held and self.weights[name]:
                length = 1 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * found.length / self.usual_length[name]
                for term, amount in found.held.items():
                    gain = self.weights[name] * amount * len(found.positions[term]) / length
                    frequency[term] = frequency.get(term, 0) + gain
        half = SATURATION * self.unit / len(self.weights)
        return self._share(
            {term: value / (value + half) for term, value in frequency.items()}, self.everything
        )

    def _focus(self, fields: _Fields) -> float:
        """The share of the title that is the topic. Naming the place there neither helps nor hurts."""
        if not (title := fields.get("title")) or not self.weights["title"]:
            return 0
        topical = {at for term in self.topic & title.held.keys() for at in title.positions[term]}
        placed = {at for term in self.places & title.held.keys() for at in title.positions[term]} - topical
        return len(topical) / max(1, title.length - len(placed))


def _rarity(holding: int, datasets: int) -> float:
    """Squared, as in classic TF-IDF, where a term is weighed in the query and again in the text."""
    return math.log(1 + (max(datasets, holding) - holding + 0.5) / (holding + 0.5)) ** 2 if holding else 0


def _rounded(value: float, digits: int) -> float:
    """Halves go up, as people expect and `round` does not do."""
    return math.floor(value * 10**digits + 0.5) / 10**digits
