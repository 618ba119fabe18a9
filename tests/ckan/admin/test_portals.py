from django.contrib.auth.models import Permission
from django.urls import reverse
from django.utils import timezone

from ckan.models import Portal
from tests.ckan.catalogue import DATASETS
from tests.support.forms import save

LIST = "/admin/ckan/portal/"
FORM = {"name": "Mine", "url": "Portal.test/api/3", "api_path": "/api/3/action"}


def test_only_a_superuser_registers_edits_or_checks(client, django_user_model):
    user = django_user_model.objects.create(username="staff", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(content_type__app_label="ckan"))
    client.force_login(user)
    portal = Portal.objects.create(name="Theirs", url="theirs.test")
    assert "Theirs" in client.get(LIST).text
    for page in ("add/", f"{portal.pk}/change/", f"{portal.pk}/delete/"):
        assert client.post(LIST + page, FORM | {"post": "yes"}).status_code == 403
    client.post(LIST, {"action": "check_now", "_selected_action": portal.pk})
    portal.refresh_from_db()
    assert (portal.name, portal.checked_at) == ("Theirs", None)


def test_the_form_tidies_the_url_and_refuses_a_script_as_a_link(admin_client):
    refused = admin_client.post(LIST + "add/", FORM | {"dataset_link": "javascript:alert(1)"})
    assert list(refused.context["adminform"].form.errors) == ["dataset_link"]
    admin_client.post(LIST + "add/", FORM)
    assert Portal.objects.get(name="Mine").url == "https://portal.test"
    assert "A portal has this name" in admin_client.post(LIST + "add/", FORM | {"name": "MINE"}).text


def test_check_now_records_the_size_and_the_verdict_or_the_failure(portal, admin_client):
    working, down = Portal.objects.get(name="test"), Portal.objects.create(name="Down", url="down.test")
    page = admin_client.post(
        LIST, {"action": "check_now", "_selected_action": [working.pk, down.pk]}, follow=True
    )
    assert f"test has {len(DATASETS)} datasets. AND, OR and NOT: work." in page.text
    down.refresh_from_db()
    assert "cannot be resolved" in down.check_error
    assert "Work" in admin_client.get(reverse("admin:ckan_portal_change", args=[working.pk])).text


def test_a_new_url_has_not_been_checked(admin_client):
    portal = Portal.objects.create(name="Mine", url="portal.test", checked_at=timezone.now(), datasets=7)
    save(admin_client, f"{LIST}{portal.pk}/change/", country="Italy")
    assert "Answers" in admin_client.get(LIST).text
    save(admin_client, f"{LIST}{portal.pk}/change/", url="other.test")
    assert "Answers" not in admin_client.get(LIST).text
    assert Portal.objects.get(name="Mine").datasets is None
