import re
from datetime import timedelta

import pytest
from fastapi.testclient import TestClient

from castsearch.manage import sessions
from castsearch.web.access import COOKIE
from castsearch.web.app import create_app
from castsearch.web.pages.routes import ROUTERS
from tests.conftest import OWNER
from tests.radio import TOKEN
from tests.reading import AS_BROWSER, problem, read, sign_in, submit, texts
from tests.subjects import write_show

FORMS = [route.path for router in ROUTERS for route in router.routes if "POST" in route.methods]
OWNERS_FORMS = [re.sub(r"{.*?}", "1", path) for path in FORMS if path != "/sign-in"]


def form_token(client):
    return read(client.get("/library")).xpath("//*[@name='csrf']/@value")[0]


def is_owner(client, **headers):
    return client.get("/api/v1/status", headers=headers).is_success


def test_the_printed_link_signs_in_with_a_cookie_that_scripts_and_other_sites_cannot_use(client):
    key = client.app.state.site.archive.sign_in_key()
    cookie = client.get(f"/sign-in?key={key}", follow_redirects=False).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and "Secure" not in cookie
    assert TOKEN not in cookie and key not in cookie
    assert texts(read(client.get("/library")), "//h1") == ["Library"]
    submit(client, "/library", "/sign-out")
    assert client.get("/library", headers=AS_BROWSER).url.path == "/sign-in"


def test_a_wrong_token_or_link_is_refused_and_guessing_is_cut_short(client):
    assert "not this archive’s token" in problem(client.post("/sign-in", data={"token": "guess"}), 403)
    assert "not for this archive" in problem(client.get("/sign-in?key=guess"), 403)
    assert not client.cookies
    statuses = [client.post("/sign-in", data={"token": f"guess {n}"}).status_code for n in range(20)]
    assert 429 in statuses


def test_a_closed_site_leads_a_browser_to_sign_in_and_then_back(open_station):
    closed = {"CASTSEARCH_REQUIRE_TOKEN": "true", "CASTSEARCH_PUBLIC_URL": "https://localhost/radio"}
    client = open_station("https://localhost", **closed)
    assert client.get("/radio/search?q=walrus").status_code == 401
    asked = client.get("/radio/search?q=walrus", headers=AS_BROWSER)
    assert client.get(read(asked).xpath("//link[@rel='stylesheet']/@href")[0]).status_code == 200
    back = submit(client, str(asked.url), "/sign-in", token=f" {TOKEN}\n")
    assert str(back.url) == "https://localhost/radio/search?q=walrus"
    assert "Path=/radio" in back.history[0].headers["set-cookie"] and "Secure" in back.history[0].headers["set-cookie"]


@pytest.mark.only_on("sqlite")
def test_signing_in_never_leads_off_the_site(client):
    for wanted in ["//example.org", "https://example.org", "/\\example.org", "/\t/example.org", "/a\r\nX: y"]:
        response = client.post("/sign-in", data={"token": TOKEN, "next": wanted}, follow_redirects=False)
        assert response.headers["location"] == "/"


def test_a_visitor_sees_no_form_that_changes_anything(visitor):
    for path in ("/", "/episodes/1?t=0&correct=1", "/shows/1", "/topics/1"):
        assert not read(visitor.get(path)).xpath("//form[@method='post'] | //*[@name='csrf']")
        assert read(visitor.get(path, headers=OWNER)).xpath("//form[@method='post']")


def test_every_form_needs_the_cookie_its_own_token_and_this_site(open_station):
    client = open_station()
    sign_in(client)
    csrf, session = form_token(client), client.cookies.pop(COOKIE)
    assert len(OWNERS_FORMS) > 15
    assert {client.post(path, data={"csrf": csrf}).status_code for path in OWNERS_FORMS} == {401}
    client.cookies.set(COOKIE, session)
    for forged in ({}, {"csrf": "salt.0"}, {"csrf": "é"}):
        assert {client.post(path, data=forged).status_code for path in OWNERS_FORMS} == {403}
    elsewhere = {"Sec-Fetch-Site": "same-site"}
    assert {client.post(path, data={"csrf": csrf}, headers=elsewhere).status_code for path in OWNERS_FORMS} == {403}


