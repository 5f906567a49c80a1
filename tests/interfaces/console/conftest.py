"""One small demo venue, served to Debian's Chromium. Each file of tests has its own copy."""

import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

from croupier.application import Casino
from croupier.application.simulation.demo import VENUE, play_demo, tokens_file
from croupier.infrastructure.settings import Settings
from support.serving import serving


@pytest.fixture(scope="session")
def played_demo(new_database, tmp_path_factory):
    where = {"home": tmp_path_factory.mktemp("console"), "database_url": new_database()}
    play_demo(Settings(**where), coups=80, seed=1, progress=lambda done, total: None).close()
    return where


@pytest.fixture(scope="module")
def demo_venue(played_demo, new_database, tmp_path_factory):
    """What ``Casino.open`` needs. What one file's tests add to it must not reach another's."""
    home = shutil.copytree(played_demo["home"], tmp_path_factory.mktemp("copy") / "home")
    url = new_database(copy_of=played_demo["database_url"])
    return {"name": VENUE, "home": home, "database_url": url}


@pytest.fixture(scope="module")
def demo(demo_venue):
    """The service, with ``url``, ``casino``, and the staff's ``tokens`` by role."""
    with serving(Casino.open(**demo_venue)) as served:
        served.casino = served.service.casino
        served.tokens = json.loads(tokens_file(served.service.context).read_text())
        yield served


@pytest.fixture(scope="module")
def browser():
    """Not for the whole run, because Playwright keeps an event loop going in this thread."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "install chromium, or let ./run test do it"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page_as(browser, request):
    """``page_as("compliance")`` is a page signed in to the demo, and takes relative addresses.

    For another venue give a token and ``served``. Other options go to the browser's context.
    A script error, a breach of the content security policy or a missing asset fails the test.
    """
    contexts, complaints = [], []

    def complain(message):
        is_the_page_itself = message.text.startswith("Failed to load") and (
            "/static/" not in message.location["url"]
        )
        # A test's own service may stop while a page still fetches its icon.
        has_stopped = "net::ERR_CONNECTION_" in message.text or "ERR_EMPTY_RESPONSE" in message.text
        if message.type in ("error", "warning") and not (is_the_page_itself or has_stopped):
            complaints.append(message.text)

    def open_page(role=None, served=None, **options):
        served = served or request.getfixturevalue("demo")
        contexts.append(browser.new_context(base_url=served.url, **options))
        page = contexts[-1].new_page()
        page.on("console", complain)
        page.on("pageerror", lambda error: complaints.append(str(error)))
        if role:
            form = contexts[-1].request.get("/sign-in").text()
            csrf = form.partition('name="csrf" value="')[2].partition('"')[0]
            token = getattr(served, "tokens", {}).get(role, role)
            answer = contexts[-1].request.post(
                "/sign-in", form={"csrf": csrf, "token": token}, max_redirects=0
            )
            assert answer.status == 303, answer.text()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []
