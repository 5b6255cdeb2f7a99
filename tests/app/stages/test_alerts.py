import email
import email.policy
import json
import logging
import socket
import threading
from datetime import UTC, date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from aiosmtpd.controller import Controller

from castsearch import BadInput, CastsearchError
from castsearch.stages.alerts.news import untold
from tests.ads import READ, chat
from tests.conftest import OWNER
from tests.reading import notices, problem, read, sign_in, submit, texts
from tests.subjects import write_episode

SECRET = "s3cret-of-the-hook"
TODAY = datetime.now(UTC).date()


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook():
    with HTTPServer(("127.0.0.1", 0), _Hook) as server:
        server.posts, server.status = [], 200
        server.address = f"json://127.0.0.1:{server.server_port}/{SECRET}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def publish(facade, tmp_path):
    """Write episodes of a show, one for each day, and sync."""

    def write(texts, days=(TODAY,), show="Harbour", **options):
        for day in days:
            write_episode(tmp_path / show / f"{day}.json", texts)
        facade.add(tmp_path / show, **options)
        return facade.sync()

    return write


def days_of_2020(count):
    return [date(2020, 1, 1) + timedelta(number) for number in range(count)]


def test_a_new_mention_is_told_once_with_its_words_and_link(facade, publish, hook):
    publish(["An old walrus."], [TODAY - timedelta(1)])
    facade.add_alert("walrus", hook.address, origin="https://archive.example")
    facade.sync()
    assert hook.posts == []

    publish(["Nothing yet.", "Two walruses said hello @everyone.", "A wall of rust."])
    facade.sync()

    (post,) = hook.posts
    assert post["title"] == "Castsearch: 1 new mention of “walrus”"
    words, source, link = post["message"].splitlines()
    assert (
        words.startswith("“Two walruses said hello") and "@everyone" not in words and "Harbour, at about 0:3" in source
    )
    assert link == "https://archive.example" + facade.search("walruses", sort="newest").hits[0].url
    assert facade.alerts()[0].last_told and facade.status().pending == []


def test_a_new_transcript_tells_only_the_mentions_that_it_adds(facade, publish, hook):
    facade.add_alert("walrus", hook.address)
    publish(["First a walrus.", *chat(1, 2), "Then a wall Russ."])
    publish(["Well then.", "First a walrus, yes.", *chat(1, 2), "Then a walrus."])
    publish(["First a walrus.", *chat(1, 2), "Then a walrus!"])

    assert [post["message"].splitlines()[0] for post in hook.posts] == ["“First a walrus.”", "“Then a walrus.”"]
    assert untold([5, 300, 900], [290]) == [5, 900] and untold([5], [5, 300]) == []


def test_a_back_catalogue_is_passed_over_but_what_follows_it_is_told(facade, publish, hook):
    facade.add_alert("walrus", hook.address)
    publish(["A walrus of long ago."], days_of_2020(5))
    assert hook.posts == []

    publish(["A later walrus."], days_of_2020(9)[5:])

    (post,) = hook.posts
    assert "4 new mentions" in post["title"] and "long ago" not in post["message"]


@pytest.mark.only_on("sqlite")
def test_many_mentions_make_one_message(facade, publish, hook):
    facade.add_alert("walrus", hook.address)
    publish([f"Walrus number {number}." for number in range(60)])

    (post,) = hook.posts
    assert post["message"].count("Walrus number") == 50
    assert post["message"].endswith("And 10 more: http://127.0.0.1:8000/search?q=walrus&sort=added")


@pytest.mark.only_on("sqlite")
def test_an_ad_is_no_mention_though_the_talk_around_it_is(facade, publish, hook):
    for query in ("zephyrine", "gannet"):
        facade.add_alert(query, hook.address)
    publish([*chat(1), f"Yeah, I think that was it. {READ} Okay, so I guess you were saying a gannet?", *chat(2)])

    assert [post["title"] for post in hook.posts] == ["Castsearch: 1 new mention of “gannet”"]


