import pytest
from django.contrib.auth.models import Group, User

from search.apps import SearchConfig
from search.models import Library, Project, Share, Spec
from tests.search.admin.pages import Shown, staff
from tests.support.forms import open_form, save

pytestmark = pytest.mark.django_db
TEXT = "PART 1 GENERAL\n  1.1 SUMMARY\n    A. Vault door in [red], to ASTM C150 and Section 09 91 00."


def editor(name, **options):
    return staff(name, *SearchConfig.editor_permissions, **options)


def page_of(obj):
    return f"/admin/{obj._meta.app_label}/{obj._meta.model_name}/{obj.pk}/change/"


def shares():
    return sorted(f"{share} {share.library or share.project}" for share in Share.objects.all())


def rows(client, path):
    return Shown(client, path).texts("//*[contains(@class, 'shares')]//tbody//td[1]")


@pytest.mark.parametrize("holder", ["user", "group"])
@pytest.mark.parametrize("model", [Library, Project])
@pytest.mark.parametrize(
    ("relation", "allowed"),
    [
        ("read", set()),
        ("edit", {"rename", "withdraw"}),
        ("creator", {"rename", "withdraw", "unshare", "delete a section", "delete"}),
    ],
)
def test_what_an_editor_may_do(seed, model, holder, relation, allowed):
    team, other = (Group.objects.create(name=name) for name in ("Team", "Other"))
    client = editor("ana", groups=[team])
    owner = model.objects.create(name="Clinic", created_by=client.user if relation == "creator" else None)
    first, second = (seed(TEXT, number, **{owner.kind: owner}) for number in ("03 30 00", "07 92 00"))
    owner.groups.add(other)
    if relation != "creator":
        owner.shares.create(
            **{holder: client.user if holder == "user" else team}, may_edit=relation == "edit"
        )
    assert "Vault door" in Shown(client, f"/admin/read/{first.uuid}/").text

    save(client, page_of(owner), name="Renamed", share_table=[])
    client.post(f"/admin/withdraw/{first.uuid}/")
    client.post(f"/admin/search/spec/{second.pk}/delete/", {"post": "yes"})
    done = {
        "rename": model.objects.get().name == "Renamed",
        "unshare": not other.shares.exists(),
        "withdraw": Spec.objects.get(pk=first.pk).current is None,
        "delete a section": Spec.objects.count() == 1,
    }
    selection = {"action": "delete_selected", "post": "yes", "_selected_action": owner.pk}
    client.post(f"/admin/search/{owner.kind}/", selection)
    client.post(f"/admin/search/{owner.kind}/{owner.pk}/delete/", {"post": "yes"})
    done["delete"] = not model.objects.exists()
    assert {action for action, happened in done.items() if happened} == allowed


def test_a_new_colleague_gets_a_role_and_shares_in_one_form(admin_client):
    clinic, depot, _ = (Project.objects.create(name=name) for name in ("Clinic", "Depot", "Embassy"))
    ticks = [f"project:{clinic.pk}:read", f"project:{depot.pk}:edit"]
    password = dict.fromkeys(("password1", "password2"), "a long enough pass phrase")
    saved = save(
        admin_client, "/admin/auth/user/add/", username="ana", role="editor", share_table=ticks, **password
    )
    assert saved.url == "/admin/auth/user/"
    assert shares() == ["ana (edit) Depot", "ana (read) Clinic"]
    assert save(admin_client, page_of(User.objects.get(username="ana")), first_name="Ana").status_code == 302
    assert shares() == ["ana (edit) Depot", "ana (read) Clinic"]
    assert "Ana (ana): edit" in Shown(admin_client, "/admin/search/project/").text


def test_an_edit_share_for_a_reader_gives_a_warning(admin_client):
    reader, project = staff("ben").user, Project.objects.create(name="Clinic")
    save(admin_client, page_of(project), share_table=[f"user:{reader.pk}:edit"])
    assert "ben cannot edit until they have the role Editor." in admin_client.get("/admin/").text


def test_an_editor_shares_with_anyone_and_other_staff_with_those_they_know():
    mine, shared, foreign = (Group.objects.create(name=name) for name in ("Mine", "Shared", "Foreign"))
    client = staff("writer", "change_project", groups=[mine])
    staff("teammate", groups=[mine])
    anyone = editor("stranger")
    project = Project.objects.create(name="Clinic", created_by=client.user)
    project.groups.add(shared)
    assert rows(client, page_of(project)) == ["Shared Group", "Mine Group", "teammate Reader"]
    assert save(client, page_of(project), share_table=[f"group:{foreign.pk}:read"]).status_code == 200
    assert shares() == ["Shared (read) Clinic"]
    assert len(rows(anyone, "/admin/search/project/add/")) == 5


def test_who_has_access_is_shown_from_each_side(admin_client):
    team = Group.objects.create(name="Team")
    ana = staff("ana", groups=[team]).user
    Project.objects.create(name="Depot", created_by=ana)
    Project.objects.create(name="Clinic").groups.add(team)
    User.objects.filter(pk=ana.pk).update(is_active=False)
    listed = Shown(admin_client, "/admin/search/project/").text
    assert "Group Team: read" in listed
    assert "ana, deactivated" in listed
    assert "Team ana, deactivated Clinic: read" in Shown(admin_client, "/admin/auth/group/").text
    assert "ana Reader Team Deactivated" in Shown(admin_client, "/admin/auth/user/").text
    assert "Clinic, to read, in the group TeamDepot, as its creator" in Shown(admin_client, page_of(ana)).text


def test_managing_users_shows_no_private_project_and_keeps_their_shares():
    ana = staff("ana", groups=[team := Group.objects.create(name="Team")]).user
    project = Project.objects.create(name="Embassy")
    project.shares.create(user=ana)
    project.groups.add(team)
    client = staff("office", "change_user", "change_group", "delete_group")
    for path in (page_of(ana), page_of(team), "/admin/auth/group/", f"/admin/auth/group/{team.pk}/delete/"):
        assert "Embassy" not in Shown(client, path).text
    assert [save(client, page_of(obj)).status_code for obj in (ana, team)] == [302, 302]
    assert len(shares()) == 2


def test_an_older_tab_cannot_bring_back_a_share_that_was_taken_on_another_page(admin_client):
    ana, project = staff("ana").user, Project.objects.create(name="Clinic")
    project.shares.create(user=ana)
    older_tab = open_form(admin_client, page_of(project))
    save(admin_client, page_of(ana), share_table=[])
    assert "changed after you opened" in admin_client.post(page_of(project), older_tab).text
    assert shares() == []


def test_namesakes_are_told_apart_wherever_they_are_offered(admin_client, rest, seed):
    for name in ("ana", "ben"):
        seed(TEXT, project=Project.objects.create(name="Clinic", created_by=staff(name).user))
    pages = ["", "?q=vault", "sections/", "compare/", "upload/", "imports/", "standards/", "search/spec/"]
    refused = ["sections/?projectId=Clinic", "citation/?id=07 92 00 1.1"]
    for page in [*pages, *refused, "auth/user/add/", "auth/group/add/"]:
        text = Shown(admin_client, f"/admin/{page}", 400 if page in refused else 200).text
        assert "Clinic (created by ana on " in text, page
        assert "Clinic (created by ben on " in text, page
    for page in ("unedited/", "references/", "standards/?q=ASTM"):
        assert "Clinic (created by ben on " in Shown(admin_client, f"/admin/{page}").texts("//main//table")[0]
    assert "Clinic (created by ana on " in rest.call("list_sections", projectId="Clinic").error
