"""A parsed query -> the terms to match, each with every variant of it that the searched specs have."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise
from math import inf
from typing import NamedTuple

from django.utils.functional import cached_property

from search.domain.section_numbers import canonical_section
from search.engine.index.corpus import Corpus
from search.engine.index.lexemes import Lexemes, analyses_of, lexemes_of, read_units
from search.engine.index.postings import Postings, read_cached_postings, read_postings
from search.engine.index.vocabulary import guesses, hyphenations, may_be_one_word
from search.engine.query.glossary import Glossary
from search.engine.query.notation import as_sought
from search.engine.query.syntax import Query, Token, TokenKind
from search.engine.ranking import weights
from search.limits import MAX_QUERY_WORDS
from specr.errors import InvalidInput

# Bare, these may also be a plain number or part of a designation: 100000, and the 10C of UL 10C.
_ALSO_PLAIN = re.compile(r"\d{6}|\d+[A-Za-z]")
# After a number, a unit has one spelling. So a word is also sought as it would be read there.
_NUMBER = "1 "


class SubstitutionKind(StrEnum):
    GLOSSARY = "glossary"
    TYPO = "typo"


class Substitution(NamedTuple):
    word: str
    kind: SubstitutionKind
    replacement: str


@dataclass(frozen=True, slots=True)
class Variant:
    lexemes: Lexemes
    postings: Postings
    # What a perfect match of it adds to a score.
    weight: float
    # Quoted, and so sought in the paragraph's own text alone.
    is_phrase: bool = False
    substitution: Substitution | None = None
    # For a notation, its words: its own lexeme stands at the end of the text, and so is near nothing.
    words: Lexemes = ()


@dataclass(frozen=True)
class Term:
    """A paragraph has the term if it has any of its variants."""

    label: str
    variants: list[Variant]
    # It stands beside AND.
    is_demanded: bool = False

    @cached_property
    def lists(self) -> list[Postings]:
        return [variant.postings for variant in self.variants if variant.postings]

    @property
    def is_phrase(self) -> bool:
        return any(variant.is_phrase for variant in self.variants)

    @property
    def is_required(self) -> bool:
        return self.is_demanded or self.is_phrase


class ExpandedQuery(NamedTuple):
    terms: list[Term]
    excluded: list[Term]
    ignored: list[str]

    def replacements(self) -> dict[tuple[str, SubstitutionKind], list[str]]:
        """What else is searched for each word, and why."""
        found: dict[tuple[str, SubstitutionKind], list[str]] = {}
        substitutions = (variant.substitution for term in self.terms for variant in term.variants)
        for word, kind, text in dict.fromkeys(filter(None, substitutions)):
            found.setdefault((word, kind), []).append(text)
        return found


class _Candidate(NamedTuple):
    lexemes: Lexemes
    share: float = 1.0
    # The number of the query's words that it stands for, which share its worth.
    span: int = 1
    substitution: Substitution | None = None
    words: Lexemes = ()


@dataclass(slots=True)
class _Draft:
    token: Token
    # Its words, and what is sought for them: the same, or a notation's one lexeme.
    words: Lexemes = ()
    lexemes: Lexemes = ()
    candidates: list[_Candidate] = field(default_factory=list)

    @property
    def is_searched(self) -> bool:
        return bool(self.lexemes) and self.token.kind is not TokenKind.IGNORED


class _Spelling(NamedTuple):
    draft: _Draft
    text: str
    span: int = 1


def expand(query: Query, corpus: Corpus, glossary: Glossary | None, *, correct: bool = True) -> ExpandedQuery:
    """With no glossary there are no substitutions at all: no typo is corrected either."""
    if not query.groups:
        return ExpandedQuery([], [], [])
    groups = [[_Draft(token) for token in group] for group in query.groups]
    excluded = [_Draft(token) for token in query.excluded]
    wanted = [draft for group in groups for draft in group]
    # Words on two sides of an `or` are not neighbours.
    runs = _runs(groups)
    _add_lexemes(wanted + excluded, list(_spellings(wanted + excluded, runs, corpus)))
    if glossary:
        for run in runs:
            _add_meanings(run, glossary)
    postings = _postings(wanted + excluded, corpus)
    if glossary and correct:
        _add_corrections(wanted, postings, corpus)
    if not (terms := _terms(groups, postings)):
        return ExpandedQuery([], [], [])
    ignored = [draft.token.text for draft in wanted if draft.token.kind is TokenKind.IGNORED]
    return ExpandedQuery(terms, _terms([[draft] for draft in excluded], postings), ignored)


def _runs(groups: list[list[_Draft]]) -> list[list[_Draft]]:
    runs: list[list[_Draft]] = [[]]
    for group in groups:
        if len(group) == 1 and group[0].token.kind is not TokenKind.PHRASE:
            runs[-1].append(group[0])
        else:
            runs += [*([draft] for draft in group if draft.token.kind is not TokenKind.PHRASE), []]
    return runs


def _spellings(drafts: list[_Draft], runs: list[list[_Draft]], corpus: Corpus) -> Iterator[_Spelling]:
    """The other ways to write each compound and section number."""
    for draft in drafts:
        text = draft.token.text
        if draft.token.lexemes:
            continue
        if re.fullmatch(r"(?:\d\d[-._]){2}\d\d.*", text) and (section := canonical_section(text)):
            yield _Spelling(draft, section)
        elif not text.isalpha() and (closed := text.replace("-", "")).isalpha():
            yield _Spelling(draft, closed)
        elif text.isalpha() and draft.token.kind is not TokenKind.IGNORED:
            yield from (_Spelling(draft, other) for other in hyphenations(corpus, text))
    for pair in (pair for run in runs for pair in pairwise(run)):
        first, second = pair[0].token, pair[1].token
        closed = first.text + second.text
        if (
            first.kind is TokenKind.WORD
            and closed.isalpha()
            and may_be_one_word(corpus, first.text, second.text)
        ):
            searched = [draft for draft in pair if draft.token.kind is TokenKind.WORD]
            yield from (_Spelling(draft, closed, span=len(searched)) for draft in searched)


def _add_lexemes(drafts: list[_Draft], spellings: list[_Spelling]) -> None:
    typed = [draft.token.text for draft in drafts]
    units = [text for text in typed if not text.isalpha() or text.lower() in read_units().spellings]
    analyses = analyses_of([*typed, *(_NUMBER + text for text in units), *(each.text for each in spellings)])
    for draft, text in zip(drafts, typed, strict=True):
        token, analysis = draft.token, analyses[text]
        draft.words = analysis.words
        draft.lexemes = token.lexemes[:1] or as_sought(text, analysis)
        others = [(each, 1.0) for each in token.lexemes[1:]] + [
            (each, weights.LOOSER) for each in token.looser
        ]
        if _ALSO_PLAIN.fullmatch(text):
            others.append((text.lower(), 1.0))
        draft.candidates += [_Candidate((lexeme,), share, words=draft.words) for lexeme, share in others]
        if (
            text in units
            and text[:2].isalpha()
            and len(text) > 1
            and draft.lexemes == draft.words != (unit := analyses[_NUMBER + text].words[1:])
        ):
            draft.candidates += [_Candidate(unit)] if unit else []
    if sum(len(draft.words) for draft in drafts) > MAX_QUERY_WORDS:
        raise InvalidInput(f"A query has at most {MAX_QUERY_WORDS} words and numbers.", "q")
    for draft, text, span in spellings:
        if words := analyses[text].words:
            draft.candidates.append(_Candidate(as_sought(text, analyses[text]), span=span, words=words))


def _add_meanings(run: list[_Draft], glossary: Glossary) -> None:
    for span, meanings in glossary.spans([draft.words for draft in run]):
        typed = " ".join(run[at].token.text for at in span)
        searched = [run[at] for at in span if run[at].is_searched]
        for draft in searched:
            draft.candidates += [
                _Candidate(
                    lexemes, 1.0, len(searched), Substitution(typed, SubstitutionKind.GLOSSARY, text), words
                )
                for text, lexemes, words in meanings
            ]


def _postings(drafts: list[_Draft], corpus: Corpus) -> dict[Lexemes, Postings]:
    searched = [draft for draft in drafts if draft.is_searched]
    typed = {draft.lexemes for draft in searched}
    others = {candidate.lexemes for draft in searched for candidate in draft.candidates} - typed
    runs = {lexemes for lexemes in others if len(lexemes) > 1}
    return read_postings(corpus, typed | others - runs) | read_cached_postings(corpus, runs)


def _add_corrections(drafts: list[_Draft], postings: dict[Lexemes, Postings], corpus: Corpus) -> None:
    """Give each word that the specs lack in every variant the commonest of the words nearest to it."""
    lacking = [
        draft
        for draft in drafts
        if draft.token.kind is TokenKind.WORD
        and draft.lexemes
        # `forty` is a number.
        and not draft.lexemes[0].isdigit()
        and not postings[draft.lexemes]
        and not any(postings[candidate.lexemes] for candidate in draft.candidates)
        # A short word in capitals is an acronym, and one letter more or less makes it another.
        and not (draft.token.text.isupper() and len(draft.token.text) < 7)
    ]
    for draft in lacking:
        word = draft.token.text
        for likely in guesses(corpus, word):
            lexemes = {guess: found for guess, found in lexemes_of(likely).items() if found}
            found = read_postings(corpus, lexemes.values())
            if known := [guess for guess in lexemes if found[lexemes[guess]]]:
                # A title would count once for each paragraph of its section.
                best = max(known, key=lambda guess: len(found[lexemes[guess]].text_only()))
                correction = Substitution(word, SubstitutionKind.TYPO, best)
                draft.candidates.append(_Candidate(lexemes[best], substitution=correction))
                postings.update(found)
                break


def _terms(groups: list[list[_Draft]], postings: dict[Lexemes, Postings]) -> list[Term]:
    terms: dict[tuple[tuple[Lexemes, bool], ...], Term] = {}
    for group in groups:
        if searched := [draft for draft in group if draft.is_searched]:
            label = " or ".join(draft.token.text for draft in searched)
            variants = [variant for draft in searched for variant in _variants(draft, postings)]
            key = tuple((draft.lexemes, draft.token.kind is TokenKind.PHRASE) for draft in searched)
            # A repeated word counts once, in any of the variants that its neighbours gave it.
            known = terms.setdefault(
                key, Term(label, [], any(each.token.is_required for each in group))
            ).variants
            seen = {(variant.lexemes, variant.is_phrase) for variant in known}
            known += [variant for variant in variants if (variant.lexemes, variant.is_phrase) not in seen]
    return list(terms.values())


def _variants(draft: _Draft, postings: dict[Lexemes, Postings]) -> list[Variant]:
    is_phrase = draft.token.kind is TokenKind.PHRASE
    typed = postings[draft.lexemes]
    # However rare another variant is, it is worth no more than the word as typed.
    most = typed.weight if typed else inf
    variants: dict[Lexemes, Variant] = {}
    for lexemes, share, span, substitution, words in [
        _Candidate(draft.lexemes, words=draft.words),
        *draft.candidates,
    ]:
        found = postings[lexemes]
        if lexemes not in variants and (found or lexemes == draft.lexemes):
            weight = share * min(found.weight / span, most)
            found = found.text_only() if is_phrase else found
            variants[lexemes] = Variant(lexemes, found, weight, is_phrase, substitution, words)
    return list(variants.values())
