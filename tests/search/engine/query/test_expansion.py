import pytest
from django.contrib.auth.models import Group, User
from django.db import connection

from search.api.search import search
from search.models import GlossaryEntry


def substitutions(reply):
    return [(item["word"], item["kind"], item["replacements"]) for item in reply.meta["substitutions"]]


def test_equivalents_find_each_other_and_one_way_entries_only_forward(write, ask, found):
    GlossaryEntry.objects.create(terms="CMU, concrete masonry unit")
    GlossaryEntry.objects.create(terms="mud", also_finds="joint compound, slurry")
    write(
        "Lay CMU.", "Lay concrete masonry units.", "Apply joint compound.", "Remove mud.", "A compound joint."
    )
    assert found("cmu") == ["Lay CMU.", "Lay concrete masonry units."]
    assert found("concrete masonry units") == ["Lay concrete masonry units.", "Lay CMU."]
    assert found("mud") == ["Remove mud.", "Apply joint compound."]
    assert "Remove mud." not in found("joint compound")
    reply = ask("apply mud")
    assert substitutions(reply) == [("mud", "glossary", ["joint compound"])]
    assert reply.data[0]["snippet"] == "<mark>Apply</mark> <mark>joint</mark> <mark>compound</mark>."
    assert reply.data[0]["missing"] == []


def test_a_term_may_hold_stop_words_and_signs(write, found):
    GlossaryEntry.objects.create(terms="O&M, operation and maintenance")
    write("Submit O&M data.", "Submit operation and maintenance data.")
    assert len(found("o&m data")) == len(found("operation and maintenance data")) == 2


def test_the_longest_term_wins(write, found):
    GlossaryEntry.objects.create(terms="mud", also_finds="joint compound")
    GlossaryEntry.objects.create(terms="mud slab", also_finds="working mat")
    write("Joint compound on the slab.", "Place a working mat.")
    assert found("mud slab", match="all") == ["Place a working mat."]


def test_the_word_as_typed_outranks_a_better_match_of_its_substitute(seed, found):
    GlossaryEntry.objects.create(terms="drywall", also_finds="gypsum board")
    seed("2.1 GYPSUM BOARD\n  A. Gypsum board.", "09 29 00", "GYPSUM BOARD")
    seed("NOTE: The painter may patch small dents in old drywall before priming.", "09 90 00", "PAINTS")
    assert "drywall" in found("drywall")[0]
    assert len(found("drywall")) == 4


def test_quotes_exclusions_and_the_switch_take_words_as_typed(write, found):
    GlossaryEntry.objects.create(terms="drywall", also_finds="gypsum board")
    write("Hang gypsum board.")
    assert found('"drywall"') == found('"gypsun"') == []
    assert found("drywall", substitute=False) == found("gypsun", substitute=False) == []
    assert found("hang -drywall -gypsun") == ["Hang gypsum board."]


def test_an_edit_of_the_glossary_takes_effect_at_once_whoever_makes_it(write, found):
    write("Hang gypsum board.", "Lay tile.")
    assert found("drywall") == []
    GlossaryEntry.objects.create(terms="drywall", also_finds="gypsum board")
    assert found("drywall") == ["Hang gypsum board."]
    connection.cursor().execute("UPDATE search_glossaryentry SET also_finds = 'tile'")
    assert found("drywall") == ["Lay tile."]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("concreet", "concrete"),
        ("insulaton", "insulation"),
        ("galvenised", "galvanized"),
        ("galv", "galvanized"),
        ("doorstop", "door stop"),
        ("slap", "slab"),
    ],
)
def test_a_word_that_the_specs_lack_is_corrected(write, ask, typed, meant):
    write("Concrete slab insulation.", "Galvanized door stop.", "Slab edge.", "Slat.")
    reply = ask(typed)
    assert substitutions(reply) == [(typed, "typo", [meant])]
    assert meant in reply.data[0]["text"].lower()


@pytest.mark.parametrize(("typed", "meant"), [("prep", "preparation"), ("certs", "certificates")])
def test_a_word_cut_short_competes_with_a_slip(write, ask, typed, meant):
    write("Prop the carts.", "Preparation certificates.", "Certificates of preparation.")
    assert substitutions(ask(typed)) == [(typed, "typo", [meant])]


def test_a_title_does_not_make_a_correction_common(write, ask):
    write("Pump.", "Pipe.", "Valve.", "Chilling.", title="CHILLED WATER")
    write("Ceiling grid.", "Ceiling tile.", "Ceiling trim.", section="09 51 00")
    assert substitutions(ask("ceilling")) == [("ceilling", "typo", ["ceiling"])]


@pytest.mark.parametrize("typed", ["4001", "C151", "ASTM C15", "HVAX", "slat", "cat", "R-18", "nine"])
def test_numbers_designations_acronyms_and_known_words_are_not_corrected(write, ask, typed):
    write("4000 psi ASTM C150 HVAC R-19 slab cut nice.", "Slab.", "Slat.")
    assert substitutions(ask(typed)) == []


def test_nothing_is_learnt_from_specs_that_the_caller_may_not_read(write, ask):
    GlossaryEntry.objects.create(terms="safe", also_finds="vault")
    reader = User.objects.create(username="reader")
    group = reader.groups.create(name="Clinic")
    write("Zinc coat.", "Tin coat.", project="Clinic").project.groups.add(group)
    queries = ["zinc coat", "plutonum", "safe", "mockup", "%", "01 00 00"]
    before = [search(reader, {"q": query, "counts": True}) for query in queries]

    secret = write("Zinc plutonium vault mock-up 5%.", "Zinc.", project="Secret").project
    assert all(ask(query).data for query in queries)
    assert [search(reader, {"q": query, "counts": True}) for query in queries] == before

    secret.groups.add(group)
    assert search(reader, {"q": "plutonum"}).meta["total"] == 1
    Group.objects.all().delete()
    assert search(reader, {"q": "zinc"}).meta["total"] == 0


def test_another_projects_words_do_not_join_two_words_of_a_query(write, found):
    write("Seal the roof.", project="Clinic")
    write("Roofing.", project="School")
    assert "Roofing." in found("roofing")
    assert found("roof ing", projectId="Clinic", match="all", correct=False) == []
