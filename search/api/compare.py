"""Comparing two libraries, projects, sets or sections."""

from dataclasses import KW_ONLY, dataclass
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from search.api.import_reports import find_job
from search.api.paging import BUDGET, Window, WindowInput, WindowMetaSerializer
from search.api.rows import Row
from search.documents.compare import (
    Pair,
    ParagraphChange,
    SectionSummary,
    Side,
    Status,
    pair_sections,
    paragraph_changes,
    summarise,
)
from search.documents.heads import section_heads
from search.domain.differences import ChangeKind
from search.domain.section_numbers import canonical_section
from search.models import Revision
from search.scope import find_library_or_project, select_revisions
from specr.accounts.caller import Caller
from specr.api.operations import Reply, Tool, operation
from specr.database import read_snapshot
from specr.errors import InvalidInput, NotFound

_KINDS = [kind.value for kind in ChangeKind]


def _name(source: str, help_text: str) -> serializers.CharField:
    return serializers.CharField(source=source, required=False, max_length=200, help_text=help_text)


class CompareCriteria(serializers.Serializer):
    to = _name("new_owner", "The later library or project. By default the same as from.")
    fromSet = _name("old_set", "The earlier set. By default the current text.")
    toSet = _name("new_set", "The later set. By default the current text.")
    section = _name("old_section", "Gives this section's paragraphs instead of the summary.")
    toSection = _name("new_section", "The section to compare it with, if that has another number.")
    importId = serializers.UUIDField(
        source="job_id", required=False, help_text="What one import changed, instead of from and to."
    )
    change = serializers.ChoiceField(_KINDS, required=False, help_text="Only changes of this kind.")
    values = serializers.BooleanField(default=False, help_text="Only changed quantities and designations.")
    hidden = serializers.BooleanField(default=True, help_text="False leaves out notes and hidden text.")

    def get_fields(self) -> dict[str, serializers.Field]:
        return {"from": _name("old_owner", "A library or project, by id or name.")} | super().get_fields()


class CompareInput(WindowInput, CompareCriteria):
    pass


class ComparedParagraphSerializer(serializers.Serializer):
    paragraphId = serializers.UUIDField()
    label = serializers.CharField()  # type: ignore[assignment]
    text = serializers.CharField()


class ValueChangeSerializer(serializers.Serializer):
    before = serializers.CharField(allow_null=True)
    after = serializers.CharField(allow_null=True)


class ComparisonRowSerializer(serializers.Serializer):
    """A section of the summary or, with `section`, a paragraph."""

    section = serializers.CharField(required=False)
    title = serializers.CharField(required=False)
    status = serializers.ChoiceField([status.value for status in Status], required=False)
    added = serializers.IntegerField(required=False)
    removed = serializers.IntegerField(required=False)
    changed = serializers.IntegerField(required=False)
    moved = serializers.IntegerField(required=False)
    changedValues = serializers.IntegerField(required=False)

    change = serializers.ChoiceField(_KINDS, required=False)
    before = ComparedParagraphSerializer(required=False, allow_null=True)
    after = ComparedParagraphSerializer(required=False, allow_null=True)
    values = ValueChangeSerializer(many=True, required=False)
    hidden = serializers.BooleanField(required=False, help_text="A note or hidden text.")


