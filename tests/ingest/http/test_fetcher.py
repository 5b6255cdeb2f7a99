import gzip
import itertools
import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from castsearch_ingest.errors import BadInput
from castsearch_ingest.http.addresses import Access
from castsearch_ingest.http.fetcher import REQUESTS_PER_HOST, Fetcher, Limits
from castsearch_ingest.http.responses import FetchFailed, Validators
from tests.servers import Reply


@pytest.fixture
def fetcher():
    with Fetcher() as fetcher:
        yield fetcher


@pytest.fixture
def access(server):
    return Access(server.url("/feed"))


def test_a_request_names_the_product_and_can_be_conditional(server, fetcher, access):
    url = server.serve("/a", "hello", "text/plain; charset=utf-8")
    first = fetcher.get(url, access)
    assert (first.body, first.content_type, first.unchanged) == (b"hello", "text/plain", False)
    assert fetcher.get(url, access, first.validators).unchanged
    assert server.requests[0].headers["User-Agent"].startswith("Castsearch/")


def test_a_link_or_redirect_to_another_private_origin_is_never_requested(server, other_server, fetcher, access):
    inside = other_server.serve("/inside", "private")
    for url in (inside, server.redirect("/hop", inside)):
        with pytest.raises(BadInput, match="not a public address"):
            fetcher.get(url, access)
    assert other_server.requests == []


def test_one_feeds_trusted_connection_is_not_lent_to_another(other_server, fetcher, access):
    inside = other_server.serve("/inside", "private")
    assert fetcher.get(inside, Access(inside)).body == b"private"
    with pytest.raises(BadInput, match="not a public address"):
        fetcher.get(inside, access)


@pytest.mark.parametrize("allowed", ["127.0.0.1", "127.0.0.1:{port}"])
def test_a_named_private_host_is_allowed(other_server, access, allowed):
    with Fetcher([allowed.format(port=other_server.server_port)]) as fetcher:
        assert fetcher.get(other_server.serve("/a", "ok"), access).body == b"ok"


def test_credentials_do_not_follow_a_redirect_to_another_origin(server, other_server):
    server.redirect("/feed", other_server.serve("/cdn", "ok"))
    typed = f"http://ann:pw@{server.host}/feed"
    with Fetcher([other_server.host]) as fetcher:
        fetcher.get(typed, Access(typed))
    assert server.requests[0].headers["Authorization"] == "Basic YW5uOnB3"
    assert other_server.requests[0].headers["Authorization"] is None


def test_only_an_unbroken_run_of_permanent_redirects_is_a_move(server, fetcher, access):
    end = server.serve("/end", "ok")
    temporary = server.redirect("/temporary", server.redirect("/last", end, 301), 302)
    assert fetcher.get(temporary, access).moved_to is None
    fetched = fetcher.get(server.redirect("/old", "/temporary", 308), access)
    assert (fetched.moved_to, fetched.url) == (temporary, end)


def test_redirect_loops_and_other_schemes_are_refused(server, fetcher, access):
    with pytest.raises(BadInput, match="redirects more than"):
        fetcher.get(server.redirect("/loop", "/loop"), access)
    with pytest.raises(BadInput, match="only http and https"):
        fetcher.get(server.redirect("/file", "file:///nothing"), access)


def test_the_size_limit_counts_decompressed_and_undeclared_bytes(server, fetcher, access):
    packed = server.serve("/packed", gzip.compress(b"a" * 3_000_000), headers={"Content-Encoding": "gzip"})
    assert fetcher.get(packed, access).body == b"a" * 3_000_000
    endless = server.route("/endless", lambda request: Reply(itertools.repeat(b"a" * 65_536)))
    for url in (packed, endless):
        with pytest.raises(BadInput, match="limit of 1 MB"):
            fetcher.get(url, access, limits=Limits(1_000_000, 60))


def test_a_server_that_drips_is_given_up_on(server, fetcher, access):
    def drip():
        while True:
            time.sleep(0.02)
            yield b"a"

    with pytest.raises(FetchFailed, match="took too long"):
        fetcher.get(server.route("/drip", lambda request: Reply(drip())), access, limits=Limits(1_000_000, 0.2))


@pytest.mark.parametrize("as_date", [False, True])
def test_an_error_carries_retry_after_and_no_secret(server, fetcher, access, caplog, as_date):
    caplog.set_level(logging.INFO)
    expected = datetime.now(UTC) + timedelta(hours=2)
    server.serve(
        "/s3cret", "busy", status=429, headers={"Retry-After": format_datetime(expected) if as_date else "7200"}
    )
    with pytest.raises(FetchFailed) as failed:
        fetcher.get(f"http://ann:s3cret@{server.host}/s3cret?key=s3cret", access)
    assert str(failed.value) == f"{server.host} answered 429 Too Many Requests"
    assert abs(failed.value.retry_at - expected) < timedelta(minutes=5)
    assert "s3cret" not in caplog.text


def test_a_host_gets_a_limited_number_of_requests_at_once(server, fetcher, access):
    together, running, counts = threading.Barrier(REQUESTS_PER_HOST, timeout=20), [], []

    def answer(request):
        running.append(request)
        counts.append(len(running))
        together.wait()
        running.pop()
        return Reply("ok")

    url = server.route("/a", answer)
    with ThreadPoolExecutor(3 * REQUESTS_PER_HOST) as pool:
        list(pool.map(lambda _: fetcher.get(url, access), range(3 * REQUESTS_PER_HOST)))
    assert max(counts) == REQUESTS_PER_HOST


def test_a_download_appears_only_when_whole(server, fetcher, access, tmp_path):
    cut = server.route("/cut", lambda request: Reply(iter([b"half"]), headers={"Content-Length": "8"}))
    for url in (cut, server.serve("/page", "<html>Log in</html>", "text/html")):
        with pytest.raises(FetchFailed):
            fetcher.download(url, access, tmp_path / "a.mp3")
    assert list(tmp_path.iterdir()) == []
    sizes = []
    fetcher.download(server.serve("/whole", b"a" * 200_000), access, tmp_path / "a.mp3", on_bytes=sizes.append)
    assert (tmp_path / "a.mp3").stat().st_size == sum(sizes) == 200_000


def test_a_last_modified_in_the_future_is_neither_kept_nor_sent(server, fetcher, access):
    past, future = (format_datetime(datetime.now(UTC) + timedelta(days=days), usegmt=True) for days in (-1, 1))
    for date, kept in ((past, past), (future, None)):
        url = server.serve("/a", "hello", headers={"Last-Modified": date})
        assert fetcher.get(url, access, Validators(last_modified=date)).validators.last_modified == kept
        assert server.requests[-1].headers["If-Modified-Since"] == kept


@pytest.mark.parametrize("padding", [b"", bytes(9)])
def test_every_member_of_a_gzip_body_is_read_and_counts_towards_the_limit(server, fetcher, access, padding):
    body = gzip.compress(b"a" * 900) + gzip.compress(b"b" * 900) + padding
    url = server.serve("/a", body, headers={"Content-Encoding": "gzip"})
    assert fetcher.get(url, access).body == b"a" * 900 + b"b" * 900
    with pytest.raises(BadInput, match="larger than the limit"):
        fetcher.get(url, access, limits=Limits(1000, 10))
