import pytest

from tests.support.chromium import DESKTOP, chromium, log_in
from tests.support.installation import scratch_installation


@pytest.fixture(scope="module")
def installation():
    with scratch_installation(SPECR_WEB_PROCESSES="1") as installation:
        yield installation


@pytest.fixture(scope="module")
def server(installation):
    """A real `specr serve` with its worker, on an empty database."""
    with installation.serving() as server:
        yield server


# Not for the whole session: Django refuses queries while Playwright's event loop runs.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visitor(browser, server):
    """A page that fails the test on a console error, or on a request to any other host."""
    context = browser.new_context(base_url=server.url, viewport=DESKTOP)
    problems = []
    context.on("request", lambda request: request.url.startswith(server.url) or problems.append(request.url))
    context.on("console", lambda note: note.type == "error" and problems.append((note.text, note.location)))
    context.on("weberror", lambda event: problems.append(str(event.error)))
    yield context.new_page()
    context.close()
    assert problems == []


@pytest.fixture
def page(visitor, server):
    """The same, logged in as a superuser."""
    log_in(visitor, server)
    return visitor
