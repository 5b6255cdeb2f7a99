"""Chromium, against a real `castsearch serve` on the loopback interface."""

import os
import socket
import subprocess
import sys
import time

import httpx
import pytest

from tests.programs import needed
from tests.radio import BULLETIN, TOKEN, episode_id, settings_for_a_copy
from tests.servers import Server

_QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
_PATIENCE_MS = 20_000
# The positions at which sound began, and those at which it was stopped.
NOTE_PLAYING = """
    window.heard = {playing: [], pause: []};
    for (const type in heard) addEventListener(type, event => heard[type].push(event.target.currentTime), true);
"""


@pytest.fixture(scope="session")
def chromium():
    return needed("chromium", "chromium-browser")


@pytest.fixture(scope="session")
def framer():
    """Another site, which may frame ours."""
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def site(framer, station, tmp_path_factory):
    """A client of the server, which runs under a path prefix so that the scripts are held to it too."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"http://127.0.0.1:{port}/radio"
    settings = settings_for_a_copy(station, tmp_path_factory.mktemp("browsed"), CASTSEARCH_PUBLIC_URL=address)
    settings["CASTSEARCH_EMBED_ORIGINS"] = framer.url("")
    outside = {name: value for name, value in os.environ.items() if not name.startswith("CASTSEARCH_")}
    command = [sys.executable, "-m", "castsearch", "serve", "--port", str(port)]
    with subprocess.Popen(command, env=outside | settings) as process:
        try:
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                _wait_for(client, process)
                yield client
        finally:
            process.terminate()


def _wait_for(client, process):
    while process.poll() is None:
        try:
            return client.get("/healthz").raise_for_status()
        except httpx.ConnectError:
            time.sleep(0.1)
    pytest.fail("The server stopped before it answered.")


@pytest.fixture(scope="session")
def bulletin(site):
    return f"episodes/{episode_id(site, BULLETIN)}"


@pytest.fixture(scope="module")
def browser(chromium):
    """For one module only, since Playwright holds the thread's event loop while it runs."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_QUIET)


@pytest.fixture
def open_page(browser, site):
    """A script error or a breach of the Content-Security-Policy fails the test."""
    contexts, faults = [], []

    def open_with(owner=False, **options):
        context = browser.new_context(base_url=str(site.base_url), **options)
        contexts.append(context)
        context.set_default_timeout(_PATIENCE_MS)
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.add_init_script(NOTE_PLAYING)
        if owner:
            assert context.request.post("sign-in", form={"token": TOKEN}).ok
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_with
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(open_page):
    return open_page()
