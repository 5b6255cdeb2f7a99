"""Walk the application's own list of routes, so that a new one cannot be forgotten."""

import itertools
import re

import pytest
from fastapi.routing import iter_route_contexts

from castsearch.web.rendering.forms import form_token
from tests.conftest import OWNER
from tests.operations.processes import every_row
from tests.podcasts import vtt
from tests.sounds import encoded, sweep
from tests.subjects import conversation, write_episode

READS = {"GET", "HEAD", "OPTIONS"}
STORE_NOTHING = {"/api/v1/analyze", "/analyze", "/sign-in", "/mcp"}
OPEN_WHEN_CLOSED = ("/sign-in", "/static/", "/healthz", "/robots.txt", "/favicon.ico")
# A private title, speaker, folder and word. No request holds these, so none can be an echo.
SECRETS = re.compile("clandestine|whisperer|zanzibar", re.IGNORECASE)
QUERIES = ["q=harbour", "q=zanzib*&mode=keyword", "q=zanzib", "q=zansibar", "q=speaker:whisp", "q=show:cland", ""]


def routes(client):
    found = [
        (method, each.path) for each in iter_route_contexts(client.app.routes) for method in each.methods or ["GET"]
    ]
    assert {("GET", "/library"), ("POST", "/api/v1/feeds")} < set(found)
    return found


def filled(path, number):
    return re.sub(r"{.*?}", str(number), path)


@pytest.fixture
def private_show(castsearch, show, tmp_path):
    """Show 1, with episodes 1 and 2 and their segments, is private. So is episode 3, in a public show."""
    folder = tmp_path / "Clandestine"
    write_episode(folder / "clandestine one.json", ["The harbour of Zanzibar.", *conversation("sailing", 99)])
    (folder / "clandestine two.vtt").write_text(vtt("Zanzibar has a harbour").replace("Mara", "Whisperer"))
    (folder / "clandestine two.wav").write_bytes(encoded(sweep(5)))
    castsearch("add", folder, "--private")
    write_episode(tmp_path / "Mixed" / "clandestine three.json", ["Zanzibar again, and its harbour."])
    castsearch("add", tmp_path / "Mixed", show)
    castsearch("edit", "--episode", 3, "--private")
    castsearch("sync")


@pytest.mark.usefixtures("private_show")
def test_no_write_is_reached_without_the_token(client, environment):
    site = client.app.state.site
    session = site.archive.start_session()
    before = every_row(environment)
    cookie = {"Cookie": f"castsearch_owner={session}"}  # A browser adds it to another site's form too.
    strangers = [({}, {}), ({"Authorization": "Bearer wrong"}, {}), ({}, {"csrf": form_token(session)}), (cookie, {})]
    for (method, path), (headers, form) in itertools.product(routes(client), strangers):
        if method not in READS and path not in STORE_NOTHING:
            for body in ({"data": form}, {"json": {"title": "Defaced"}}):
                answer = client.request(method, filled(path, 4), headers=headers, follow_redirects=False, **body)
                assert answer.status_code in (401, 403), (method, path, headers, body)
    assert every_row(environment) == before and not site.archive.runtime.background.busy_with


@pytest.mark.usefixtures("private_show")
def test_no_route_shows_a_visitor_anything_private(client, environment):
    before, shown_to_owner = every_row(environment), set()
    for path in {path for method, path in routes(client) if method == "GET"}:
        extras = ["", "&show=1", "&episode=2"] if "{" not in path else ["&start=1&end=2"]
        numbers, queries = ((1, 2, 3, 20), QUERIES[:1]) if "{" in path else ((1,), QUERIES)
        for number, query, extra in itertools.product(numbers, queries, extras):
            url = f"{filled(path, number)}?{query}{extra}"
            # The owner goes first, so that anything that is cached for one and served to the other shows.
            if path not in shown_to_owner and SECRETS.search(client.get(url, headers=OWNER).text):
                shown_to_owner.add(path)
            answer = client.get(url)
            assert answer.status_code < 500 and not SECRETS.search(f"{answer.text} {answer.headers}"), url
            if re.search("{(episode|segment)", path) or (number == 1 and "{show" in path):
                assert answer.status_code in (401, 404) or answer.url.path == "/sign-in" or number == 20, url
            assert not answer.headers.get("content-type", "").startswith("audio/"), url
    assert not SECRETS.search(client.post("/api/v1/analyze", json={"text": "harbour"}).text)
    assert len(shown_to_owner) > 12, "the secrets must be there to be found"
    assert every_row(environment) == before


@pytest.fixture
def closed(environment):
    environment["CASTSEARCH_REQUIRE_TOKEN"] = "true"


@pytest.mark.only_on("sqlite")
@pytest.mark.usefixtures("closed", "private_show")
def test_a_closed_site_answers_nothing_without_the_token(client):
    for method, path in routes(client):
        if not path.startswith(OPEN_WHEN_CLOSED):
            answer = client.request(method, f"{filled(path, 4)}?q=harbour", follow_redirects=False)
            assert answer.status_code == 401 or answer.headers.get("location", "").startswith("/sign-in"), (
                method,
                path,
            )
    assert "Subjects" not in client.get("/sign-in").text + client.get("/no-such-page").text
    assert client.get("/api/v1/search?q=harbour", headers=OWNER).json()["hits"]
    assert "<mark>" in client.post("/sign-in", data={"token": "test-token", "next": "/search?q=harbour"}).text
