"""One import, one re-import and its undo, each struck at a random moment, and what must hold afterwards."""

import json
import random
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from checks.system import connect, once_it_answers
from checks.verdict import Verdict
from tests.support.installation import Installation, Server
from tests.support.uploads import finished_job, issue, upload

# Sends an undo during a fault, and gives the status of the answer.
UndoStrike = Callable[["Trial", Callable[[], int]], int]
ISSUES = {"FIRST": issue(revised=False), "REVISED": issue(revised=True)}
SECTIONS = len(ISSUES["FIRST"])
_QUERIES = ["sealant joint", '"provide concrete" or steel', "ASTM C905", "warrenty", "revised work"]
_OF_PROJECT = "FROM search_spec s JOIN search_project p ON p.id = s.project_id WHERE p.name = %s"
# A submittal's number depends on the issues before it.
_WITHOUT_IDS = "(to_jsonb(t) - ARRAY['id', 'uuid', 'revision_id', 'paragraph_uuid', 'number'])::text"
# All that a section's import writes: what is compared, and where. The index's lists are in no set order.
_PARTS = {
    "source": (
        "sha256::text",
        "search_revision r (revision_id) JOIN search_sourcefile f ON f.id = source_id",
    ),
    "index": ("concat(size, length(postings), length(counts))", "search_revisionindex"),
    "lexemes": ("lexeme", "search_revisionindex, string_to_table(lexemes, E'\\n') lexeme"),
    "words": ("word", "search_revisionindex, string_to_table(words, ' ') word"),
    **{
        table: (_WITHOUT_IDS, f"search_{table} t")
        for table in ("paragraph", "standardcitation", "crossreference", "registerentry", "uneditedparagraph")
    },
}
_DIGESTS = ", ".join(
    f"'{name}', (SELECT sum(hashtext({value})) FROM {tables} WHERE revision_id = s.current_id)"
    for name, (value, tables) in _PARTS.items()
)
_FORMS = f"SELECT s.section, json_build_object('title', s.title, {_DIGESTS}) {_OF_PROJECT}"


