"""From a caller's `server_url` to the site that is called."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from ckan.addresses import Address, Origin, origin, read_address
from ckan.client.errors import NotCkan
from ckan.client.session import Session
from ckan.client.site import Site
from ckan.text.words import fold
from specr.database import fetch_rows
from specr.errors import ChoiceNeeded

# National portals that agents keep trying.
NOT_CKAN = {
    "catalog.data.gov": "is no longer a CKAN portal",
    "data.gov": "is no longer a CKAN portal",
    "data.gouv.fr": "is not a CKAN portal",
    "datos.gob.es": "is not a CKAN portal",
}
_REGISTERED = """
    SELECT name, url, api_path, dataset_link, organization_link, may_be_private, datasets IS NOT NULL
    FROM ckan_portal ORDER BY id DESC
"""


def connect(server_url: str) -> Session:
    return Session(find_site(server_url))


def find_site(server_url: str) -> Site:
    registered = [(name, Site(*columns)) for name, *columns in fetch_rows(_REGISTERED)]
    typed = server_url.strip()
    for spelling in (str.lower, fold):
        if named := [site for name, site in registered if spelling(name) == spelling(typed)]:
            return named[0]
    try:
        address = read_address(typed)
    except ValueError as error:
        raise _unknown(str(error)) from None
    if site := _registered_at(address, [site for _, site in registered]):
        return site
    if not address.scheme and not set(".:") & set(address.netloc):
        raise _unknown("No registered portal has this name.")
    if address.site in NOT_CKAN:
        raise NotCkan(f"{address.site} {NOT_CKAN[address.site]}, so SpecR cannot search it.")
    return Site(address.url)


def private_origins() -> frozenset[Origin]:
    """Those that a superuser has allowed to be private addresses."""
    return frozenset(origin(url) for (url,) in fetch_rows("SELECT url FROM ckan_portal WHERE may_be_private"))


def _unknown(reason: str) -> ChoiceNeeded:
    advice = "give a URL, or one from ckan_find_portals"
    return ChoiceNeeded(reason.rstrip("."), "server_url", {}, advice=advice)


def _registered_at(address: Address, sites: Sequence[Site]) -> Site | None:
    """Whatever the path, unless it tells portals on one host apart. The registered URL is what is called."""

    def closeness(site: Site) -> tuple[bool, int]:
        own = known_addresses(site)[0]
        return own.site == address.site, len(own.path) if f"{address.path}/".startswith(
            f"{own.path}/"
        ) else -1

    found = [site for site in sites if any(_same_site(address, known) for known in known_addresses(site))]
    return max(found, key=closeness, default=None)


def _same_site(asked: Address, known: Address) -> bool:
    upgraded = (asked.scheme, known.scheme) == ("http", "https") and ":" not in known.netloc
    return asked.site == known.site and (asked.scheme in ("", known.scheme) or upgraded)


@lru_cache(maxsize=1000)
def known_addresses(site: Site) -> list[Address]:
    """People know a portal by the host of its pages, which may not be that of its API."""
    own = read_address(site.url)
    addresses = [own, replace(own, netloc=own.netloc.removeprefix("ckan."))]
    with suppress(ValueError):
        addresses.append(read_address(site.dataset_url("id", "name")))
    return addresses
