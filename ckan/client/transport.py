"""HTTP to a portal: the only code that touches the network."""

import http.client
import io
import os
import socket
import time
from collections.abc import Collection
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import IO, Any
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter
from requests_hardened.ip_filter import InvalidIPAddress
from requests_hardened.ip_filter_adapter import IPFilterAdapter

from ckan import limits
from ckan.addresses import Origin, origin
from ckan.client.errors import AddressRefused, Busy, PortalError, TimedOut, Unavailable
from ckan.records import number

_HEADERS = {"Accept-Encoding": "gzip", "User-Agent": "SpecR (CKAN client)"}
_MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_TRY_AGAIN = (429, 502, 503, 504)
_FIRST_PAUSE_SECONDS = 0.2

_deadline: ContextVar[float] = ContextVar("deadline")


@dataclass(frozen=True)
class Request:
    url: str
    # With a body it is a POST.
    body: bytes | None = None
    content_type: str = "application/json"
    accept: str = "application/json"
    # Takes the answer's body, which may then be as large as a resource's file.
    file: IO[bytes] | None = None


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes
    location: str = ""
    retry_after: str = ""


class _Dropped(Unavailable):
    """The connection broke, as a kept one may at any time, so another try is worth while."""


def fetch(request: Request, *, deadline: float, private: Collection[Origin]) -> Answer:
    """By `deadline` on the monotonic clock. Only those in `private` may be private addresses."""
    _deadline.set(deadline)
    host, tries = urlsplit(request.url).netloc, 0
    while True:
        pause = _FIRST_PAUSE_SECONDS * 2**tries
        try:
            answer = _follow_redirects(request, private)
        except _Dropped as error:
            failure: Unavailable = error
        else:
            if answer.status not in _TRY_AGAIN:
                return answer
            failure = Unavailable(f"{host} is not available: it answers HTTP {answer.status}.")
            if asked := _seconds(answer.retry_after):
                pause = asked
                failure = Busy(
                    f"{host} answers HTTP {answer.status}, and asks for a wait of {asked:.0f} s.", asked
                )
        tries += 1
        if tries > limits.RETRIES or time.monotonic() + pause >= deadline:
            raise failure
        time.sleep(pause)


def _seconds(retry_after: str) -> float:
    try:
        return urllib3.Retry().parse_retry_after(retry_after)
    except (urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        return 0


def _follow_redirects(request: Request, private: Collection[Origin]) -> Answer:
    """A requests session would read each redirect's body with no cap on its size."""
    host = urlsplit(request.url).netloc[:100]
    try:
        for _ in range(_MOST_REDIRECTS + 1):
            answer = _send(request, private)
            if not (answer.status in _REDIRECTS and answer.location):
                return answer
            request = replace(request, url=urljoin(request.url, answer.location))
            host = urlsplit(request.url).netloc[:100]
    except InvalidIPAddress:
        raise AddressRefused(
            f"{host} is not a public address. An administrator can allow it under Portals."
        ) from None
    except (requests.RequestException, urllib3.exceptions.HTTPError, OSError, ValueError) as error:
        raise _network_failure(host, error) from None
    raise PortalError(f"{host} redirects more than {_MOST_REDIRECTS} times.")


def _network_failure(host: str, error: BaseException) -> PortalError:
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)

    def caused_by(kind: Any) -> bool:
        return any(isinstance(cause, kind) for cause in causes)

    if caused_by(TimeoutError | requests.Timeout):
        return TimedOut(f"{host} timed out: no complete answer came within the time allowed.")
    if caused_by(socket.gaierror):
        return Unavailable(f"The host name of {host} cannot be resolved.")
    if caused_by(requests.exceptions.SSLError):
        return Unavailable(f"{host} offers no TLS connection with a certificate that can be verified.")
    if caused_by(ConnectionRefusedError):
        return Unavailable(f"{host} refused the connection.")
    if isinstance(error, ValueError):
        return PortalError(f"The request to {host} led to an address that is not a valid http or https URL.")
    return _Dropped(f"The connection to {host} failed or was cut short.")


def _send(request: Request, private: Collection[Origin]) -> Answer:
    headers = _HEADERS | {"Accept": request.accept}
    if request.body:
        headers["Content-Type"] = request.content_type
    method = "POST" if request.body else "GET"
    prepared = requests.Request(method, request.url, headers, data=request.body).prepare()
    # Judged on the prepared URL, which is the one that is connected to.
    target = origin(str(prepared.url))
    adapter = _UNGUARDED if target in private else _GUARDED[target.scheme]
    verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
    body = io.BytesIO()
    with adapter.send(prepared, stream=True, timeout=_seconds_left(), verify=verify) as response:
        if request.file and response.status_code == 200:
            too_large = PortalError(f"The file on {target.host} is larger than {limits.MAX_FILE_MB} MB.")
            _copy(response, request.file, limits.MAX_FILE_MB, too_large)
        else:
            problem = f"The reply of {target.host} is larger than {limits.MAX_REPLY_MB} MB."
            _copy(response, body, limits.MAX_REPLY_MB, PortalError(problem, advice="Ask for fewer rows."))
    given = response.headers
    return Answer(
        response.status_code, body.getvalue(), given.get("Location", ""), given.get("Retry-After", "")
    )


def _copy(response: requests.Response, target: IO[bytes], megabytes: int, too_large: PortalError) -> None:
    if (number(response.headers.get("Content-Length")) or 0) > megabytes * 2**20:
        raise too_large
    # An earlier try may have written part of it.
    target.seek(0)
    target.truncate()
    for chunk in response.iter_content(256 * 1024):
        target.write(chunk)
        if target.tell() > megabytes * 2**20:
            raise too_large


def _seconds_left() -> float:
    if (left := _deadline.get() - time.monotonic()) <= 0:
        raise TimeoutError
    return left


class _TimedReader(io.RawIOBase):
    """A socket's time-out starts afresh with each read, so a portal that drips bytes would never meet it."""

    def __init__(self, connection: socket.socket, raw: Any) -> None:
        self.connection, self.raw = connection, raw

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self.connection.settimeout(_seconds_left())
        return self.raw.readinto(buffer)

    def close(self) -> None:
        self.raw.close()
        super().close()


class _TimedResponse(http.client.HTTPResponse):
    def __init__(self, connection: socket.socket, *args: Any, **kwargs: Any) -> None:
        super().__init__(connection, *args, **kwargs)
        self.fp = io.BufferedReader(_TimedReader(connection, self.fp.detach()))


class _Connection(urllib3.connection.HTTPConnection):
    response_class = _TimedResponse


class _SecureConnection(urllib3.connection.HTTPSConnection):
    response_class = _TimedResponse


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


def _timed(adapter: HTTPAdapter) -> HTTPAdapter:
    adapter.init_poolmanager(connections=32, maxsize=32)
    adapter.poolmanager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}
    return adapter


_UNGUARDED = _timed(HTTPAdapter())
# These connect to the very address that they checked.
_GUARDED = {scheme: _timed(IPFilterAdapter(is_https_proto=scheme == "https")) for scheme in ("http", "https")}
