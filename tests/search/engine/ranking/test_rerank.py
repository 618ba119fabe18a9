import pytest

from search.importing.embedding import embed_revisions
from search.models import Paragraph


@pytest.mark.parametrize(
    ("query", "wrong", "right"),
    [
        ("how thick is the zinc", "Zinc is shop applied by dipping.", "Zinc is shop applied to 3 mils."),
        ("how long does mortar cure", "Cure mortar above 40 degrees F.", "Cure mortar for at least 7 days."),
        (
            "hanger spacing",
            "Fix each hanger 6 inches into the slab.",
            "Fix each hanger at 6 inches on center.",
        ),
    ],
)
def test_the_kind_of_answer_that_is_asked_for_comes_first(write, found, query, wrong, right):
    write(wrong, right)
    assert found(query) == [right, wrong]


def test_submittals_and_related_work_come_last_unless_asked_for(seed, ask):
    articles = ["RELATED WORK", "SUBMITTALS", "FINISHES"]
    seed("\n".join(f"1.{at} {name}\n  A. Zinc primer." for at, name in enumerate(articles, 1)))
    assert ask("zinc primer").data[0]["path"] == ["FINISHES"]
    assert ask("zinc primer submittal").data[0]["path"] == ["SUBMITTALS"]


def test_copies_tie_and_so_keep_the_order_of_their_projects(write, ask, word_model):
    projects = [f"Job {letter}" for letter in "ABCDEFG"]
    for project in projects:
        write("Coat the zinc with 2 mils of primer.", "Zinc.", "Primer coat.", project=project)
    embed_revisions(word_model)
    hits = ask("zinc primer coat").data[: len(projects)]
    assert [hit["owner"]["name"] for hit in hits] == projects
    assert len({hit["rank"] for hit in hits}) == 1


class TestMeaning:
    TEXTS = ["Workers use the ladders.", "Workers use the toilets."]

    def test_it_reorders_hits_and_adds_none(self, write, ask, found, word_model):
        word_model.synonyms["restrooms"] = "toilets"
        write(*self.TEXTS, "Toilets.")
        assert (ask("workers restrooms").meta["semantic"], found("workers restrooms")) == (
            "pending",
            self.TEXTS,
        )
        embed_revisions(word_model)
        assert ask("workers restrooms").meta["semantic"] == "on"
        assert found("workers restrooms") == self.TEXTS[::-1]

    def test_it_is_off_without_a_model(self, write, ask):
        write(*self.TEXTS)
        assert ask("workers").meta["semantic"] == "off"

    def test_a_project_waits_although_another_has_the_same_text(self, write, ask, word_model):
        write(*self.TEXTS, project="Private")
        embed_revisions(word_model)
        write(*self.TEXTS, project="Mine")
        states = [ask("workers", projectId=name).meta["semantic"] for name in ("Private", "Mine")]
        assert (states, ask("workers").meta["semantic"]) == (["on", "pending"], "pending")

    def test_changed_text_waits_again(self, write, ask, word_model):
        write(*self.TEXTS)
        embed_revisions(word_model)
        assert ask("workers").meta["semantic"] == "on"
        Paragraph.objects.filter(position=1).update(text="Workers rest.")
        assert ask("workers").meta["semantic"] == "pending"

    def test_it_costs_no_statement(self, write, ask, word_model, django_assert_num_queries):
        write(*self.TEXTS)
        embed_revisions(word_model)
        ask("workers use")
        # The state, the window, proximity, the page and its marks.
        with django_assert_num_queries(5):
            assert ask("workers use").meta["semantic"] == "on"