def test_signing_out_ends_the_session_for_every_copy_of_its_cookie_and_for_no_other(client, castsearch, tmp_path):
    castsearch("add", write_show(tmp_path / "Show", ("opera",), 1))
    other = client.app.state.site.archive.start_session()
    sign_in(client)
    copy, csrf = {"Cookie": f"{COOKIE}={client.cookies[COOKIE]}"}, form_token(client)
    submit(client, "/library", "/sign-out")

    assert client.post("/shows/1/remove", data={"csrf": csrf}, headers=copy).status_code == 401
    assert not is_owner(client, **copy)
    assert is_owner(client, Cookie=f"{COOKIE}={other}")


def test_a_form_of_one_session_is_refused_in_another(client):
    csrf = form_token(sign_in(client))
    client.cookies.clear()
    assert sign_in(client).post("/library/retry", data={"csrf": csrf}).status_code == 403


def test_the_link_works_once_and_is_no_cookie(client, facade):
    key = facade.sign_in_key()
    assert not is_owner(client, Cookie=f"{COOKIE}={key}")
    client.head(f"/sign-in?key={key}")
    client.get(f"/sign-in?key={key}")
    assert is_owner(client)
    client.cookies.clear()
    assert "has been used" in problem(client.get(f"/sign-in?key={key}"), 403)


def test_sessions_and_links_expire(client, facade, monkeypatch):
    monkeypatch.setattr(sessions, "LIFETIMES", dict.fromkeys(sessions.LIFETIMES, timedelta(seconds=-1)))
    assert not is_owner(client, Cookie=f"{COOKIE}={facade.start_session()}")
    assert client.get(f"/sign-in?key={facade.sign_in_key()}").status_code == 403


@pytest.mark.parametrize("through", ["command", "api", "page"])
def test_a_new_token_ends_the_old_one_and_every_session_and_link_at_once(environment, castsearch, through):
    environment["CASTSEARCH_TOKEN"] = ""
    with TestClient(create_app(environment), base_url="http://localhost") as client:
        archive = client.app.state.site.archive
        old, key, session = (
            {"Authorization": f"Bearer {archive.token()}"},
            archive.sign_in_key(),
            archive.start_session(),
        )
        if through == "command":
            new = castsearch("token", "--new").stdout.strip()
        elif through == "api":
            new = client.post("/api/v1/token", headers=old).json()["token"]
        else:
            client.post("/sign-in", data={"token": archive.token()})
            (new,) = read(submit(client, "/library", "/library/token")).xpath("//*[@id='token']/text()")
            assert is_owner(client)
            client.cookies.clear()

        assert not is_owner(client, **old) and not is_owner(client, Cookie=f"{COOKIE}={session}")
        assert client.get(f"/sign-in?key={key}").status_code == 403
        assert is_owner(client, Authorization=f"Bearer {new}") and castsearch("token").stdout.strip() == new


def test_a_token_from_the_environment_is_changed_there_and_that_ends_the_sessions(environment, castsearch, facade):
    session = facade.start_session()
    assert "CASTSEARCH_TOKEN" in castsearch("token", "--new", status=1).stderr
    with TestClient(create_app(environment | {"CASTSEARCH_TOKEN": "another"}), base_url="http://localhost") as client:
        assert not is_owner(client, Cookie=f"{COOKIE}={session}")


def test_a_restore_does_not_reopen_a_session(facade, tmp_path):
    session = facade.start_session()
    facade.backup(tmp_path / "saved.zip")
    facade.end_session(session)
    facade.restore(tmp_path / "saved.zip")
    assert not facade.has_session(session)


def test_nothing_that_the_owner_is_sent_may_be_stored_but_the_static_files(owner, visitor):
    for path in ("/", "/episodes/1", "/library", "/no-such-page", "/api/v1/episodes/1/segments", "/search.csv?q=the"):
        assert owner.get(path).headers["cache-control"] == "no-store"
    assert (
        "immutable"
        in owner.get(read(owner.get("/")).xpath("//link[@rel='stylesheet']/@href")[0]).headers["cache-control"]
    )
    assert visitor.get("/").headers["cache-control"] == "private, no-cache"
