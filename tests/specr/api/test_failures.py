import pytest

from specr.api.failures import describe
from specr.errors import ChoiceNeeded, InvalidInput, NotFound, NotPermitted


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (NotFound("Gone."), (404, "Gone.", {})),
        (NotPermitted("Not yours."), (403, "Not yours.", {})),
        (InvalidInput("Too much."), (400, "Too much.", {})),
        (InvalidInput("Too long.", "q"), (400, "query: Too long.", {"query": ["Too long."]})),
    ],
)
def test_a_refusal_keeps_its_sentence_and_field(error, expected):
    assert describe(error, {"q": "query"})[:3] == expected


def test_choices_travel_as_data_and_people_are_spared_the_advice():
    error = ChoiceNeeded("'A; B' is ambiguous", "id", {"1": "A", "2": "B"}, advice="give an id", unlisted=3)
    failure = describe(error)
    assert failure.error == "id: 'A; B' is ambiguous; give an id. The choices: A (1), B (2), and 3 more."
    assert (failure.plain, list(failure.choices)) == ("'A; B' is ambiguous.", ["1", "2"])
