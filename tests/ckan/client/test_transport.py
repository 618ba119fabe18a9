import gzip
import socket
import time
from email.utils import formatdate

import pytest

from ckan import limits
from ckan.client import transport
from ckan.models import Portal
from tests.support.ckan_stand_in import Response, failure, success


def search(api, server_url="test", **arguments):
    return api.call("ckan_package_search", server_url=server_url, **arguments)


def redirect(url):
    return lambda call: Response(b"", 302, {"Location": url})


def in_turn(*replies):
    remaining = iter(replies)
    return lambda call: next(remaining, None)


@pytest.fixture
def pauses(monkeypatch):
    waited = []
    monkeypatch.setattr(transport.time, "sleep", waited.append)
    return waited


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_an_unregistered_private_address_is_never_contacted(serve, api, host):
    server = serve()
    answer = search(api, f"http://{host}:{server.server_port}")
    assert (answer.status, server.calls) == (400, [])
    assert "not a public address" in answer.error


def test_a_name_that_resolves_to_a_private_address_is_refused(serve, api, monkeypatch):
    server = serve()
    loopback = socket.getaddrinfo("127.0.0.1", server.server_port, type=socket.SOCK_STREAM)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **kwargs: loopback)
    assert (search(api, f"http://inner.test:{server.server_port}").status, server.calls) == (400, [])


def test_a_public_portal_needs_no_registering_and_cannot_redirect_inwards(serve, api, public_names):
    public, private = serve(), serve(name="private")
    public_names.add("portal.test")
    assert search(api, f"http://portal.test:{public.server_port}").data["count"] == 0

    public.intercept = redirect(f"{private.url}/api/3/action/package_search")
    assert search(api, f"http://portal.test:{public.server_port}", rows=1).status == 400
    assert not private.calls


def test_registering_allows_one_scheme_host_and_port(serve, api):
    registered, other = serve(name="test"), serve()
    port = registered.server_port
    for url in (other.url, f"http://localhost:{port}", f"https://127.0.0.1:{port}"):
        assert search(api, url).status == 400
        registered.intercept = redirect(url)
        assert search(api).status == 400
    assert (len(registered.calls), other.calls) == (3, [])

    registered.intercept = in_turn(Response(b"", 301, {"Location": "/moved/package_search"}))
    assert search(api).data["count"] == 0


def test_a_cached_answer_does_not_outlive_the_permission(serve, api):
    serve(name="test")
    assert search(api).status == 200
    Portal.objects.update(may_be_private=False)
    assert search(api).status == 400


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Response(b"\n<!DOCTYPE html><p>Welcome"), "an HTML page (HTTP 200). This may be a firewall's"),
        (Response(b"<html>", 404), "or there may be no CKAN API at this address"),
        (Response(b"<html>", 403), "This may be a firewall's"),
        (Response({"items": []}), "JSON that is not CKAN's"),
        (Response(b"[" * 100_000), "something other than JSON"),
        (success("text"), "a format that is not CKAN's"),
        (Response(b"", 302, {"Location": "/again"}), "redirects more than 5 times"),
        (Response(b"", 302, {"Location": "ftp://files.test"}), "not a valid http or https URL"),
        (Response(b"plain", 200, {"Content-Encoding": "gzip"}), "failed or was cut short"),
    ],
)
def test_what_is_not_a_ckan_answer_is_named(serve, api, reply, cause):
    serve(lambda call: reply, name="test")
    answer = search(api)
    assert answer.status == 502
    assert cause in answer.error


def test_a_page_from_a_portal_that_passed_its_check_is_not_blamed_on_the_address(serve, api):
    serve(lambda call: Response(b"<html>Back soon"), name="test")
    Portal.objects.update(datasets=5)
    answer = search(api)
    assert (answer.status, "has answered as a CKAN portal before" in answer.error) == (502, True)


@pytest.mark.parametrize(
    "cause",
    [
        """SolrError("Failed to connect to server at http://solr: HTTPConnectionPool(host=\\'solr\\')")""",
        "SolrError(\\'Solr responded with an error (HTTP 503): [Reason: SolrCore is loading]\\')",
    ],
)
def test_a_solr_outage_is_the_portals_fault(serve, api, cause):
    message = f"Search error: 'SOLR returned an error running query: {{}} Error: {cause}'"
    serve(lambda call: failure(409, "Search Error", message), name="test")
    answer = search(api)
    assert (answer.status, answer.error.endswith("is not available. Try again later.")) == (502, True)


def test_a_failure_to_connect_is_named(serve, api):
    assert "cannot be resolved" in search(api, "nowhere.test").error
    plain = serve()
    Portal.objects.create(name="tls", url=plain.url.replace("http", "https"))
    assert "TLS" in search(api, "tls").error


@pytest.mark.parametrize("status", [200, 302])
def test_a_reply_is_capped_after_decompression(serve, api, monkeypatch, status):
    monkeypatch.setattr(limits, "MAX_REPLY_MB", 1)
    headers = {"Content-Encoding": "gzip", "Location": "/elsewhere"}
    serve(lambda call: Response(gzip.compress(b" " * 3_000_000), status, headers), name="test")
    assert "larger than 1 MB" in search(api).error


@pytest.mark.parametrize(
    ("start", "drip"),
    [
        (b"", b""),
        (b"HTTP/1.1 200 OK\r\nX: ", b"x"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n", b" "),
    ],
    ids=["silent", "headers", "body"],
)
def test_the_deadline_is_for_the_whole_answer(serve, rest, monkeypatch, start, drip):
    def for_ever(connection):
        connection.write(start)
        while not server.closing.wait(0.02):
            connection.write(drip)

    monkeypatch.setattr(limits, "DEADLINE_SECONDS", 0.3)
    server = serve(lambda call: for_ever, name="test")
    answer = search(rest)
    assert answer.status == 504
    assert "timed out" in answer.error


def test_retries_wait_as_long_as_the_portal_asks(serve, api, pauses):
    later = formatdate(time.time() + 10, usegmt=True)
    server = serve(name="test")
    server.intercept = in_turn(
        Response(b"", 429, {"Retry-After": 3}), Response(b"", 503, {"Retry-After": later})
    )
    assert search(api).data["count"] == 0
    assert pauses == [3, pytest.approx(8, abs=2.5)]


def test_a_wait_beyond_the_deadline_is_passed_on(serve, rest, pauses):
    server = serve(lambda call: Response(b"", 429, {"Retry-After": 600}), name="test")
    response = rest.client.get("/ckan/package_search", {"server_url": "test"})
    assert (response.status_code, response["Retry-After"], len(server.calls), pauses) == (503, "600", 1, [])


def test_retries_are_bounded_and_only_successes_are_cached(serve, api):
    server = serve(name="test")
    server.intercept = in_turn(
        lambda connection: None, Response(b"", 502), Response(b"", 503), Response(b"", 500)
    )
    assert (search(api).status, len(server.calls)) == (502, 3)
    assert (search(api).status, len(server.calls)) == (502, 4)
    assert (search(api).status, search(api).status, len(server.calls)) == (200, 200, 5)


def test_a_connection_is_reused_and_a_long_query_is_posted(serve, api):
    server = serve(name="test")
    search(api, q="title:a")
    search(api, q="title:" + "é" * 1000)
    first, second = server.calls
    assert (first.posted, second.posted, second.client_port) == (False, True, first.client_port)
