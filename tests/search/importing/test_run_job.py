"""Whole imports, through the command."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from search.api.import_reports import job_summaries
from search.importing import reader_process, revisions, sections
from search.importing.inputs import local_inputs
from search.importing.jobs import INTERRUPTED, Options, close_abandoned, create_job
from search.importing.ledger import open_set
from search.importing.local import import_paths
from search.importing.run_job import run_job
from search.models import ImportedSection, ImportJob, Library, Paragraph, SourceChunk, SourceFile, Spec
from tests.search.importing.files import run, sec, write, zipped

pytestmark = pytest.mark.django_db

# The real child, with a reader that misbehaves as the file's name says.
MISBEHAVING_READER = """
import ctypes, time
from search.importing import reader_child
real = reader_child.read_document
faults = {
    "segfault": lambda: ctypes.string_at(0),
    "hang": lambda: time.sleep(60),
    "memory": lambda: bytes(range(256)) * 4_000_000,
    "bug": lambda: [][0],
}
def read(name, *arguments):
    print("noise from a library")
    faults.get(name.rpartition("/")[2].removesuffix(".sec"), str)()
    return real(name, *arguments)
reader_child.read_document, reader_child.READ_SECONDS, reader_child.READ_MEMORY_MB = read, 3, 500
reader_child.main()
"""


def numbers():
    return list(Spec.objects.values_list("section", flat=True))


def test_a_folder_with_a_zip_is_imported_and_summed_up(tmp_path):
    files = {"a.sec": sec("01 00 00"), "more.zip": zipped({"b.SEC": sec("02 00 00")}), "plan.dwg": b"x"}
    assert run(write(tmp_path / "specs", files), "--set", "Bid Set", "--date", "2020-03-01") == (
        "specs/plan.dwg: Skipped. SpecR does not read .dwg files.\n"
        "Set: Bid Set, dated 2020-03-01.\n"
        f"To undo this import: specr undo {ImportJob.objects.get().pk}\n"
        "Imported 2 sections (2 new) with 6 paragraphs into the library Masters.\n",
        True,
    )


def test_a_bad_file_is_named_and_the_rest_go_on(tmp_path):
    files = {"a.sec": sec("01 00 00")[:-20], "b.doc": b"x", "c.sec": sec("03 00 00")}
    output, succeeded = run(write(tmp_path / "specs", files))
    assert (succeeded, numbers(), SourceFile.objects.count()) == (False, ["03 00 00"], 1)
    assert "specs/a.sec: The file is cut off" in output
    assert "specs/b.doc: This is not a Word file" in output
    assert output.endswith("2 of 3 files failed.")


def test_nothing_to_import_is_a_failure(tmp_path):
    assert run(tmp_path / "gone") == (f"There is no such file or folder: {tmp_path}/gone", False)
    assert not Library.objects.exists()
    assert run(tmp_path)[0].endswith("None of these files has a section that SpecR can read.")


def test_a_copy_of_a_file_is_skipped_and_many_skipped_files_take_one_line(tmp_path):
    folder = write(tmp_path / "s", {"a.sec": sec(), "copy.sec": sec()})
    assert "s/copy.sec: Skipped. It is the same file as s/a.sec." in run(folder)[0]
    write(folder, {f"plan {number}.dwg": b"x" for number in range(9)})
    assert run(folder)[0].startswith("Skipped 10 files, such as s/copy.sec; -v 2 lists them.\nSet:")
    assert run(folder, "-v", "2")[0].count("Skipped.") == 10


def test_a_reissue_reports_its_changes_and_keeps_the_old_file(tmp_path):
    run(write(tmp_path, {"a.sec": sec("07 92 00", "Cure for 7 days.", "Keep.")}))
    output, _ = run(write(tmp_path, {"a.sec": sec("07 92 00", "Cure for 9 days.", "Keep.", "New.")}))
    assert output.startswith("07 92 00 TITLE: 1 added, 1 changed, 0 removed\n")
    assert "(1 unchanged)" in run(tmp_path)[0]
    assert SourceFile.objects.count() == 2


def test_a_file_is_kept_once_until_its_last_spec_goes(tmp_path, django_capture_on_commit_callbacks):
    write(tmp_path, {"a.sec": sec()})
    for library in ("One", "Two"):
        run(tmp_path, library=library)
    for library in ("One", "Two"):
        assert SourceChunk.objects.count() == 1
        with django_capture_on_commit_callbacks(execute=True):
            Library.objects.get(name=library).delete()
    assert (SourceFile.objects.count(), SourceChunk.objects.count()) == (0, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
def test_a_file_that_breaks_the_reader_fails_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(reader_process, "COMMAND", [sys.executable, "-c", MISBEHAVING_READER])
    names = ["bug", "hang", "memory", "segfault", "sound"]
    run(write(tmp_path, {f"{name}.sec": sec(f"0{index} 00 00") for index, name in enumerate(names)}))
    assert numbers() == ["04 00 00"]
    errors = [file.error for file in ImportJob.objects.get().files.all()]
    assert ["crashed" in errors[0], "seconds" in errors[1], "MB" in errors[2], "crashed" in errors[3]] == [
        True
    ] * 4


def test_a_section_that_fails_half_way_stays_as_it_was(tmp_path, monkeypatch):
    run(write(tmp_path, {"a.sec": sec("07 92 00", "Old.")}))
    monkeypatch.setattr(revisions, "derive", lambda *arguments: 1 / 0)
    output, _ = run(write(tmp_path, {"a.sec": sec("07 92 00", "New.")}))
    assert "Section 07 92 00 could not be stored" in output
    assert Paragraph.objects.get(position=3).text == "Old."
    assert SourceFile.objects.count() == 1


def test_too_many_paragraphs_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sections, "MAX_PARAGRAPHS", 2)
    assert "more than 2 paragraphs" in run(write(tmp_path, {"a.sec": sec()}))[0]


def manual(*numbers):
    section = "SECTION {}\nTITLE\nPART 1 GENERAL\n1.1 SUMMARY\nA. Do the work.\nEND OF SECTION\n"
    return "\n".join(map(section.format, numbers)).encode()


def stop_at(point):
    def watch(done, total):
        if done >= point:
            raise KeyboardInterrupt

    return watch


def test_an_interrupted_job_goes_on_where_it_stopped(tmp_path):
    files = {
        "a.sec": sec("01 00 00"),
        "b.txt": manual("02 00 00", "03 00 00", "04 00 00"),
        "c.sec": sec("01 00 00", "Rival."),
    }
    inputs = local_inputs([write(tmp_path, files)])
    job = create_job(Library.objects.create(name="Masters"), ["files"], Options())
    with pytest.raises(KeyboardInterrupt):
        run_job(job, inputs, stop_at(1.1))
    assert numbers() == ["01 00 00", "02 00 00", "03 00 00"]
    run_job(job, inputs, stop_at(99))
    assert list(ImportedSection.objects.order_by("pk").values_list("outcome", flat=True)) == ["new"] * 4 + [
        "setAside"
    ]
    assert [file.status for file in job.files.all()] == ["done", "done", "done"]


def test_the_job_of_a_stopped_or_killed_command_says_so(tmp_path):
    library = Library.objects.create(name="Masters")
    with pytest.raises(KeyboardInterrupt):
        import_paths(library, [write(tmp_path, {"a.sec": sec()})], stop_at(0))
    ImportJob.objects.create(library=library, set=open_set(library), status="running")
    close_abandoned()
    assert list(ImportJob.objects.values_list("status", "error")) == [("failed", INTERRUPTED)] * 2


@pytest.mark.django_db(transaction=True)
def test_imports_at_once_make_one_owner_and_whole_sections(tmp_path):
    def issue(index):
        files = {f"{n}.sec": sec(f"0{n} 00 00", "Shared.", *[f"Issue {index % 2}."] * 3) for n in range(5)}
        try:
            return run(write(tmp_path / str(index), files))[1]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(issue, range(4)))
    assert (Library.objects.count(), Spec.objects.count(), SourceFile.objects.count()) == (1, 5, 10)
    assert ImportedSection.objects.filter(outcome="new", superseded=False).count() == 5
    for spec in Spec.objects.all():
        texts = list(spec.current.paragraphs.filter(position__gt=3).values_list("text", flat=True))
        assert texts == [texts[0]] * 3
        assert texts[0].encode() in spec.current.source.chunks.get().content


def test_a_scan_shows_its_progress_page_by_page(db, tmp_path, monkeypatch):
    slow_reader = """
import time
from search.importing import reader_child
from search.readers.progress import report_progress
real = reader_child.read_document
def read(*arguments):
    for page in (1, 2, 3):
        report_progress(page, 4)
        time.sleep(1.5)
    return real(*arguments)
reader_child.read_document, reader_child.READ_SECONDS = read, 4
reader_child.main()
"""
    monkeypatch.setattr(reader_process, "COMMAND", [sys.executable, "-c", slow_reader])
    seen = set()

    def watch(done, total):
        seen.add((done, job_summaries(ImportJob.objects.all())[0]["progress"]))

    library = Library.objects.create(name="Scans")
    job = import_paths(library, [write(tmp_path, {"a.sec": sec("01 00 00")})], watch)
    assert {(0.25, 0.25), (0.5, 0.5), (0.75, 0.75)} & seen
    # Longer in all than the time limit, which each page has to itself.
    assert job.files.get().status == "done"
