"""A portal's URL, from any of the ways in which people write it."""

import re
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

_PORTS = {"http": 80, "https": 443}
# The API, or a page of the site, after the portal's own path.
_BELOW_BASE = re.compile(r"/(?:api(?:/\d)?(?:/action(?:/.*)?)?|(?:dataset|organization|group)(?:/.*)?)$")
_HOST = re.compile(r"[\w-]{1,63}(?:\.[\w-]{1,63})*|[0-9a-f:.]+", re.ASCII)


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int


def origin(url: str) -> Origin:
    parts = urlsplit(url)
    if parts.scheme not in _PORTS or not parts.hostname:
        raise ValueError("A portal's URL must start with http or https.")
    return Origin(parts.scheme, parts.hostname, _PORTS[parts.scheme] if parts.port is None else parts.port)


@dataclass(frozen=True)
class Address:
    # Empty when it was left out.
    scheme: str
    # Host and port, without a port that the scheme implies.
    netloc: str
    path: str

    @property
    def url(self) -> str:
        return f"{self.scheme or 'https'}://{self.netloc}{self.path}"

    @property
    def site(self) -> str:
        return self.netloc.removeprefix("www.")


def read_address(typed: str) -> Address:
    """Raises ValueError with a sentence."""
    text = typed.strip().strip("<>\"'")
    try:
        parts = parse_url(text if "://" in text else f"//{text.removeprefix('//')}")
    except LocationParseError:
        raise ValueError("This is not a valid URL.") from None
    scheme, host = parts.scheme or "", (parts.host or "").rstrip(".")
    if scheme not in ("", *_PORTS):
        raise ValueError("A portal's URL must start with http or https.")
    if parts.auth is not None:
        raise ValueError("A portal's URL may not hold a user name or password.")
    if not _HOST.fullmatch(host.strip("[]")) or parts.port == 0:
        raise ValueError("This is not a valid URL.")
    if not scheme and parts.port == _PORTS["http"]:
        scheme = "http"
    port = "" if parts.port in (None, _PORTS[scheme or "https"]) else f":{parts.port}"
    path = re.sub("/+", "/", parts.path or "").rstrip("/")
    return Address(scheme, host + port, _BELOW_BASE.sub("", path))