def test_private_episodes_and_other_shows_are_told_only_if_asked_for(facade, publish, hook):
    publish(["Nothing."], show="Other")
    facade.add_alert("walrus", hook.address)
    facade.add_alert("walrus", hook.address, show="Other", private=True)
    facade.add_alert("secret", hook.address, private=True)
    publish(["A secret walrus."], private=True)

    assert [post["title"] for post in hook.posts] == ["Castsearch: 1 new mention of “secret”"]
    facade.remove_show("Harbour")
    with pytest.raises(CastsearchError):
        facade.as_visitor().alerts()


@pytest.mark.only_on("sqlite")
def test_a_failed_delivery_is_shown_and_retried_and_its_address_stays_secret(facade, publish, hook, client, caplog):
    caplog.set_level(logging.INFO)
    facade.add_alert("walrus", hook.address)
    hook.status = 500
    (failure,) = publish(["A walrus."]).failures
    facade.sync()
    facade.sync()  # The second failure has it wait.

    library = sign_in(client).get("/library").text
    assert len(hook.posts) == 2 and "error 500" in failure and "error 500" in library and "Not delivered" in library
    assert SECRET not in f"{library} {failure} {caplog.text} {facade.status()} {client.get('/api/v1/alerts').text}"

    hook.status = 200
    facade.retry()
    facade.sync()
    facade.sync()
    assert len(hook.posts) == 3 and "A walrus." in hook.posts[-1]["message"] and facade.status().problems == []


@pytest.mark.only_on("sqlite")
def test_mentions_arrive_by_mail(castsearch, publish):
    class Mailbox(list):
        async def handle_DATA(self, _server, _session, envelope):
            self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as free:
        port, mailbox = free.getsockname()[1], Mailbox()
    (smtp := Controller(mailbox, "127.0.0.1", port, server_hostname="localhost")).start()
    try:
        castsearch("alerts", "add", "walrus", "--to", f"mailto://127.0.0.1:{port}?from=a@example.org&to=b@example.org")
        castsearch("alerts", "test", 1)
        publish(["A walrus & a <b>seal</b> in Malmö."])
    finally:
        smtp.stop()

    assert [each["Subject"] for each in mailbox] == ["Castsearch: a test", "Castsearch: 1 new mention of “walrus”"]
    assert "in Malmö" in mailbox[1].get_body(("plain",)).get_content()
    assert "not delivered" in castsearch("alerts", "test", 1, status=1).output
    assert "walrus" in castsearch("alerts", "list").output
    castsearch("alerts", "remove", 1)
    assert castsearch("alerts", "list").output == ""


def test_a_bad_alert_is_refused_without_repeating_its_address(facade, hook):
    facade.add_alert("walrus", hook.address)
    addresses = (f"nothing://{SECRET}", "", f"{hook.address} {hook.address}2")
    for query, address in [("walrus", hook.address), (" ", hook.address), *(("seal", each) for each in addresses)]:
        with pytest.raises(BadInput) as refusal:
            facade.add_alert(query, address)
        assert SECRET not in str(refusal.value)


@pytest.mark.only_on("sqlite")
def test_the_owner_manages_alerts_by_the_api_and_the_pages(client, hook):
    made = client.post("/api/v1/alerts", json={"query": "seal", "address": hook.address}, headers=OWNER)
    assert made.status_code == 201 and made.json()["service"] == "JSON" and SECRET not in made.text
    assert client.get("/api/v1/alerts").status_code == 401 and "Send to" not in client.get("/follow?q=seal").text
    assert client.delete("/api/v1/alerts/1", headers=OWNER).status_code == 204

    sign_in(client)
    assert "Apprise" in problem(submit(client, "/follow?q=walrus", "/alerts", address="me@example.org"), 422)
    saved = submit(client, "/follow?q=walrus&speaker=Mara", "/alerts", address=hook.address)
    assert texts(read(saved), "//*[@id='alerts']//li/div") == ["walrus Mara By JSON Nothing sent yet"]
    assert notices(submit(client, "/library", "/2/test")) == ["The test message was delivered."] and hook.posts
    assert not read(submit(client, "/library", "/2/remove")).xpath("//*[@id='alerts']//li")
