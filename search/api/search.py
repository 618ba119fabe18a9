"""Searching paragraphs."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from search.api.amended_by import amended_by_field, amended_by_of_hit
from search.api.links import paragraph_url
from search.api.owners import OwnerSerializer, ScopeInput, owner_json
from search.api.paging import limit_field, offset_field
from search.documents.amendments import Amendments
from search.domain.tree import NodeType
from search.engine.query.expansion import Substitution, SubstitutionKind
from search.engine.ranking.vectors import Semantic
from search.engine.results.facets import count_matches
from search.engine.results.hits import Hit
from search.engine.results.substitutes import without_substitutes
from search.engine.search import Criteria, Match, SearchResult, run_search
from search.extraction.article_kinds import ArticleKind
from search.limits import MAX_OFFSET, MAX_QUERY_CHARACTERS
from specr.accounts.caller import Caller
from specr.api.operations import Reply, Tool, ToolResult, operation, present_json
from specr.api.rest.envelope import success_response
from specr.api.rest.viewsets import OperationViewSet
from specr.database import read_snapshot

MAX_HITS = 100
_NODE_TYPES = [kind.value for kind in NodeType]
_IN_EVERY_HIT = ("paragraphId", "specSection", "label", "text")
# A brief hit has these only where they are true or not empty.
_WARNINGS = ("amendedBy", "hidden", "recognized", "missing", "substitutes")
_escape = partial(escape, quote=False)


def _words(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class SearchCriteria(ScopeInput):
    q = serializers.CharField(
        allow_blank=True,
        max_length=MAX_QUERY_CHARACTERS,
        help_text='Words, a question, a designation or a citation. Also "a phrase", this or that, -not.',
    )
    part = serializers.IntegerField(min_value=1, max_value=3, required=False, help_text="The enclosing PART.")
    nodeType = serializers.ChoiceField(_NODE_TYPES, source="node_type", required=False)
    kind = serializers.ChoiceField(
        [kind.value for kind in ArticleKind], required=False, help_text="What the enclosing article is about."
    )
    hidden = serializers.BooleanField(default=True, help_text="False leaves out notes and hidden text.")
    match = serializers.ChoiceField(
        [mode.value for mode in Match],
        default=Match.AUTO.value,
        help_text="auto adds partial matches if under 10 have every word. literal finds a substring.",
    )
    substitute = serializers.BooleanField(
        default=True, help_text="False turns off the glossary and the correction of typos."
    )
    correct = serializers.BooleanField(
        default=True, help_text="False keeps the glossary but corrects no typo."
    )
    fold = serializers.BooleanField(default=False, help_text="One hit for all paragraphs of the same text.")
    copiesOf = serializers.UUIDField(
        source="copies_of", required=False, help_text="Only the hits that fold with this paragraph."
    )


class SearchInput(SearchCriteria):
    counts = serializers.BooleanField(default=False, help_text="Count by division, section, PART and owner.")
    brief = serializers.BooleanField(
        default=False, help_text="Only each hit's id, citation, owner's name, text and any warnings."
    )
    limit = limit_field(20, MAX_HITS)
    offset = offset_field(MAX_OFFSET)


class SubstituteSerializer(serializers.Serializer):
    word = serializers.CharField()
    kind = serializers.ChoiceField([kind.value for kind in SubstitutionKind])
    replacement = serializers.CharField()


class HitSerializer(serializers.Serializer):
    paragraphId = serializers.UUIDField()
    text = serializers.CharField(help_text="Plain and whole.")
    nodeType = serializers.ChoiceField(_NODE_TYPES)
    specId = serializers.UUIDField()
    specSection = serializers.CharField()
    specTitle = serializers.CharField()
    snippet = serializers.CharField(
        help_text="HTML whose only markup is <mark>. For a heading, it also shows the first paragraph below."
    )
    rank = serializers.FloatField(help_text="Above 0; 0 for a literal match.")
    label = serializers.CharField(help_text="As cited: 3.2.A.1.")  # type: ignore[assignment]
    path = _words(help_text="Headings from the PART down.")
    part = serializers.IntegerField(allow_null=True)
    page = serializers.IntegerField(allow_null=True)
    recognized = serializers.BooleanField(help_text="Read from a scan; may have errors.")
    hidden = serializers.BooleanField(help_text="A note or hidden text, and so no requirement.")
    owner = OwnerSerializer()
    url = serializers.CharField()
    missing = _words(help_text="The query's terms that it lacks.")
    substitutes = SubstituteSerializer(many=True, help_text="What it has in place of the words as typed.")
    copies = serializers.IntegerField(help_text="The paragraphs that it stands for: 1 unless folded.")
    amendedBy = amended_by_field()
    ownerName = serializers.CharField(help_text="Only in a brief hit.")
    below = serializers.CharField(help_text="Only in a brief hit on a heading: the start of the text below.")

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for name, field in fields.items():
            field.required = name in _IN_EVERY_HIT
        return fields


class QueryReadingSerializer(serializers.Serializer):
    terms = _words()
    phrases = _words()
    excluded = _words()
    ignored = _words()
    citation = serializers.CharField(allow_null=True, help_text="The place that was put first.")


class SubstitutionSerializer(serializers.Serializer):
    word = serializers.CharField()
    kind = serializers.ChoiceField([kind.value for kind in SubstitutionKind])
    replacements = _words(help_text="Searched as well.")


class CountSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    asTyped = serializers.IntegerField(help_text="Those of them that needed no substitute.")


class DivisionCountSerializer(CountSerializer):
    value = serializers.CharField()


class SectionCountSerializer(DivisionCountSerializer):
    title = serializers.CharField()


class PartCountSerializer(CountSerializer):
    value = serializers.IntegerField()


class OwnerCountSerializer(CountSerializer, OwnerSerializer):
    pass


class MatchCountsSerializer(serializers.Serializer):
    division = DivisionCountSerializer(many=True)
    section = SectionCountSerializer(many=True)
    part = PartCountSerializer(many=True)
    owner = OwnerCountSerializer(many=True)


class SearchMetaSerializer(serializers.Serializer):
    total = serializers.IntegerField(help_text="Hits on all pages, exactly.")
    matched = serializers.IntegerField(help_text="Matching paragraphs, before folding.")
    complete = serializers.IntegerField(help_text="Those of them that have every word.")
    offset = serializers.IntegerField()
    limit = serializers.IntegerField()
    match = serializers.ChoiceField(
        [mode.value for mode in Match if mode is not Match.AUTO], help_text="The mode used."
    )
    semantic = serializers.ChoiceField(
        [state.value for state in Semantic],
        help_text="Ranking by meaning; pending until an import is embedded.",
    )
    query = QueryReadingSerializer()
    substitutions = SubstitutionSerializer(many=True)
    notice = serializers.CharField(
        allow_null=True, help_text="Why the place that a citation names is no hit."
    )
    counts = MatchCountsSerializer(required=False, help_text="Of paragraphs, before folding.")


def hit_json(hit: Hit) -> dict[str, Any]:
    spec = hit.spec
    return {
        "paragraphId": hit.uuid,
        "text": hit.text,
        "nodeType": hit.node_type,
        "specId": spec.uuid,
        "specSection": spec.section,
        "specTitle": spec.title,
        "snippet": hit.snippet.render(_escape, "<mark>", "</mark>"),
        "rank": float(f"{hit.rank:.6g}"),
        "label": hit.label,
        "path": hit.path,
        "part": hit.part,
        "page": hit.page,
        "recognized": hit.page in spec.recognized_pages,
        "hidden": hit.hidden,
        "owner": owner_json(spec.owner),
        "url": paragraph_url(spec.uuid, hit.uuid),
        "missing": hit.missing,
        "substitutes": list(map(_substitute_json, hit.substitutes)),
        "copies": hit.copies,
    }


def _substitute_json(substitute: Substitution) -> dict[str, str]:
    return {"word": substitute.word, "kind": str(substitute.kind), "replacement": substitute.replacement}


def _brief_json(hit: Hit, full: dict[str, Any]) -> dict[str, Any]:
    brief = {name: full[name] for name in _IN_EVERY_HIT} | {"ownerName": hit.spec.owner.name}
    if hit.below:
        brief["below"] = hit.below
    if hit.copies > 1:
        brief["copies"] = hit.copies
    return brief | {name: full[name] for name in _WARNINGS if full[name]}


def _explanation_json(found: SearchResult) -> dict[str, Any]:
    expanded, cited = found.expanded, found.matches.cited
    return {
        "query": {
            "terms": [term.label for term in expanded.terms if not term.is_phrase],
            "phrases": [term.label for term in expanded.terms if term.is_phrase],
            "excluded": [term.label for term in expanded.excluded],
            "ignored": expanded.ignored,
            "citation": cited.citation,
        },
        "notice": cited.notice,
        "substitutions": [
            {"word": word, "kind": str(kind), "replacements": texts}
            for (word, kind), texts in expanded.replacements().items()
        ],
    }


def _counts_json(found: SearchResult) -> dict[str, Any]:
    docs = found.matches.docs
    every, as_typed = (
        count_matches(found.corpus, docs),
        without_substitutes(found.corpus, found.expanded, docs),
    )
    typed = count_matches(found.corpus, as_typed) if len(as_typed) < len(docs) else every
    return {
        "division": [
            {"value": value, "count": count, "asTyped": typed.divisions[value]}
            for value, count in sorted(every.divisions.items())
        ],
        "section": [
            {"value": value, "title": every.titles[value], "count": count, "asTyped": typed.sections[value]}
            for value, count in sorted(every.sections.items())
        ],
        "part": [
            {"value": value, "count": count, "asTyped": typed.parts.get(value, 0)}
            for value, count in every.parts.items()
        ],
        "owner": [
            owner_json(owner) | {"count": count, "asTyped": typed.owners[owner]}
            for owner, count in every.owners.items()
        ],
    }


def _with_anchors(reply: Reply, options: Mapping[str, Any]) -> ToolResult:
    anchors = [
        {"section": hit["specSection"], "specId": hit["specId"], "paragraphId": hit["paragraphId"]}
        for hit in reply.data
        if "specId" in hit
    ]
    return replace(present_json(reply, options), meta={"specr/anchors": anchors})


@operation(
    path="search",
    input=SearchInput,
    output=HitSerializer(many=True, max_length=MAX_HITS),  # type: ignore[call-arg]
    meta=SearchMetaSerializer(),
    tool=Tool("search_library", renames={"q": "query"}, present=_with_anchors),
    public=True,
)
@read_snapshot()
def search(*, caller: Caller, counts: bool, brief: bool, limit: int, offset: int, **criteria: Any) -> Reply:
    """Find the paragraphs of construction specifications that answer a query, best first.

    Agents should set `brief` to true: the reply is far shorter, and `get_paragraph` gives the rest of a hit.
    Cite a hit by its `specSection` and `label`; the addenda in its `amendedBy` govern over its text.
    Where `meta.match` is `any`, only `meta.complete` paragraphs have all the words, and each hit's `missing`
    lists those that it lacks.
    """
    found = run_search(caller, Criteria(**criteria))
    totals = {"total": found.total, "matched": len(found.matches.docs), "offset": offset, "limit": limit}
    modes = {"match": found.matches.mode.value, "semantic": found.semantic.value}
    meta = {**totals, "complete": len(found.matches.complete), **modes, **_explanation_json(found)}
    if counts:
        meta["counts"] = _counts_json(found)
    amendments, hits = Amendments(caller, criteria.get("set"), found.state), found.hits(offset, limit)
    rows = [hit_json(hit) | {"amendedBy": amended_by_of_hit(amendments, hit)} for hit in hits]
    return Reply(list(map(_brief_json, hits, rows)) if brief else rows, meta)


class SearchViewSet(OperationViewSet):
    """`GET /search`. Admin, MCP and the command line call the same `search`."""

    operations = {"GET": search}
    # Not `list`, whose reply drf-spectacular would describe as a bare array.
    action_names = {"GET": "find"}

    def find(self, request: Request) -> HttpResponse:
        return success_response(search(request.user, request.query_params))
