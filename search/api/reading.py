"""Reading a spec or a paragraph."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from rest_framework import serializers

from search.api.amended_by import amended_by_field
from search.api.links import paragraph_url, spec_url
from search.api.nodes import NodeBuilder
from search.api.owners import AsOfInput, OwnerSerializer, owner_json, revision_field
from search.api.paging import BUDGET, BudgetInput, Window, WindowMetaSerializer
from search.documents.amendments import Amendments
from search.documents.heads import SectionHead
from search.documents.history import Overwritten, find_overwritten, find_superseded
from search.documents.lookup import find_label, find_paragraph, find_spec
from search.documents.markdown import Markdown
from search.documents.reading import paragraphs_around, read_requirement, with_ancestors
from search.domain.tree import NodeType
from search.models import Spec
from search.scope import as_uuid, select_history, select_revisions
from specr.accounts.caller import Caller
from specr.api.operations import Reply, Tool, ToolResult, operation, present_json
from specr.database import read_snapshot
from specr.encoding import to_json
from specr.errors import NotFound


class LinkSerializer(serializers.Serializer):
    start = serializers.IntegerField(help_text="In the text, in code points.")
    end = serializers.IntegerField()
    section = serializers.CharField()
    specId = serializers.UUIDField(allow_null=True, help_text="Null if the library or project lacks it.")


class BriefNodeSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    type = serializers.ChoiceField([kind.value for kind in NodeType])
    label = serializers.CharField(help_text="As cited.")  # type: ignore[assignment]
    text = serializers.CharField()
    amendedBy = amended_by_field(required=False)


class NodeSerializer(BriefNodeSerializer):
    marker = serializers.CharField(required=False, help_text="As printed beside the text.")
    heading = serializers.BooleanField(required=False)
    hidden = serializers.BooleanField(required=False)
    reference = serializers.BooleanField(required=False, help_text="An entry of the list of standards.")
    page = serializers.IntegerField(required=False)
    recognized = serializers.BooleanField(required=False, help_text="Read from a scan; may have errors.")
    cells = serializers.ListField(child=serializers.CharField(), required=False, help_text="A table's row.")
    links = LinkSerializer(many=True, required=False, help_text="References to sections.")

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {"children": NodeSerializer(many=True)}


class SpecInput(BudgetInput, AsOfInput):
    id = serializers.CharField(source="name", max_length=200, help_text="Its id, or a section number.")
    revision = revision_field()
    outline = serializers.BooleanField(default=False, help_text="Headings alone.")
    article = serializers.CharField(
        required=False, max_length=200, help_text="Only this one: a label such as 2.1, or its heading."
    )
    hidden = serializers.BooleanField(default=True, help_text="False leaves out notes and hidden text.")
    format = serializers.ChoiceField(
        ["json", "markdown"], source="form", default="json", help_text="Markdown is about half the size."
    )


class SpecSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    section = serializers.CharField()
    title = serializers.CharField()
    owner = OwnerSerializer()
    url = serializers.CharField()
    current = serializers.BooleanField(help_text="False: a later set changed or withdrew the section.")
    amendedBy = amended_by_field(required=False)
    parts = NodeSerializer(many=True, required=False, help_text="Unless the format is markdown.")
    markdown = serializers.CharField(required=False)


class ParagraphInput(BudgetInput, AsOfInput):
    id = serializers.CharField(
        source="name", max_length=300, help_text="Its id, or a citation such as 07 92 00 2.1.1."
    )


class SupersededSerializer(serializers.Serializer):
    set = serializers.CharField(allow_null=True, help_text="Null if it is undone, held or misread.")
    by = serializers.UUIDField(allow_null=True, help_text="The paragraph that took its place, if one did.")


class ParagraphSerializer(serializers.Serializer):
    superseded = SupersededSerializer(required=False, help_text="Only if it is no longer current.")
    node = NodeSerializer(help_text="With all below it.")
    ancestors = NodeSerializer(many=True, help_text="From the PART down, without their children.")
    leadIn = NodeSerializer(allow_null=True, help_text="The sentence that it completes.")
    introduces = NodeSerializer(many=True, help_text="The whole list or table that it leads into.")
    previous = BriefNodeSerializer(allow_null=True)
    next = BriefNodeSerializer(allow_null=True)
    citation = serializers.CharField()
    specId = serializers.UUIDField()
    section = serializers.CharField()
    title = serializers.CharField()
    owner = OwnerSerializer()
    url = serializers.CharField()


def _present_spec(reply: Reply, options: Mapping[str, Any]) -> ToolResult:
    if "markdown" not in reply.data:
        return present_json(reply, options)
    texts = [reply.data["markdown"], to_json(reply.meta).decode()]
    return ToolResult(texts, {"data": reply.data, "meta": reply.meta})


def _overwritten_json(old: Overwritten) -> dict[str, Any]:
    """Only its label and text are known."""
    spec, node = old.spec, {"id": old.id, "type": "continuation", "label": old.label, "text": old.text}
    return {
        "node": node | {"children": []},
        **dict.fromkeys(["ancestors", "introduces"], ()),
        **dict.fromkeys(["leadIn", "previous", "next"]),
        "citation": f"{spec.section} {old.label}".strip(),
        "specId": spec.uuid,
        "section": spec.section,
        "title": spec.title,
        "owner": owner_json(spec.owner.ref),
        "url": spec_url(spec.uuid),
        "superseded": old.superseded._asdict(),
    }


def _about(head: SectionHead) -> dict[str, Any]:
    return {"section": head.number, "title": head.title, "owner": owner_json(head.owner)}


@operation(
    path="specs/{id}",
    input=SpecInput,
    output=SpecSerializer(),
    meta=WindowMetaSerializer(),
    tool=Tool("get_spec", renames={"id": "specId"}, defaults=BUDGET, present=_present_spec),
    public=True,
)
@read_snapshot()
def get_spec(
    *, caller: Caller, name: str, outline: bool, hidden: bool, form: str, window: Window, **scope: Any
) -> Reply:
    """Read a section: whole, as an outline, or one article. For a long one, start with the outline."""
    article = scope.pop("article", "")
    revisions = select_revisions(caller, **scope)
    head = find_spec(revisions, name)
    is_current = not scope.keys() & {"set", "revision"} or Spec.objects.filter(current=head.pk).exists()
    start = find_label(head, article, "article") if article else 0
    nodes = NodeBuilder(head, Amendments(caller, scope.get("set", "")), revisions if "set" in scope else None)
    rows = [row for row in paragraphs_around(head, start, headings_only=outline) if hidden or not row.hidden]
    body = [row for row in rows if row.position >= max(start, 1)]
    amended, markdown = nodes.section_amendments(rows[0]), Markdown(head, rows, nodes.amended)
    page = window.fill(body[window.offset :], markdown.size if form == "markdown" else nodes.size)
    shown = with_ancestors(page, rows)
    content = {"markdown": markdown.text(shown)} if form == "markdown" else {"parts": nodes.tree(shown)}
    url = spec_url(head.id, revision=None if is_current else head.pk)
    return Reply(
        {"id": head.id, **_about(head), "url": url, "current": is_current, **amended, **content},
        window.meta(len(body), len(page), "paragraphs", "ask for outline=true and then for one article"),
    )


@operation(
    path="paragraphs/{id}",
    input=ParagraphInput,
    output=ParagraphSerializer(),
    meta=WindowMetaSerializer(),
    tool=Tool("get_paragraph", renames={"id": "paragraphId"}, defaults=BUDGET),
    public=True,
)
@read_snapshot()
def get_paragraph(*, caller: Caller, name: str, window: Window, set: str = "", **owner: Any) -> Reply:
    """Read a whole requirement: a paragraph with its headings, lead-in, children and neighbours.

    The id of a paragraph that is no longer current gives its text, with `superseded`.
    """
    revisions, superseded = select_revisions(caller, set=set, **owner), None
    try:
        head, position = find_paragraph(revisions, name)
    except NotFound:
        if set or not (paragraph_id := as_uuid(name)):
            raise
        specs = select_history(caller, **owner)
        if not (earlier := find_superseded(specs, paragraph_id)):
            if overwritten := find_overwritten(specs, paragraph_id):
                return Reply(_overwritten_json(overwritten), window.meta(0, 0, "paragraphs below it"))
            raise
        head, position, superseded = earlier
    found = read_requirement(head, position)
    nodes = NodeBuilder(head, Amendments(caller, set), revisions if set else None)
    if set and (earlier := find_superseded(select_history(caller, **owner), UUID(found.paragraph.id))):
        superseded = earlier[2]
    page = window.fill(found.below[window.offset :], nodes.size)
    node, *introduces = nodes.tree([found.paragraph, *with_ancestors(page, found.below)])
    data = {
        "node": node,
        "ancestors": list(map(nodes.node, found.ancestors)),
        "leadIn": found.lead_in and nodes.node(found.lead_in),
        "introduces": introduces,
        "previous": found.previous and nodes.brief(found.previous),
        "next": found.next and nodes.brief(found.next),
        "citation": f"{head.number} {found.paragraph.label}".strip(),
        "specId": head.id,
        **_about(head),
        "url": paragraph_url(head.id, node["id"], revision=head.pk if superseded else None),
        **({"superseded": superseded._asdict()} if superseded else {}),
    }
    return Reply(data, window.meta(len(found.below), len(page), "paragraphs below it"))
