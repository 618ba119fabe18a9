import pytest

from search.models import Library, Project
from tests.search.admin.pages import Shown, staff
from tests.support.forms import save

pytestmark = pytest.mark.django_db


def test_a_new_library_belongs_to_its_creator_and_is_private():
    client = staff("writer", "add_library")
    client.post("/admin/search/library/add/", {"name": "Masters", "public": "on"})
    library = Library.objects.get()
    assert (library.created_by, library.public) == (client.user, False)
    assert "Masters" in Shown(client, "/admin/").text
    assert "Masters" not in Shown(staff("other"), "/admin/").text


def test_only_a_superuser_changes_what_is_public(admin_client):
    client = staff("writer", "change_library")
    library = Library.objects.create(name="Masters", created_by=client.user)
    path = f"/admin/search/library/{library.pk}/change/"
    save(admin_client, path, public="on")
    save(client, path, name="Office masters", public=[])
    assert Library.objects.values_list("name", "public", "created_by").get() == (
        "Office masters",
        True,
        client.user.pk,
    )


def test_a_name_is_refused_only_if_the_user_sees_it():
    Project.objects.create(name="Embassy")
    client = staff("writer", "add_project")
    assert client.post("/admin/search/project/add/", {"name": "Embassy"}).status_code == 302
    again = client.post("/admin/search/project/add/", {"name": "EMBASSY"})
    assert "Another project has this name." in again.content.decode()
    assert Project.objects.count() == 2


def test_one_of_two_namesakes_can_still_be_edited(admin_client):
    project, _ = (Project.objects.create(name="Embassy") for _ in range(2))
    save(admin_client, f"/admin/search/project/{project.pk}/change/", description="Oslo")
    assert Project.objects.get(pk=project.pk).description == "Oslo"
