"""What holds for the admin pages of every model."""

from datetime import UTC, datetime

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.test import Client

from ckan.models import Portal
from search.models import GlossaryEntry, Library, Project
from specr.admin_models import ModelAdmin
from tests.search.admin.pages import Shown
from tests.support.forms import open_form, save

pytestmark = pytest.mark.django_db
LISTS = [
    f"/admin/{path}/"
    for path in ("search/library", "search/project", "search/spec", "auth/user", "auth/group", "ckan/portal")
]


@pytest.mark.parametrize(
    ("model", "values", "change"),
    [
        (Library, {"name": "Masters", "public": True}, {"public": []}),
        (Project, {"name": "Clinic"}, {"description": "East wing"}),
        (User, {"username": "ana"}, {"is_active": []}),
        (User, {"username": "ana", "is_superuser": True}, {"role": "reader"}),
        (Group, {"name": "Team"}, {"name": "Crew"}),
        (GlossaryEntry, {"terms": "gargoyle, scupper"}, {"also_finds": "drain"}),
        (Portal, {"name": "Mine", "url": "portal.test"}, {"may_be_private": []}),
    ],
)
def test_a_stale_form_is_refused_however_often_it_is_sent(admin_client, model, values, change):
    obj = model.objects.create(**values)
    path = f"/admin/{model._meta.app_label}/{model._meta.model_name}/{obj.pk}/change/"
    older_tab = open_form(admin_client, path)
    assert save(admin_client, path, **change).status_code == 302
    saved = model.objects.values().get(pk=obj.pk)
    refused = admin_client.post(path, older_tab)
    assert "changed after you opened the page" in refused.text
    assert f'name="form_version" value="{older_tab.pop("form_version")[0]}"' in refused.text
    assert "changed after you opened the page" in admin_client.post(path, older_tab).text
    assert model.objects.values().get(pk=obj.pk) == saved


def test_every_model_has_these_guards(client):
    client.get("/admin/")
    assert [model for model, pages in admin.site._registry.items() if not isinstance(pages, ModelAdmin)] == []


@pytest.mark.parametrize("path", LISTS)
@pytest.mark.parametrize("key", ["x", "", "\0"])
def test_a_selection_of_the_wrong_type_is_refused(admin_client, path, key):
    form = {"action": "delete_selected", "post": "yes", "_selected_action": key}
    assert admin_client.post(path, form).status_code == 400


def test_times_show_their_zone(admin_client, settings):
    settings.TIME_ZONE = "America/Chicago"
    Project.objects.create(name="Clinic")
    Project.objects.update(created_at=datetime(2026, 7, 1, 15, 30, tzinfo=UTC))
    assert "1 Jul 2026, 10:30 CDT" in Shown(admin_client, "/admin/search/project/").text


def test_a_login_from_a_stale_tab_leads_back_to_the_page():
    path = "/admin/login/?next=/admin/sections/"
    refused = Client(enforce_csrf_checks=True).post(path, {"username": "admin", "password": "password"})
    assert (refused.status_code, "This page has expired" in refused.text) == (403, True)
    assert f'href="{path}"' in refused.text
