"""Feeds over real TLS, from servers on the loopback interface whose certificates a trial authority signs."""

import contextlib
import ssl
from base64 import b64encode
from datetime import UTC, datetime

import pytest
import trustme

from castsearch import BadInput
from castsearch_ingest.http.connections import tls_context
from tests.podcasts import item, rss, transcript_link, vtt
from tests.servers import Server

pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture
def authority(tmp_path, monkeypatch):
    """It is trusted as a company's own would be."""
    made = trustme.CA()
    made.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    tls_context.cache_clear()
    yield made
    tls_context.cache_clear()


@pytest.fixture
def secure_server(authority):
    with contextlib.ExitStack() as servers:

        def start(certificate=None):
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            (certificate or authority.issue_cert("127.0.0.1")).configure_cert(context)
            return servers.enter_context(Server(context))

        yield start


def serve_show(host, *numbers):
    for number in numbers:
        host.serve(f"/show/{number}.vtt", vtt(f"Walrus number {number} slept on the pier"), "text/vtt")
    return host.serve("/show/feed.xml", rss(*(item(each, transcript_link(f"{each}.vtt")) for each in numbers)))


def test_a_feed_is_followed_from_http_through_redirects_to_https_and_refreshed_there(
    environment, castsearch, server, secure_server
):
    old, new = secure_server(), secure_server()
    environment["CASTSEARCH_PRIVATE_HOSTS"] = f"{old.host} {new.host}"
    old.redirect("/feed", new.redirect("/moved", "/show/feed.xml", 308), 301)
    address = serve_show(new, 1)

    castsearch("add", server.redirect("/feed", old.url("/feed"), 301))
    castsearch("sync")

    assert "number 1 slept" in castsearch("search", "walrus").stdout
    assert address.startswith("https://") and address in castsearch("feeds", "export").stdout
    assert len(server.requests) == len(old.requests) == 1


def test_a_password_goes_over_tls_to_its_own_host_and_follows_no_redirect_elsewhere(
    environment, request, server, secure_server
):
    members, mirror = secure_server(), secure_server()
    environment["CASTSEARCH_PRIVATE_HOSTS"] = f"{mirror.host} {server.host}"
    members.redirect("/feed", mirror.redirect("/feed", serve_show(server, 1)))

    assert request.getfixturevalue("facade").add(members.url("/feed").replace("//", "//ines:sesame@")).added == 1

    assert members.requests[0].headers["Authorization"] == f"Basic {b64encode(b'ines:sesame').decode()}"
    assert {each.headers["Authorization"] for each in (*mirror.requests, *server.requests)} == {None}


def test_a_redirect_over_tls_does_not_reach_a_private_host_that_was_not_named(facade, secure_server):
    typed, inner = secure_server(), secure_server()

    with pytest.raises(BadInput, match="CASTSEARCH_PRIVATE_HOSTS"):
        facade.add(typed.redirect("/feed", serve_show(inner, 1)))

    assert typed.requests and not inner.requests


@pytest.mark.parametrize(
    ("certificate", "cause"),
    [
        (lambda authority: trustme.CA().issue_cert("127.0.0.1"), "unable to get local issuer"),
        (lambda authority: authority.issue_cert("other.example"), "mismatch"),
        (lambda authority: authority.issue_cert("127.0.0.1", not_after=datetime(2020, 1, 1, tzinfo=UTC)), "expired"),
    ],
)
def test_a_bad_certificate_is_refused_with_its_cause(facade, authority, secure_server, certificate, cause):
    host = secure_server(certificate(authority))

    with pytest.raises(BadInput, match=f"certificate.*{cause}") as refusal:
        facade.add(serve_show(host, 1))

    assert not host.requests and not facade.shows()
    assert "_ssl.c" not in str(refusal.value)