class Trial:
    """It compares ranks, so turn the model off: with it, they change once a section is embedded."""

    def __init__(self, installation: Installation, server: Server, files: Path, verdict: Verdict) -> None:
        self.installation, self.server, self.files, self.verdict = installation, server, files, verdict
        self.figures: Counter[str] = Counter()
        self.slowest_recovery = 0.0
        for name, contents in ISSUES.items():
            (files / name).mkdir()
            for file, content in contents.items():
                (files / name / file).write_bytes(content)
            installation.run("import", files / name, "--project", name)
        self.fresh_forms = {name: self._forms(name) for name in ISSUES}
        self.fresh_hits = {name: self._hits(name) for name in ISSUES}
        assert all(self.fresh_hits["REVISED"])

    def start_command(self, project: str, name: str) -> subprocess.Popen[str]:
        arguments = ("import", self.files / name, "--project", project)
        return self.installation.start(*arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def start_upload(self, project: str, name: str) -> str:
        return once_it_answers(lambda: upload(self.server.client(), project, ISSUES[name])[1].get("data"))[
            "id"
        ]

    def await_moment(self, project: str, name: str) -> set[str]:
        """Wait for a random share of the import, and return the sections that were seen to be stored."""
        wanted, deadline = random.randrange(1, SECTIONS * 2 // 3), time.monotonic() + 120
        with connect(self.installation) as database:
            query = f"SELECT s.section {_OF_PROJECT} AND s.title = %s"
            while len(stored := database.execute(query, [project, f"{name} WORK"]).fetchall()) < wanted:
                assert time.monotonic() < deadline, "the import makes no progress"
                time.sleep(0.01)
        time.sleep(random.uniform(0, 0.03))
        return {section for (section,) in stored}

    def expect_whole(self, project: str, name: str, stored: set[str]) -> None:
        """Searches come back unaided, and each section is as a fresh build of one issue has it."""
        started = time.monotonic()
        once_it_answers(lambda: self.server.client().get("/search", q="sealant"))
        self.slowest_recovery = max(self.slowest_recovery, time.monotonic() - started)
        forms = self._forms(project)
        new = {section for section, form in forms.items() if form == self.fresh_forms[name][section]}
        old = {section for section, form in forms.items() if form == self.fresh_forms["FIRST"][section]}
        for section in forms.keys() - new - old:
            self.verdict.fault(
                f"{project}: {section} is {forms[section]}, not {self.fresh_forms[name][section]}"
            )
        self.verdict.expect(name == "FIRST" or len(forms) == SECTIONS, f"{project}: sections are gone")
        self.verdict.expect(stored <= new, f"{project}: stored, then lost: {stored - new}")
        self.figures["strikes"] += 1
        self.figures["seen half done"] += len(new) < SECTIONS

    def expect_finished(self, project: str, name: str, job_id: str | None) -> None:
        """An accepted upload finishes by itself; a command is run again."""
        if job_id:
            job = once_it_answers(lambda: finished_job(self.server.client(), job_id))
            reported = job["status"], sum(job["sectionCounts"].values())
            self.verdict.expect(reported == ("done", SECTIONS), f"{project}: {job}")
        else:
            self.installation.run("import", self.files / name, "--project", project)
        self._expect_fresh(project, name)

    def expect_undone(self, project: str, job_ids: list[str], strike: UndoStrike) -> None:
        """A struck undo holds for all of an import's sections or for none, and for all if it was answered."""
        for job_id in job_ids:
            undo, before = partial(self._post, f"/imports/{job_id}/undo"), self._forms(project)
            status = strike(self, undo)
            self.figures[f"undos answered {status}"] += 1
            once_it_answers(lambda: self.server.client().get("/search", q="sealant"))
            after = self._forms(project)
            once_it_answers(lambda: undo() in (200, 400))  # noqa: B023
            allowed = [self._forms(project)] + ([] if status == 200 else [before])
            self.verdict.expect(after in allowed, f"{project}: an undo was lost or half done")
        self._expect_fresh(project, "FIRST")
        for job_id in job_ids:
            once_it_answers(lambda: self._post(f"/imports/{job_id}/redo") in (200, 400))  # noqa: B023
        self._expect_fresh(project, "REVISED")

    def _post(self, path: str) -> int:
        return self.server.client().send("POST", path)[0]

    def _imports(self, project: str) -> list[str]:
        jobs = once_it_answers(lambda: json.loads(self.server.client().get("/imports", projectId=project)))
        return [job["id"] for job in jobs["data"]]

    def _expect_fresh(self, project: str, name: str) -> None:
        self.verdict.expect(self._forms(project) == self.fresh_forms[name], f"{project}: not a fresh build")
        hits = once_it_answers(lambda: self._hits(project))
        self.verdict.expect(hits == self.fresh_hits[name], f"{project}: other hits")

    def repeat(
        self, title: str, rounds: int, strike: Callable[["Trial", str, str], None], undo: UndoStrike
    ) -> None:
        self.figures.clear()
        self.slowest_recovery = 0
        for number in range(rounds):
            project = f"{title} {number + 1}"
            strike(self, project, "FIRST")
            first = self._imports(project)
            strike(self, project, "REVISED")
            self.expect_undone(project, [job for job in self._imports(project) if job not in first], undo)
        counts = ", ".join(f"{count} {what}" for what, count in self.figures.items())
        print(f"{title}: {counts}; search back within {self.slowest_recovery:.1f} s", flush=True)

    def _forms(self, project: str) -> dict[str, dict[str, Any]]:
        with once_it_answers(lambda: connect(self.installation)) as database:
            return dict(database.execute(_FORMS, [project]).fetchall())

    def _hits(self, project: str) -> list[Any]:
        client, found = self.server.client(), []
        for query in _QUERIES:
            hits = json.loads(client.get("/search", q=query, projectId=project, limit=100))["data"]
            found.append([(hit["specSection"], hit["label"], hit["snippet"], hit["rank"]) for hit in hits])
        return found
