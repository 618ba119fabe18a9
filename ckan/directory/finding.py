"""Searching the list of portals by place, language and name."""

from django.conf.locale import LANG_INFO

from ckan.directory.listing import CREDIT, Entry, all_entries
from ckan.records import Record
from ckan.text.function_words import FUNCTION_WORDS
from ckan.text.words import fold, folded_words

# Other names for the countries with the most portals, folded.
_COUNTRY_CODES = {
    "uk": "gb", "great britain": "gb", "britain": "gb", "england": "gb", "usa": "us",
    "united states of america": "us", "italia": "it", "espana": "es", "deutschland": "de", "brasil": "br",
    "日本": "jp", "nederland": "nl", "holland": "nl", "the netherlands": "nl", "schweiz": "ch",
    "suisse": "ch", "svizzera": "ch", "osterreich": "at", "polska": "pl", "czechia": "cz", "turkiye": "tr",
    "suomi": "fi", "uae": "ae", "europe": "eu", "viet nam": "vn", "dominican republic": "do",
}  # fmt: skip
# True of every portal, whether or not its name says so.
_GENERIC = FUNCTION_WORDS | {"open", "data", "opendata", "portal", "portals", "ckan", "catalog", "catalogue"}
_NATIONAL = ("government of", "national", "nacional", "federal")


def find_portals(
    *,
    limit: int,
    country: str = "",
    query: str = "",
    language: str = "",
    min_datasets: int = 0,
    has_datastore: bool | None = None,
) -> tuple[Record, list[str]]:
    typed = folded_words(query)
    words = [word for word in typed if word not in _GENERIC] or typed
    code = _language_code(language)
    entries = [
        entry
        for entry in _located(all_entries(), fold(country))
        if all(word in entry.text or _COUNTRY_CODES.get(word) == fold(entry.country_code) for word in words)
        and (not code or code in map(_language_code, entry.languages))
    ]
    judged = [(_passes(entry, min_datasets, has_datastore), entry) for entry in entries]
    found = sorted(
        ((passes, entry) for passes, entry in judged if passes is not False),
        key=lambda pair: (not pair[0], *_order(pair[1], words)),
    )
    shown = [entry for _, entry in found[:limit]]
    warnings = []
    if unjudged := sum(passes is None for passes, _ in found):
        filters = ["min_datasets"] * bool(min_datasets) + ["has_datastore"] * (has_datastore is not None)
        warnings.append(
            f"{' and '.join(filters)}: not applied to {unjudged} portals that have not been checked. "
            "They come last. To check one, call ckan_catalog_stats and ckan_status_show."
        )
    return {"total": len(found), "portals": list(map(_result, shown)), "credit": CREDIT}, warnings


def _located(entries: list[Entry], place: str) -> list[Entry]:
    """By a country's code or whole name, else by part of it, else by region."""
    if not place:
        return entries
    code = _COUNTRY_CODES.get(place, place)
    exact = [entry for entry in entries if code in (fold(entry.country_code), fold(entry.country))]
    if exact or len(place) <= 2:
        return exact
    named = [entry for entry in entries if place in fold(entry.country)]
    return named or [entry for entry in entries if place in fold(entry.region)]


def _language_code(language: str) -> str:
    """From `it`, `it_IT`, `Italian` or `italiano`."""
    typed = fold(language).replace("_", "-").partition("-")[0]
    if len(typed) > 3:
        for code, known in LANG_INFO.items():
            names = fold(f"{known.get('name')} {known.get('name_local')}").split()
            if typed in names and ("-" not in code or code.startswith("zh")):
                return code.partition("-")[0]
    # The directory has Vietnam's code for its language.
    return "vi" if typed == "vn" else typed


def _passes(entry: Entry, min_datasets: int, has_datastore: bool | None) -> bool | None:
    """None when no check has found out."""
    size, datastore = (entry.portal.datasets, entry.portal.has_datastore) if entry.portal else (None, None)
    verdicts = []
    if min_datasets:
        verdicts.append(None if size is None else size >= min_datasets)
    if has_datastore is not None:
        verdicts.append(None if datastore is None else datastore == has_datastore)
    return False if False in verdicts else None if None in verdicts else True


def _order(entry: Entry, words: list[str]) -> tuple[int, ...]:
    """Whole words before parts, and names before regions; then registered, large and national portals."""
    size = entry.portal and entry.portal.datasets
    return (
        -len(set(words).intersection(folded_words(entry.text))) if words else 0,
        entry.portal is None,
        -(size or 0),
        -sum(word in fold(f"{entry.name} {entry.url}") for word in words),
        bool(entry.region),
        not any(word in entry.text for word in _NATIONAL),
        len(entry.site),
    )


def _result(entry: Entry) -> Record:
    portal = entry.portal
    return {
        "url": entry.url,
        "title": entry.name,
        "country": entry.country or None,
        "region": entry.region or None,
        "version": (portal and portal.version) or None,
        "datasets": portal and portal.datasets,
        "locale": next(iter(entry.languages), None),
        "has_datastore": portal and portal.has_datastore,
        "registered": portal is not None,
    }