@dataclass(frozen=True)
class Comparison:
    caller: Caller
    _: KW_ONLY
    old_owner: str = ""
    new_owner: str = ""
    old_set: str = ""
    new_set: str = ""
    old_section: str = ""
    new_section: str = ""
    job_id: UUID | None = None
    change: str = ""
    values: bool = False
    hidden: bool = True

    def pairs(self) -> list[Pair]:
        if self.new_section and not self.old_section:
            raise InvalidInput("Give section too.", "toSection", plain="Give a section under Before too.")
        pairs = self._of_import(self.job_id) if self.job_id else self._of_owners()
        if not self.old_section:
            return pairs
        old = _section(pairs, self.old_section)
        if not self.new_section:
            return [old]
        new = _section(pairs, self.new_section)
        if not (old.before and new.after):
            raise NotFound(f"Section {(new if old.before else old).head.number} is only on the other side.")
        return [Pair(old.before, new.after)]

    def summary(self) -> list[SectionSummary]:
        return [
            one
            for one in summarise(self.pairs(), hidden=self.hidden)
            if (one.changed_values or not self.values) and (one.counts[self.change] or not self.change)
        ]

    def changes(self, pair: Pair) -> list[ParagraphChange]:
        return [
            one
            for one in paragraph_changes(pair, hidden=self.hidden)
            if (one.values or not self.values) and self.change in ("", one.change)
        ]

    def _of_owners(self) -> list[Pair]:
        if not (self.old_owner or self.new_owner):
            raise InvalidInput("Give a library or project.", "from")
        return pair_sections(
            self._side(self.old_owner or self.new_owner, self.old_set, "from"),
            self._side(self.new_owner or self.old_owner, self.new_set, "to"),
        )

    def _side(self, name: str, set_name: str, field: str) -> QuerySet[Revision]:
        owner = find_library_or_project(self.caller, name, field)
        scope: dict[str, Any] = {owner.kind: str(owner.pk), "set": set_name}
        try:
            return select_revisions(self.caller, **scope)
        except InvalidInput as error:
            error.field = f"{field}Set"
            raise

    def _of_import(self, job_id: UUID) -> list[Pair]:
        if self.old_owner or self.new_owner or self.old_set or self.new_set:
            plain = "Compare either an import, or two libraries or projects."
            raise InvalidInput("Give either importId, or from and to.", "importId", plain=plain)
        job = find_job(self.caller, job_id)
        keys = list(job.sections.values_list("before", "after"))
        if keys and not job.entries.exists():
            raise InvalidInput(
                "This import has no stored revisions to compare. List its changes instead.",
                "importId",
            )
        heads = section_heads(Revision.objects.filter(pk__in=[key for pair in keys for key in pair if key]))
        pairs = [Pair(heads.get(before), heads.get(after)) for before, after in keys if before or after]
        return sorted(pairs, key=lambda pair: pair.head.number)


def _section(pairs: list[Pair], spelling: str) -> Pair:
    number = canonical_section(spelling) or spelling
    if pair := next((pair for pair in pairs if pair.head.number == number), None):
        return pair
    raise NotFound(f"Neither side has a section {number}.")


def _summary_json(summary: SectionSummary) -> Row:
    head = summary.pair.head
    counts = {kind: summary.counts[kind] for kind in _KINDS} | {"changedValues": summary.changed_values}
    return {"section": head.number, "title": head.title, "status": summary.status.value, **counts}


def _side_json(side: Side | None) -> Row | None:
    return {"paragraphId": side.paragraph_id, "label": side.label, "text": side.text} if side else None


def _change_json(change: ParagraphChange) -> Row:
    return {
        "change": change.change.value,
        "before": _side_json(change.before),
        "after": _side_json(change.after),
        "values": [value._asdict() for value in change.values],
        "hidden": change.hidden,
    }


@operation(
    path="compare",
    input=CompareInput,
    output=ComparisonRowSerializer(many=True),
    meta=WindowMetaSerializer(),
    tool=Tool("compare_specs", defaults=BUDGET),
    public=True,
)
@read_snapshot()
def compare(*, caller: Caller, window: Window, **criteria: Any) -> Reply:
    """Compare two libraries, projects or sets: a summary by section, or with `section` its paragraphs.

    Numbering, case, spacing and punctuation do not count. Changed quantities and designations come first
    in the summary, and are listed in each paragraph's `values`.
    """
    comparison = Comparison(caller, **criteria)
    if comparison.old_section:
        changes = comparison.changes(*comparison.pairs())
        rows = window.fill(map(_change_json, changes[window.rows(len(changes))]))
        return Reply(rows, window.meta(len(changes), len(rows), "changes", "narrow it with values or change"))
    summary = comparison.summary()
    rows = window.fill(map(_summary_json, summary[window.rows(len(summary))]))
    return Reply(rows, window.meta(len(summary), len(rows), "sections"))
