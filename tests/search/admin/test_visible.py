"""What a user may not see looks as if it did not exist."""

import re

import pytest
from django.contrib.auth.models import Group
from django.db import connection
from django.test.utils import CaptureQueriesContext

from search.models import Library, Paragraph, Project, Spec
from tests.search.admin.pages import Shown, staff

EVERY_PERMISSION = [
    f"{verb}_{model}"
    for verb in ("view", "add", "change", "delete")
    for model in ("library", "project", "spec")
]
TEXT = "PART 1 GENERAL\n  1.1 SUBMITTALS\n    A. Vault [door] to ASTM C150 and Section 09 99 00."


def delete_selected(client, model, *objects):
    data = {"action": "delete_selected", "post": "yes", "_selected_action": [obj.pk for obj in objects]}
    return client.post(f"/admin/search/{model}/", data)


@pytest.mark.parametrize("permissions", [[], EVERY_PERMISSION], ids=["no permission", "every permission"])
@pytest.mark.parametrize("model", [Library, Project])
def test_pages_are_the_same_with_and_without_a_private_owner(seed, model, permissions):
    kind = model._meta.model_name
    seed(TEXT, library=Library.objects.create(name="Open", public=True))
    secret = model.objects.create(name="Embassy")
    spec = seed(TEXT, "08 34 59", "VAULT DOORS", **{kind: secret})
    paragraph = spec.current.paragraphs.get(position=3).uuid
    client = staff("outsider", *permissions)
    pages = [
        "sections/?",
        "standards/?",
        "references/?",
        "registers/?",
        "unedited/?",
        "?q=vault&",
        "search/spec/?",
    ]
    paths = [
        *(f"{page}{scope}" for page in pages for scope in ("", f"{kind}Id={secret.pk}", f"{kind}Id=Embassy")),
        *("", f"search/{kind}/", f"search/{kind}/?q=Embassy", "search/spec/?_facets=True"),
        *(f"read/{spec.uuid}/?q=vault", f"citation/?id={paragraph}", "citation/?id=08 34 59 1.1"),
        f"?q=vault&copiesOf={paragraph}",
        f"search/spec/?{kind}__id__exact={secret.pk}",
        f"autocomplete/?app_label=search&model_name=spec&field_name={kind}",
        *(f"search/{kind}/{secret.pk}/{view}/" for view in ("change", "history", "delete")),
        *(f"search/spec/{spec.pk}/{view}/" for view in ("change", "history", "delete")),
    ]

    def answers():
        responses = {path: client.get(f"/admin/{path}", follow=True) for path in paths}
        return {
            path: (response.status_code, re.sub(r'value="\w{64}"', "", response.content.decode()))
            for path, response in responses.items()
        }

    beside_the_secret = answers()
    secret.delete()
    assert beside_the_secret == answers()
    assert "07 92 00 1.1.A" in beside_the_secret["?q=vault&"][1]


def test_a_share_lets_staff_read_with_no_permission(seed):
    team = Group.objects.create(name="Team")
    spec = seed(TEXT, project="Clinic")
    spec.project.groups.add(team)
    client = staff("member", groups=[team])
    assert (
        "Vault [door]" in Shown(client, "/admin/search/project/").follow("1 section").follow("07 92 00").text
    )
    assert "Vault [door]" in Shown(client, f"/admin/search/spec/{spec.pk}/change/").text
    assert (
        client.post(f"/admin/search/project/{spec.project_id}/change/", {"name": "Mine"}).status_code == 403
    )
    assert client.post(f"/admin/search/spec/{spec.pk}/delete/", {"post": "yes"}).status_code == 403
    delete_selected(client, "project", spec.project)
    assert Project.objects.get().name == "Clinic"


def test_a_public_library_is_only_for_reading(seed):
    library = Library.objects.create(name="Open", public=True)
    library.groups.add(Group.objects.create(name="Client Acme"))
    spec = seed(TEXT, library=library)
    client = staff("outsider", *EVERY_PERMISSION)
    assert "Acme" not in Shown(client, f"/admin/search/library/{library.pk}/change/").text
    refusals = [
        client.get(f"/admin/search/library/{library.pk}/history/"),
        client.post(f"/admin/search/library/{library.pk}/change/", {"name": "Mine"}),
        client.post(f"/admin/search/library/{library.pk}/delete/", {"post": "yes"}),
        client.post(f"/admin/search/spec/{spec.pk}/delete/", {"post": "yes"}),
        delete_selected(client, "library", library),
        delete_selected(client, "spec", spec),
    ]
    assert [response.status_code for response in refusals] == [403] * 6
    assert Spec.objects.get().library.name == "Open"


def test_nobody_edits_or_adds_a_spec(admin_client, seed):
    spec = seed(TEXT)
    admin_client.post(f"/admin/search/spec/{spec.pk}/change/", {"title": "EDITED", "section": "1"})
    assert Spec.objects.get().title == "JOINT SEALANTS"
    assert admin_client.get("/admin/search/spec/add/").status_code == 403


def test_deleting_counts_paragraphs_and_never_loads_them(seed):
    client = staff("owner", "delete_project")
    project = Project.objects.create(name="Clinic", created_by=client.user)
    for section in ("07 92 00", "08 11 13"):
        seed("\n".join(f"Line {number}." for number in range(300)), section, project=project)
    kept = seed(TEXT)
    path = f"/admin/search/project/{project.pk}/delete/"
    page = Shown(client, path)
    assert "Sections: 2 Revisions: 2 Paragraphs: 602" in page.text
    assert "Line" not in page.text
    with CaptureQueriesContext(connection) as captured:
        assert client.post(path, {"post": "yes"}).status_code == 302
    statements = [
        query["sql"].split(" FROM")[0] for query in captured if '"search_paragraph"' in query["sql"]
    ]
    assert statements == ['SELECT COUNT(*) AS "__count"', "DELETE"]
    assert set(Paragraph.objects.values_list("revision", flat=True)) == {kept.current_id}


def test_chosen_specs_are_deleted_together(admin_client, seed):
    first, second, kept = (seed(TEXT, section) for section in ("03 30 00", "04 20 00", "05 12 00"))
    delete_selected(admin_client, "spec", first, second)
    assert list(Spec.objects.all()) == [kept]
