"""The site behind nginx with https, configured by the very lines that the manual gives."""

import re
import ssl
import subprocess
from pathlib import Path

import httpx
import pytest
import trustme
from playwright.sync_api import expect

from castsearch.web.app import create_app
from tests.conftest import OWNER
from tests.operations.processes import free_port, until
from tests.programs import needed
from tests.radio import TOKEN, settings_for_a_copy
from tests.servers import served

MANUAL = Path(__file__).parents[2] / "docs/reference/deployment.md"
_AROUND = """
daemon off; master_process off; pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path a; uwsgi_temp_path b; scgi_temp_path c;
    server {
        listen 127.0.0.1:%d ssl; ssl_certificate site.pem; ssl_certificate_key site.pem;
        %s
    }
}
"""


@pytest.fixture(scope="module")
def proxy(station, tmp_path_factory):
    """A client of nginx, which trusts its certificate and no other."""
    nginx, folder, port, authority = needed("nginx"), tmp_path_factory.mktemp("nginx"), free_port(), trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "site.pem")
    authority.configure_trust(trust := ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    address, documented = f"https://127.0.0.1:{port}/radio", re.search("```nginx(.*?)```", MANUAL.read_text(), re.S)[1]
    settings = settings_for_a_copy(station, folder, CASTSEARCH_PUBLIC_URL=address, CASTSEARCH_REQUIRE_TOKEN="true")
    with served(create_app(settings)) as behind:
        assert "http://127.0.0.1:8000" in documented
        (folder / "nginx.conf").write_text(_AROUND % (port, documented.replace("http://127.0.0.1:8000", behind)))
        with (
            subprocess.Popen([nginx, "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"]) as process,
            httpx.Client(base_url=address, verify=trust, trust_env=False, timeout=120) as client,
        ):
            try:
                until(lambda: process.poll() is not None or (folder / "nginx.pid").exists())
                client.get("/healthz").raise_for_status()
                yield client
            finally:
                process.terminate()


@pytest.fixture
def page(browser, proxy):
    """Asks for a search of the closed site, and signs in where that leads."""
    with browser.new_context(base_url=str(proxy.base_url), ignore_https_errors=True) as context:
        page = context.new_page()
        page.goto("search?q=swimmers")
        page.get_by_label("Token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(page).to_have_url(f"{proxy.base_url}search?q=swimmers")
        yield page


def test_the_owner_signs_in_with_a_secure_cookie_and_out_again(page, proxy):
    expect(page.locator("mark").first).to_have_text("swimmers")
    (cookie,) = page.context.cookies()
    assert (cookie["secure"], cookie["httpOnly"], cookie["path"]) == (True, True, "/radio")

    page.get_by_role("button", name="Sign out").click()

    expect(page.get_by_label("Token")).to_be_visible()
    assert page.url.startswith(f"{proxy.base_url}sign-in") and page.context.cookies() == []
    assert proxy.get("/api/v1/shows", headers={"Cookie": f"{cookie['name']}={cookie['value']}"}).status_code == 401


def test_a_large_upload_with_a_long_report_gets_through(page):
    files = {f"{'Unreadable ' * 8}{number}.json": b"{" for number in range(40)}
    files["Long.vtt"] = b"WEBVTT\n\nNOTE " + b"x" * 2**21 + b"\n\n00:01.000 --> 00:04.000\nA narwhal came.\n"
    page.goto("library")
    chooser = page.locator("input[name=files]")
    chooser.set_input_files([{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()])

    page.locator("form", has=chooser).get_by_role("button").last.click()

    expect(page.locator("main")).to_contain_text(re.compile(r"Added 1 episode\..*And \d+ more\.", re.DOTALL))


def test_every_address_that_the_site_gives_keeps_https_and_the_prefix(proxy):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list_shows"}}
    headers = OWNER | {"Accept": "application/json, text/event-stream"}

    assert f"{proxy.base_url}shows/1" in proxy.post("/mcp", json=call, headers=headers).text
    assert f"{proxy.base_url}episodes/" in proxy.get("/search.atom?q=swimmers", headers=OWNER).text
    assert proxy.get("no-such-page/", headers=OWNER).status_code == 404
    for path in ("topics", "api/v1/shows"):
        assert proxy.get(f"{path}/?limit=1", headers=OWNER).next_request.url == f"{proxy.base_url}{path}?limit=1"
