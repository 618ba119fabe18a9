"""The quantities and designations that differ between two texts."""

import re
from itertools import zip_longest
from typing import NamedTuple

from search.domain.designations import find_designations, plain
from search.domain.wording import NUMBER, differing_runs, wording

_SMALL = "one|two|three|four|five|six|seven|eight|nine"
_IN_WORDS = (
    rf"(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[- ](?:{_SMALL}))?"
    rf"|(?:thir|four|fif|six|seven|eigh|nine)teen|ten|eleven|twelve|{_SMALL})\b(?:\s\(\d+\))?"
)
_UNITS = r"""
    (?:calendar\s|working\s|business\s)?(?:second|minute|hour|hr|day|week|month|year)s?
    | (?:square\s|cubic\s|sq\.?\s?|cu\.?\s?|lineal\s|linear\s)?
      (?:inch(?:es)? | in(?=\.) | f[eo]{2}t | ft | yards? | yd | miles? | mils?
         | (?:milli|centi|kilo|micro)?met(?:er|re)s? | [mck]?m)
    | degrees?(?:\s(?:f|c|fahrenheit|celsius))? | percent | microns? | ga(?:u?ge)? | awg | kcmil
    | coats? | pl(?:y|ies) | pounds? | lbs?f? | ounces? | oz | tons? | k?g | kilograms? | kips? | kn
    | gallons? | gal | lit(?:er|re)s? | ps[if]g? | ks[if] | pcf | plf | [km]?pa | mph | cfm | gp[mfh]
    | fpm | rpm | [kmg]?hz | dba? | ppm | hp | k?btuh? | mbh | volts? | k?v(?:a|ac|dc)? | amp(?:ere)?s?
    | (?:kilo)?watts? | kw | ohms? | lumens? | lux | foot-?candles?
"""
_VALUE = re.compile(
    rf"""
    # No value starts at a space or inside a word, which saves trying the rest at most places.
    (?!\s|\B[a-z]) (?:
    \b(?:type|class|grade|category|group|level|schedule|style|size|division|zone|series|use|no\.)s?[\s-]*
        (?-i:[IVX]+|[A-Z]{{1,2}}|[A-Z]{{0,2}}\d+[A-Za-z]?)\b(?![./]\d)
    | \b\d\d\s\d\d\s\d\d(?:\.\d\d(?:\s\d\d)?)?\b
    | (?-i:\b[A-Z]{{1,4}}-?\d+(?:\.\d+)*[A-Z]?\b)
    | (?:[$€£¥#]?{NUMBER}(?:[\s-]\d+/\d+|\s?[¼-¾⅐-⅞])?|[¼-¾⅐-⅞]|\b{_IN_WORDS})
        (?:\s?(?:%|°\s?[FC]?)|["”″'’′]|[\s-]?(?:{_UNITS})\b|(?-i:\s?[AFCW]\b))?
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CLAUSE = re.compile(r"(?:\.\d+)+")


class ValueChange(NamedTuple):
    """A side is None where the value was only added or only dropped."""

    before: str | None
    after: str | None


def values_in(text: str) -> list[str]:
    text, found, position = re.sub(r"[\[\]]", "", plain(text)), [], 0
    for start, end, *_ in find_designations(text):
        clause = _CLAUSE.match(text, end)
        found += _VALUE.findall(text, position, start)
        position = clause.end() if clause else end
        found.append(text[start:position])
    return [value.strip() for value in (*found, *_VALUE.findall(text, position))]


def changed_values(before: str, after: str) -> list[ValueChange]:
    old, new = values_in(before), values_in(after)
    runs = differing_runs(list(map(wording, old)), list(map(wording, new)))
    return [
        ValueChange(*pair) for dropped, brought in runs for pair in zip_longest(old[dropped], new[brought])
    ]
