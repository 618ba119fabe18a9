"""Each test stores what release 0.1.0 made of a file, with that file as its source."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from search.importing.local import import_paths
from search.importing.reader_process import ReaderProcess
from search.models import Library, Paragraph, Revision, Spec
from tests.search.importing.files import write
from tests.search.readers.test_misread_files import FOLDER

OPENING = "\n\nPART 1 - GENERAL\n1.1 SUMMARY\n"
POLES = "SECTION 10 75 00 - FLAGPOLES" + OPENING
SIGNS = "SECTION 10 14 00 - SIGNS" + OPENING + "A. Letter each door.\nEND OF SECTION\n"


@pytest.fixture
def misread(db, tmp_path, monkeypatch):
    library = Library.objects.create(name="Masters")
    submit = ReaderProcess.submit

    def load(name, read_as, content=None):
        with monkeypatch.context() as patch:
            patch.setattr(
                ReaderProcess, "submit", lambda reader, *_: submit(reader, "a.txt", read_as.encode())
            )
            files = {name.rpartition("/")[2]: content or (FOLDER / name).read_bytes()}
            import_paths(library, [write(tmp_path / str(Revision.objects.count()), files)])

    return load


def run(*options):
    call_command("reindex", "--reread", *options, stdout=(output := StringIO()))
    return output.getvalue().splitlines()


def paragraphs():
    return {row.uuid: (row.label, row.text) for row in Paragraph.objects.order_by("revision", "position")}


def test_a_misread_number_is_corrected_under_the_same_uuid(misread, api):
    misread(
        "soft-hyphen/poles.txt",
        POLES + "A. Use 11/2 inch bolts.\nB. Set the base 4 6 inches above grade.\nC. Use a nonshrink grout.",
    )
    before = paragraphs()
    report = [
        "10 75 00 in the library Masters, from poles.txt: 2 changed",
        "  - 1.1.A Use 11/2 inch bolts.",
        "  + 1.1.A Use 1-1/2 inch bolts.",
        "  - 1.1.B Set the base 4 6 inches above grade.",
        "  + 1.1.B Set the base 4 - 6 inches above grade.",
    ]
    assert run("--dry-run") == [
        *report,
        "Read 1 revision again: 1 section would be corrected; nothing was changed.",
    ]
    assert paragraphs() == before
    assert api.call("search_library", q="1-1/2 inch bolts", match="all").data == []

    assert run()[:6] == [*report, "Read 1 revision again: 1 section corrected."]
    assert list(paragraphs()) == list(before)
    assert [hit["text"] for hit in api.call("search_library", q="1-1/2 inch bolts", match="all").data] == [
        "Use 1-1/2 inch bolts."
    ]
    assert Revision.objects.count() == 1
    assert run()[0] == "Read 1 revision again: 0 sections corrected."


def test_every_old_uuid_still_resolves(misread, api):
    header = "\n\nMARCH 3, 2020 TIDEWATER HEALTH DISTRICT\n\n"
    misread(
        "unpaged-header/poles.md", POLES + f"A. Footings:\n1. Dig to firm ground.{header}2. Cure for a week."
    )
    before = paragraphs()
    run()
    [dropped] = before.keys() - paragraphs().keys()
    for uuid, (_, text) in list(before.items())[1:]:
        found = api.call("get_paragraph", id=str(uuid)).data
        assert found["node"]["text"] == text
        assert found.get("superseded") == ({"set": None, "by": None} if uuid == dropped else None)
    Spec.objects.all().delete()
    assert run()[0] == "Read 0 revisions again: 0 sections corrected."


def test_a_misread_section_number_is_corrected(misread):
    read_as = f"SECTION 10 75 16 - 13 - GROUND-SET FLAGPOLES{OPENING}A. Provide ground-set flagpoles."
    misread("spaced-suffix/107516.13.docx", read_as)
    uuid = Spec.objects.get().uuid
    assert "10 75 16 in the library Masters would become 10 75 16.13." in run("--dry-run")
    assert "10 75 16 in the library Masters is now 10 75 16.13." in run()
    assert Spec.objects.values_list("uuid", "section", "title").get() == (
        uuid,
        "10 75 16.13",
        "GROUND-SET FLAGPOLES",
    )


def test_a_number_that_is_taken_is_reported(misread, capsys):
    wording = f" - GROUND-SET FLAGPOLES{OPENING}A. Provide ground-set flagpoles."
    for number in ("10 75 16", "10 75 16.13"):
        misread("spaced-suffix/107516.13.docx", f"SECTION {number}{wording}")
    with pytest.raises(CommandError, match="1 section could not be corrected"):
        run()
    assert "It now reads as section 10 75 16.13, which already exists." in capsys.readouterr().err


def test_a_deleted_section_does_not_come_back(misread):
    misread(
        "manual.txt", SIGNS + POLES + "A. Use 11/2 inch.", (SIGNS + POLES + "A. Use 1\xad1/2 inch.").encode()
    )
    Spec.objects.get(section="10 14 00").delete()
    run()
    assert [spec.section for spec in Spec.objects.all()] == ["10 75 00"]
    assert list(paragraphs().values())[-1] == ("1.1.A", "Use 1-1/2 inch.")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ((POLES + "A. Go. " + "Letter each door. " * 50).encode(), "too differently"),
        ((POLES + "A. 40°F ").encode() + b"\x96", "mixes encodings"),
    ],
    ids=["merged", "unreadable"],
)
def test_what_cannot_be_corrected_stays_as_it_is(misread, capsys, content, cause):
    misread("poles.txt", POLES + "A. Go.", content)
    before = paragraphs()
    with pytest.raises(CommandError):
        run()
    assert cause in capsys.readouterr().err
    assert paragraphs() == before


def test_a_dry_run_alone_is_refused(db):
    with pytest.raises(CommandError, match="needs --reread"):
        call_command("reindex", "--dry-run")
