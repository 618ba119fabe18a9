import re
from pathlib import Path

from django.db import migrations

INPUTS = Path(__file__).parent / "inputs"
# A generated column is made again when a column that it reads is written, and the triggers follow.
REBUILD_VECTORS = "UPDATE search_paragraph SET text = text"
# By default the vector of a long paragraph is moved to another table, and each use must look it up there.
KEEP_ROWS_WHOLE = "ALTER TABLE search_paragraph SET (toast_tuple_target = 8160)"
DROP_HELPERS = """
DROP FUNCTION public.specr_read_labels, public.specr_read_numbers, public.specr_with_unit,
    public.specr_section, public.specr_as_written, public.specr_notation, public.specr_read_as,
    public.specr_cut, public.specr_name, public.specr_unit, public.specr_value, public.specr_names,
    public.specr_units, public.specr_worths
"""


def earlier_split() -> str:
    tokens = (INPUTS / "0003_tokens.sql").read_text("utf-8")
    return "CREATE OR REPLACE " + re.findall(r"FUNCTION public\.specr_split.*?\$\$;", tokens, re.DOTALL)[0]


class Migration(migrations.Migration):
    dependencies = [("search", "0014_submittal_log")]
    operations = [
        migrations.RunSQL(
            [(INPUTS / "0015_notation.sql").read_text("utf-8"), KEEP_ROWS_WHOLE, REBUILD_VECTORS],
            [earlier_split(), DROP_HELPERS, REBUILD_VECTORS],
        )
    ]
