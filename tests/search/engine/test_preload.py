from search.engine.index import cache
from search.engine.preload import preload


def test_a_query_of_the_specs_own_words_needs_no_statement_to_stem_them(
    write, ask, django_assert_num_queries
):
    write("Zinc coats the steel.", "Paint the wall.")
    cache.clear()
    preload()
    ask("paint wall")
    # The state, the window, proximity, the page and its marks.
    with django_assert_num_queries(5):
        assert ask("Zinc coats of steel").meta["total"] == 1
