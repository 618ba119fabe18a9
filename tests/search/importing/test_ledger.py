"""Any run of imports, holds, withdrawals, undos and back-dated sets, against a list of what was said."""

import io
from dataclasses import dataclass
from datetime import date
from random import Random
from uuid import uuid4

import pytest
from django.contrib.auth.models import User

from search.api.reading import get_paragraph
from search.api.search import search
from search.importing.holds import decide
from search.importing.jobs import Options, create_job, finish
from search.importing.sections import import_from_file
from search.importing.sources import Source
from search.importing.undo import redo, undo
from search.importing.withdrawals import withdraw
from search.models import ImportJob, Paragraph, Project, Revision
from search.scope import select_revisions
from tests.search.conftest import outline_section
from tests.support.sections import import_section

ADMIN = User(is_superuser=True)
DATES = {"Bid": date(2020, 1, 1), "One": date(2020, 2, 1), "Two": date(2020, 2, 1), "Last": date(2020, 3, 1)}
NUMBERS = ["03 30 00", "07 92 00"]
SENTENCES = ["Cure the zinc for {} days.", "Prime {} steel doors.", "Coat each joint {} times with zinc."]


def some_values(random):
    """A value for each sentence. A shorter tuple is a file that lacks PARTs."""
    full = tuple(random.choices([1, 2], k=3))
    return random.choice([full, full, full[:1]])


def sentences(values):
    return [sentence.format(value) for sentence, value in zip(SENTENCES, values, strict=False)]


def tree(number, values):
    parts = [f"PART {n} WORK\n {n}.1 SCOPE\n  A. {text}" for n, text in enumerate(sentences(values), 1)]
    return outline_section("\n".join(parts), number, "WORK")


@dataclass
class Said:
    job: ImportJob
    number: str
    # None for a withdrawal.
    values: tuple | None
    state: str


class History:
    def __init__(self, random):
        self.random = random
        self.project = Project.objects.create(name=str(uuid4()))
        self.scope = {"project": str(self.project.pk)}
        self.said, self.sets, self.undone, self.cited = [], [], set(), {}

    def possible_steps(self):
        later = [self.undo_or_redo, self.withdraw_a_section, self.a_search_as_of_a_set_equals_a_fresh_import]
        return [self.import_files, *later * bool(self.said), *[self.decide_on_a_hold] * bool(self.waiting())]

    def place(self, name):
        return DATES[name], [*self.sets, name].index(name)

    def expected(self, name=None):
        in_force = [one for one in self.said if one.state == "in force" and one.job not in self.undone]
        standing = {}
        for one in sorted(in_force, key=lambda one: self.place(one.job.set_name)):
            if not name or self.place(one.job.set_name) <= self.place(name):
                standing[one.number] = one.values
        return {number: values for number, values in standing.items() if values}

    def record(self, job, number, values, state="in force"):
        self.sets += [job.set_name] if job.set_name not in self.sets else []
        self.said.append(Said(job, number, values, state))

    def import_files(self):
        random = self.random
        name, replace = random.choice(list(DATES)), random.random() < 1 / 3
        files = {number: some_values(random) for number in random.sample(NUMBERS, random.randint(1, 2))}
        stored = self.expected(name)
        job = create_job(self.project, ["file"], Options(name, DATES[name], replace=replace))
        file = job.files.create(position=0, name="file", status="done")
        for number, values in files.items():
            line = import_from_file(file, Source("file", io.BytesIO(b"file")), tree(number, values))
            is_partial = len(values) < len(stored.get(number, ())) and not replace
            assert (line.outcome == "held") == is_partial
            self.record(job, number, values, "held" if is_partial else "in force")
        finish(job)

    def waiting(self):
        return [one for one in self.said if one.state == "held" and one.job not in self.undone]

    def decide_on_a_hold(self):
        held, decision = self.random.choice(self.waiting()), self.random.choice(["replace", "discard"])
        decide(held.job, decision, section=held.number)
        held.state = "in force" if decision == "replace" else "discarded"

    def undo_or_redo(self):
        job = self.random.choice(self.said).job
        (redo if job in self.undone else undo)(job)
        self.undone ^= {job}

    def withdraw_a_section(self):
        name, number = self.random.choice(list(DATES)), self.random.choice(NUMBERS)
        if number in self.expected(name):
            job = withdraw(self.project.specs.get(section=number), Options(name, DATES[name]), None)
            self.record(job, number, None)

    def a_search_as_of_a_set_equals_a_fresh_import(self):
        name, fresh = self.random.choice(self.sets), Project.objects.create(name=str(uuid4()))
        for number, values in self.expected(name).items():
            import_section(fresh, tree(number, values))

        def hits(q, project, **as_of):
            found = search(ADMIN, {"q": q, "projectId": str(project.pk), **as_of}).data
            return [(hit["specSection"], hit["label"], hit["snippet"], hit["rank"]) for hit in found]

        for q in ("zinc", '"steel doors"', "cure 2 days"):
            assert hits(q, self.project, set=name) == hits(q, fresh)
        assert bool(hits("zinc", fresh)) == bool(self.expected(name))

    def every_set_reads_back(self):
        for name in ["", *self.sets]:
            rows = Paragraph.objects.filter(revision__in=select_revisions(ADMIN, set=name, **self.scope))
            found = {}
            body = rows.filter(marker="A.").order_by("position")
            for number, uuid, text in body.values_list("revision__spec__section", "uuid", "text"):
                found.setdefault(number, []).append(text)
                # Text that returns has the UUID that it had before.
                assert self.cited.setdefault((number, text), uuid) == uuid
            assert found == {number: sentences(values) for number, values in self.expected(name).items()}

    def every_citation_resolves(self):
        for (_, text), uuid in self.cited.items():
            assert get_paragraph(ADMIN, {"id": str(uuid)}).data["node"]["text"] == text
        distinct = {(one.number, one.values) for one in self.said if one.values}
        assert Revision.objects.filter(spec__project=self.project).count() == len(distinct)


@pytest.mark.django_db
@pytest.mark.parametrize("seed", range(12))
def test_every_set_reads_back_and_every_citation_resolves(seed):
    history = History(Random(seed))
    for _ in range(16):
        history.random.choice(history.possible_steps())()
        history.every_set_reads_back()
    history.every_citation_resolves()
