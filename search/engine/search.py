"""One search: parse, expand, match, rank and fold. Reranking and snippets wait for a page."""

from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import F, Q

from search.domain.wording import Span
from search.engine.cited import Cited, find_cited
from search.engine.index.corpus import Corpus, DocIds, is_among, open_corpus
from search.engine.index.lookups import paragraphs_where
from search.engine.index.postings import read_postings
from search.engine.index.selection import State, start_state
from search.engine.index.stored import ParagraphFlag
from search.engine.index.substrings import containing, has_substring
from search.engine.matching import have_as_typed, is_in_any, matches
from search.engine.query import tsquery
from search.engine.query.expansion import ExpandedQuery, expand
from search.engine.query.glossary import read_glossary
from search.engine.query.question import read_question
from search.engine.query.syntax import Query, read_query
from search.engine.ranking import weights
from search.engine.ranking.rerank import Reranker
from search.engine.ranking.scoring import Lift, Ranking, fold, score
from search.engine.ranking.vectors import Semantic, semantic_state
from search.engine.results.hits import Hit, fetch_hits
from search.engine.results.snippets import Highlighter, headline, substring_marks
from search.engine.statements import LexemeQuery
from search.models import Revision
from search.models.paragraph import split
from specr.accounts.caller import Caller
from specr.database import read_snapshot
from specr.embeddings.model import load_model

_NONE: DocIds = np.empty(0, dtype=np.int32)
_NOTES = int(ParagraphFlag.HIDDEN | ParagraphFlag.NOTE)


class Match(StrEnum):
    AUTO = "auto"
    ALL = "all"
    ANY = "any"
    LITERAL = "literal"


@dataclass(frozen=True, kw_only=True)
class Criteria:
    q: str
    library: str | None = None
    project: str | None = None
    division: str | None = None
    section: str | None = None
    set: str | None = None
    revision: int | None = None
    part: int | None = None
    node_type: str | None = None
    kind: str | None = None
    hidden: bool = True
    match: str = Match.AUTO
    substitute: bool = True
    correct: bool = True
    fold: bool = False
    copies_of: UUID | None = None

    @property
    def scope(self) -> dict[str, Any]:
        names = ("library", "project", "division", "section", "set", "revision")
        return {name: value for name in names if (value := getattr(self, name))}


class Matches(NamedTuple):
    mode: Match
    docs: DocIds
    # Those of the docs that lack no word.
    complete: DocIds
    # Those of the docs that the query names as a citation.
    cited: Cited = Cited()


class SearchResult(NamedTuple):
    text: str
    corpus: Corpus
    query: Query
    expanded: ExpandedQuery
    matches: Matches
    ranking: Ranking
    state: State
    semantic: Semantic

    @property
    def total(self) -> int:
        return len(self.ranking.docs)

    def hits(self, offset: int, limit: int, *, explained: bool = True) -> list[Hit]:
        cited = self.matches.cited.docs
        return fetch_hits(self.ranking, self.text, cited, offset, offset + limit, explained=explained)

    @property
    def condition(self) -> Q:
        """What defines a match, before filters and citations. The postings are a shortcut to the same set."""
        if self.matches.mode is Match.LITERAL:
            return has_substring(self.text)
        return Q(search_vector=LexemeQuery(tsquery.matching(self.expanded, needs_all=self.ranking.needs_all)))


def run_search(caller: Caller, criteria: Criteria) -> SearchResult:
    """Call it, and read its hits, inside one `read_snapshot`."""
    text = criteria.q.strip()
    read_state = start_state(caller)
    query, question = read_query("" if criteria.match == Match.LITERAL else text), read_question(text)
    state = read_state()
    corpus = open_corpus(caller, state, criteria.scope)
    glossary = read_glossary(state.glossary) if criteria.substitute else None
    expanded = expand(query, corpus, glossary, correct=criteria.correct)
    if expanded.terms:
        cited = find_cited(caller, corpus, text, partial(_filtered, corpus, criteria))
        found = _match_terms(corpus, criteria, expanded, cited)
    elif text:
        docs = _filtered(corpus, criteria, containing(corpus, text))
        found = Matches(Match.LITERAL, docs, docs)
    else:
        found = Matches(Match.ALL if criteria.match == Match.AUTO else Match(criteria.match), _NONE, _NONE)
    if criteria.copies_of:
        docs = _copies_of(corpus, criteria.copies_of, found.docs)
        found = found._replace(docs=docs, complete=docs[is_among(docs, found.complete)])
    semantic = semantic_state(corpus)
    model = load_model() if semantic is Semantic.ON else None
    ranking = _rank(found, Reranker(corpus, expanded, question, model))
    if criteria.fold and not criteria.copies_of:
        ranking = fold(ranking)
    return SearchResult(text, corpus, query, expanded, found, ranking, state, semantic)


