import pytest
from django.core.management import CommandError, call_command

from ckan.models import Portal, ProbeVerdict
from tests.ckan.catalogue import DATASETS


def test_a_portal_is_registered_and_described(portal, mcp, capsys):
    call_command("add_portal", "Mine", f"{portal.url}/api/3", "--country=Italy")
    assert capsys.readouterr().out == f"Registered Mine at {portal.url}\nIt has {len(DATASETS)} datasets.\n"
    listed = mcp.call("ckan_find_portals", query="mine", has_datastore=True).data["portals"]
    [found] = [one for one in listed if one["registered"]]
    assert found is listed[0]
    assert (found["url"], found["country"], found["locale"]) == (portal.url, "Italy", "en")
    assert not ProbeVerdict.objects.exists()


def test_a_name_that_exists_gets_the_new_url_even_if_it_is_down(db, capsys):
    call_command("add_portal", "Mine", "one.test", "--no-check")
    call_command("add_portal", "MINE", "two.test")
    assert Portal.objects.get(name__iexact="mine").url == "https://two.test"
    assert "two.test cannot be resolved" in capsys.readouterr().err


def test_a_bad_url_is_refused(db):
    with pytest.raises(CommandError, match="url: A portal's URL must start with http"):
        call_command("add_portal", "Mine", "ftp://one.test")
