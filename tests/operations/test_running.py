"""Logs, metrics, the schedule, and stopping."""

import logging
import os
import re
import signal
import socket
import threading

import pytest
from prometheus_client.parser import text_string_to_metric_families

from castsearch.logs import start_logging
from castsearch.settings import read_settings
from tests.conftest import OWNER
from tests.operations.processes import PATIENCE_SECONDS, select, serving, started, titles, until
from tests.podcasts import item, rss, vtt
from tests.servers import Reply
from tests.subjects import write_episode

pytestmark = pytest.mark.only_on("sqlite")


def scrape(client, **options):
    families = text_string_to_metric_families(client.get("/metrics", **options).text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_metrics_count_requests_by_route_and_keep_private_counts_for_the_owner(castsearch, show, client, tmp_path):
    write_episode(tmp_path / "Private" / "one.json", ["Four words of mine."])
    castsearch("add", show)
    castsearch("add", tmp_path / "Private", "--private")
    client.refresh()
    for path in ("/api/v1/episodes/1", "/api/v1/episodes/2", "/api/v1/episodes/999", "/made/up", "/also/made/up"):
        client.get(path)
    public, everything = scrape(client), scrape(client, headers=OWNER)
    assert public["castsearch_requests_total", "GET", "/api/v1/episodes/{episode_id}", "200"] == 2
    assert public["castsearch_request_seconds_count", "/api/v1/episodes/{episode_id}"] == 3
    assert public["castsearch_requests_total", "GET", "other", "404"] == 2
    assert (public["castsearch_episodes",], everything["castsearch_episodes",]) == (16, 17)
    assert everything["castsearch_words",] - public["castsearch_words",] == 4
    assert everything["castsearch_index_lag_changes",] == everything["castsearch_problems_failed",] == 0
    assert ("castsearch_problems_failed",) not in public


def test_secrets_are_kept_out_of_log_lines_and_tracebacks(capsys):
    address = "postgresql://me:pass%40word@localhost/castsearch"
    start_logging(read_settings({"CASTSEARCH_TOKEN": "open-sesame", "CASTSEARCH_DATABASE_URL": address}))
    error = ValueError(f"{address} pass@word open-sesame https://example.org/feed?token=abc https://example.org/rss")
    logging.getLogger("a.library").error("It failed", exc_info=error)
    line = capsys.readouterr().err
    assert "It failed" in line and "https://example.org/rss" in line
    assert not re.search("word|sesame|abc", line)


def test_a_server_logs_its_work_but_no_secret_and_no_query(environment, server, tmp_path):
    log = tmp_path / "log"
    feed = server.serve("/private/s3cr3tpart/feed", rss(item(1, audio=None)))
    with serving(environment | {"CASTSEARCH_LOG_LEVEL": "debug"}, log) as client:
        client.post("/api/v1/feeds", json={"url": feed}, headers=OWNER).raise_for_status()
        server.serve("/private/s3cr3tpart/feed", "", status=500)
        client.get("/api/v1/search?q=embarrassing")
        client.get("/sign-in?key=s3cr3tkey")
        client.get("/forged%0A2030 ERROR line")
        client.post("/api/v1/sync", headers=OWNER)
        until(lambda: "`castsearch sync` ended" in log.read_text())
    text = log.read_text()
    assert re.search(r"Z INFO .* 127.0.0.1 POST '/api/v1/feeds' 201 \d+ ms", text) and "/api/v1/search' 200" in text
    assert not re.search("s3cr3t|test-token|embarrassing|\n2030 ERROR", text)


def test_sigterm_lets_a_request_finish_and_stops_the_sync_under_way(environment, castsearch, server, tmp_path):
    log, released = tmp_path / "log", threading.Event()
    castsearch("add", server.serve("/feed", rss(item(1, audio=None))))
    server.route("/feed", lambda _: released.wait(PATIENCE_SECONDS) and Reply(status=304))
    with serving(environment, log) as client, socket.create_connection(("127.0.0.1", client.base_url.port)) as upload:
        client.post("/api/v1/sync", headers=OWNER)
        until(lambda: len(server.requests_for("/feed")) == 2)
        body = vtt("Last words").encode()
        head = f"Host: localhost\r\nAuthorization: Bearer test-token\r\nContent-Length: {len(body)}\r\n"
        upload.sendall(f"POST /api/v1/uploads?name=last.vtt HTTP/1.1\r\n{head}Expect: 100-continue\r\n\r\n".encode())
        assert b" 100 " in upload.recv(1000)
        client.process.terminate()
        upload.sendall(body)
        assert b" 201 " in upload.recv(1000)
        assert client.process.wait() == 0
        with pytest.raises(ProcessLookupError):
            os.killpg(client.process.pid, 0)
    released.set()
    assert "Traceback" not in log.read_text()
    assert select(environment, "SELECT text FROM segments") == [("Last words",)]


def test_a_server_syncs_on_its_interval_and_stops_cleanly_on_ctrl_c(environment, castsearch, tmp_path):
    write_episode(tmp_path / "Show" / "one.json", ["A harbour."])
    castsearch("add", tmp_path / "Show")
    write_episode(tmp_path / "Show" / "two.json", ["A lighthouse."])
    with serving(environment | {"CASTSEARCH_SYNC_MINUTES": "0.01"}, tmp_path / "log") as client:
        until(lambda: titles(client, "lighthouse") == {"two"})
        client.process.send_signal(signal.SIGINT)
        assert client.process.wait() == 0


def test_sync_can_stay_and_repeat_until_it_is_stopped(environment, castsearch, server, tmp_path):
    castsearch("add", server.serve("/feed", rss(item(1, audio=None))))
    with started(environment, tmp_path / "log", "castsearch", "sync", "--every", 0.01) as process:
        until(lambda: len(server.requests_for("/feed")) >= 3)
        process.terminate()
        assert process.wait() == 0


def test_a_sync_every_0_minutes_stays_and_does_nothing(environment, castsearch, tmp_path):
    with started(environment, tmp_path / "log", "castsearch", "sync", "--every", 0) as process:
        until(lambda: "turned off" in (tmp_path / "log").read_text())
        process.terminate()
        assert process.wait() == 0
    assert "Started" not in (tmp_path / "log").read_text()
    assert "not a number of minutes" in castsearch("sync", "--every", "nan", status=2).stderr