def _match_terms(corpus: Corpus, criteria: Criteria, expanded: ExpandedQuery, cited: Cited) -> Matches:
    complete = _filtered(corpus, criteria, matches(corpus, expanded, needs_all=True))
    complete = np.union1d(complete, cited.docs) if cited.citation else complete
    is_any = criteria.match == Match.ANY
    is_citation = cited.citation or cited.notice
    wants_more = criteria.match == Match.AUTO and len(complete) < weights.ENOUGH_COMPLETE and not is_citation
    can_relax = len(expanded.terms) > 1 and not all(term.is_required for term in expanded.terms)
    if can_relax and (is_any or wants_more):
        docs = _filtered(corpus, criteria, matches(corpus, expanded, needs_all=False))
        docs = np.union1d(docs, cited.docs) if cited.citation else docs
        if len(docs) > len(complete) or not len(docs):
            return Matches(Match.ANY, docs, complete, cited)
    return Matches(Match.ANY if is_any else Match.ALL, complete, complete, cited)


def _filtered(corpus: Corpus, criteria: Criteria, docs: DocIds) -> DocIds:
    if criteria.part:
        docs = docs.compress(corpus.parts.take(docs) == criteria.part)
    if not criteria.hidden:
        docs = docs.compress(corpus.flags.take(docs) & _NOTES == 0)
    named = {"type": criteria.node_type, "kind": criteria.kind}
    if traits := [(f"{name} {value}",) for name, value in named.items() if value]:
        for postings in read_postings(corpus, traits).values():
            docs = docs.compress(is_in_any(corpus, docs, [postings]))
    return docs


def _copies_of(corpus: Corpus, paragraph_id: UUID, docs: DocIds) -> DocIds:
    groups = corpus.copy_groups()
    return docs[np.isin(groups[docs], groups[paragraphs_where(corpus, Q(uuid=paragraph_id))])]


def _rank(found: Matches, reranker: Reranker) -> Ranking:
    corpus, expanded, docs = reranker.corpus, reranker.expanded, found.docs
    needs_all = found.mode is not Match.ANY
    lifts = np.zeros(len(docs), dtype=np.uint8)
    if needs_all and (typed := [having for _, having in have_as_typed(corpus, docs, expanded.terms)]):
        lifts[np.logical_and.reduce(typed)] = Lift.AS_TYPED
    elif not needs_all and len(found.complete) < weights.ENOUGH_COMPLETE:
        lifts[docs.searchsorted(found.complete)] = Lift.RERANKED
    if found.cited.citation:
        lifts[is_among(docs, found.cited.docs)] = Lift.UNDER_CITED
        lifts[is_among(docs, found.cited.numbered)] = Lift.CITED
    bm25f = score(corpus, expanded, docs, needs_all=needs_all)
    return Ranking(corpus, expanded, docs, bm25f, lifts, needs_all, reranker)


@read_snapshot()
def highlight_section(
    caller: Caller, revision: Revision, q: str, match: str = Match.AUTO
) -> dict[UUID, list[Span]]:
    """Where the query's words stand in each of the revision's paragraphs that it matches."""
    scope: dict[str, Any] = {revision.spec.owner.kind: str(revision.spec.owner.pk)}
    if revision.spec.current_id != revision.pk:
        scope["revision"] = revision.pk
    found = run_search(caller, Criteria(q=q, match=match, **scope))
    if not found.total:
        return {}
    # The vector of a very long paragraph may lack the positions of its phrase.
    corpus, docs = found.corpus, found.matches.docs
    overflowing = corpus.ids[docs[corpus.flags[docs] & ParagraphFlag.OVERFLOWS.value > 0]].tolist()
    rows = revision.paragraphs.filter(found.condition | Q(pk__in=overflowing)).order_by("position")
    if found.matches.mode is Match.LITERAL:
        texts = rows.values_list("uuid", "text")
        return {id: substring_marks(text, found.text) for id, text in texts}
    highlighter = Highlighter(found.expanded)
    marked = headline(split(F("text")), LexemeQuery(tsquery.any_lexeme(highlighter.lexemes)))
    headlines = rows.values_list("uuid", marked, "text")
    return {id: highlighter.in_headline(text, found) for id, found, text in headlines}
