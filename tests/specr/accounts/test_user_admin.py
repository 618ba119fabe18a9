import pytest
from django.contrib.auth.models import Group, Permission, User

from specr.accounts.roles import role_of
from tests.search.admin.pages import Shown, staff
from tests.support.forms import save

pytestmark = pytest.mark.django_db
USERS = "/admin/auth/user/"
PASSWORD = dict.fromkeys(("password1", "password2"), "a long enough pass phrase")

REMOVALS = {
    "role": lambda client, pk: save(client, f"{USERS}{pk}/change/", role="editor"),
    "custom role": lambda client, pk: save(client, f"{USERS}{pk}/change/", role="custom"),
    "deactivation": lambda client, pk: save(client, f"{USERS}{pk}/change/", is_active=[]),
    "no login": lambda client, pk: save(client, f"{USERS}{pk}/change/", is_staff=[]),
    "no password": lambda client, pk: client.post(
        f"{USERS}{pk}/password/", {"usable_password": "false", "unset-password": "1"}
    ),
    "deletion": lambda client, pk: client.post(f"{USERS}{pk}/delete/", {"post": "yes"}),
    "bulk deletion": lambda client, pk: client.post(
        USERS, {"action": "delete_selected", "post": "yes", "_selected_action": pk}
    ),
}


@pytest.mark.parametrize("remove", REMOVALS.values(), ids=REMOVALS)
def test_the_last_administrator_stays(admin_client, admin_user, remove):
    other = User.objects.create_superuser("former", password="password", is_active=False)
    before = User.objects.values().get(pk=admin_user.pk)
    refused = remove(admin_client, admin_user.pk)
    assert (refused.status_code, "no administrator would be left" in refused.text) == (403, True)
    assert User.objects.values().get(pk=admin_user.pk) == before
    assert not admin_user.logentry_set.exists()
    User.objects.filter(pk=other.pk).update(is_active=True)
    assert remove(admin_client, admin_user.pk).status_code == 302


@pytest.mark.parametrize(
    ("role", "imports", "manages_users"),
    [("reader", False, False), ("editor", True, False), ("administrator", True, True)],
)
def test_a_role_is_given_and_taken(admin_client, role, imports, manages_users):
    save(admin_client, f"{USERS}add/", username="ana", role=role, **PASSWORD)
    ana = User.objects.get(username="ana")
    assert (role_of(ana), ana.is_staff, ana.check_password(PASSWORD["password1"])) == (role, True, True)
    assert (ana.has_perm("search.import_specs"), ana.has_perm("auth.change_user")) == (imports, manages_users)
    save(admin_client, f"{USERS}{ana.pk}/change/", role="reader")
    assert User.objects.get(username="ana").get_all_permissions() == set()


def test_saving_a_user_keeps_permissions_that_fit_no_role(admin_client):
    user = staff("ben", "import_specs", "change_glossaryentry").user
    assert save(admin_client, f"{USERS}{user.pk}/change/", first_name="Ben").status_code == 302
    assert (role_of(user), user.user_permissions.count()) == ("custom", 2)


def test_a_reader_whose_group_has_permissions_gives_a_warning(admin_client):
    group = Group.objects.create(name="Importers")
    group.permissions.add(Permission.objects.get(codename="import_specs"))
    save(admin_client, f"{USERS}add/", username="ana", role="reader", groups=group.pk, **PASSWORD)
    assert "ana also has the permissions of their groups." in Shown(admin_client, USERS).text


def test_only_those_who_may_change_users_change_a_groups_members(admin_client):
    group, client = Group.objects.create(name="Team"), staff("ben", "change_group")
    ana, path = staff("ana").user, f"/admin/auth/group/{group.pk}/change/"
    save(admin_client, path, members=ana.pk)
    assert save(client, path, members=client.user.pk).status_code == 302
    assert list(group.user_set.all()) == [ana]


def test_users_and_groups_open_for_someone_who_may_only_view_them():
    group = Group.objects.create(name="Team")
    client = staff("ben", "view_user", "view_group", groups=[group])
    assert "Custom" in Shown(client, f"{USERS}{client.user.pk}/change/").text
    assert "ben" in Shown(client, f"/admin/auth/group/{group.pk}/change/").text


def test_the_page_that_deletes_a_user_says_what_goes(admin_client):
    user = staff("ben", groups=[Group.objects.create(name="Team")]).user
    text = Shown(admin_client, f"{USERS}{user.pk}/delete/").text
    assert ("ben, with their tokens and shares." in text, "object (" in text) == (True, False)
