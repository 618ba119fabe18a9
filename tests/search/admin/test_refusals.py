"""A page explains a refusal without ids, parameters or tools, which its user has not typed."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import html

from search.importing.local import import_paths
from search.models import Project

GONE = "0b8e7f0c-52c5-4f0a-9d0e-3a7c1d2e4f56"
FOR_PROGRAMS = re.compile(
    r"[0-9a-f]{8}-[0-9a-f]{4}|\b[a-z]+(?:[A-Z]|_)[a-z]+\b|\b(?:q|set|section|division|date|from): |\bids?\b"
)
TEXT = "PART 1 GENERAL\n  1.1 SUMMARY\n    A. Vault door.\n    A. Vault frame."
SCOPED = [
    "?q=vault&",
    "sections/?",
    "standards/?",
    "references/?",
    "registers/?",
    "unedited/?",
    "amendments/?",
]


def words(response):
    main = html.fromstring(response.text).find(".//main")
    return " ".join(" ".join(main.xpath(".//text()[not(ancestor::script or ../@aria-hidden)]")).split())


def test_old_links_and_wrong_entries(admin_client, seed):
    spec = seed(TEXT, project="Clinic")
    seed(TEXT, project="Depot")
    clinic = spec.project_id
    wrong = [f"projectId={GONE}", f"libraryId={GONE}", f"set={GONE}", "section=doors", "division=x"]
    paths = [
        *(page + argument for page in SCOPED for argument in wrong),
        *(f"{page}/{GONE}/" for page in ("read", "source", "withdraw", "imports")),
        *(f"search/project/{GONE}/{view}/" for view in ("change", "history", "delete")),
        *(f"citation/?id={given}" for given in (GONE, "doors", "07 92 00 1.1", "09 91 00 1.1")),
        *(f"{page}/?importId={GONE}" for page in ("compare", "changes")),
        f"citation/?id=07 92 00 1.1.A&projectId={clinic}",
        f"?q=vault&copiesOf={GONE}",
        f"?q={'Vault+' * 500}",
        f"imports/?projectId={GONE}",
        f"read/{spec.uuid}/?set={GONE}",
        f"compare/?from={GONE}&to={clinic}",
        f"compare/?from={clinic}&to={clinic}&toSection=07 92 00",
        f"compare/?from={clinic}&fromSet={GONE}",
    ]
    responses = {path: admin_client.get(f"/admin/{path}", follow=True) for path in paths}
    for date in ("soon", "2026-01-01"):
        form = {"destination": f"projectId:{GONE}", "date": date, "files": SimpleUploadedFile("a.txt", b"x")}
        responses[date] = admin_client.post("/admin/upload/", form)
    found = {path: FOR_PROGRAMS.findall(words(response)) for path, response in responses.items()}
    assert {path[:80]: terms for path, terms in found.items() if terms} == {}
    assert {response.status_code for response in responses.values()} == {200, 400, 404}


def test_a_withheld_source_file_is_explained_on_a_page(admin_client, tmp_path):
    section = "SECTION {} - WORK\nPART 1 GENERAL\n1.1 SUMMARY\nA. Vault door.\nEND OF SECTION\n"
    (manual := tmp_path / "manual.txt").write_text(section.format("03 30 00") + section.format("07 92 00"))
    import_paths(project := Project.objects.create(name="Clinic"), [manual])
    kept, deleted = project.specs.all()
    assert admin_client.get(f"/admin/source/{kept.uuid}/").getvalue() == manual.read_bytes()
    deleted.delete()
    refused = admin_client.get(f"/admin/source/{kept.uuid}/")
    assert (refused.status_code, "so it is not given out" in words(refused)) == (403, True)
