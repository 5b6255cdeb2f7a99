"""A real proxy on loopback. It alone knows the outside names, and takes every one of them to a server of the test's."""

import contextlib
import select
import socket
import socketserver
import ssl
import subprocess
import sys
import threading
from base64 import b64encode

import pytest
import trustme

from castsearch_ingest.errors import BadInput
from castsearch_ingest.http import connections
from castsearch_ingest.http.addresses import Access
from castsearch_ingest.http.fetcher import Fetcher
from castsearch_ingest.http.responses import FetchFailed
from tests.operations.processes import free_port
from tests.podcasts import item, rss, transcript_link, vtt
from tests.servers import Server

CREDENTIALS = "me:p%40ssword"


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        head = b""
        while b"\r\n\r\n" not in head:
            head += self.request.recv(65536) or b"\r\n\r\n"
        method, target, _ = head.decode().split(" ", 2)
        self.server.asked.append(f"{method} {target}")
        if b"Proxy-Authorization: Basic " + b64encode(b"me:p@ssword") not in head:
            self.request.sendall(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")
            return
        with socket.create_connection(self.server.outside.server_address) as onward, contextlib.suppress(OSError):
            if method == "CONNECT":
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                head = head.replace(target.encode(), b"/" + target.encode().split(b"/", 3)[3], 1)
                onward.sendall(head.replace(b"\r\n", b"\r\nConnection: close\r\n", 1))
            other = {self.request: onward, onward: self.request}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                is_answer = ready is onward and method != "CONNECT" and data.startswith(b"HTTP/")
                other[ready].sendall(data.replace(b"\r\n", b"\r\nConnection: close\r\n", 1) if is_answer else data)


@pytest.fixture
def names(monkeypatch):
    """What this machine's resolver knows. No look-up leaves the test."""
    known, real = {"127.0.0.1": "127.0.0.1"}, socket.getaddrinfo

    def look_up(host, *arguments, **options):
        if host not in known:
            raise socket.gaierror
        return real(known[host], *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return known


@pytest.fixture
def proxy(server, names):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Relay) as running:
        running.daemon_threads, running.asked, running.outside = True, [], server
        running.host = f"127.0.0.1:{running.server_address[1]}"
        running.url = f"http://{CREDENTIALS}@{running.host}"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def fetcher(proxy):
    with Fetcher(proxy=proxy.url) as opened:
        yield opened


@pytest.mark.only_on("sqlite")
def test_a_feed_and_what_it_links_to_come_through_the_proxy(environment, proxy, server, request):
    environment["CASTSEARCH_PROXY"] = proxy.url
    server.serve("/feed", rss(item(1, transcript_link("http://files.example/words.vtt"), audio=None)))
    server.serve("/words.vtt", vtt("A walrus."))
    facade = request.getfixturevalue("facade")
    assert facade.add("http://radio.example/feed").failures == [] and facade.status().words == 2
    assert proxy.asked == ["GET http://radio.example/feed", "GET http://files.example/words.vtt"]


def test_https_is_tunnelled_and_its_certificate_is_checked(proxy, monkeypatch):
    authority, serving, trusting = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("radio.example").configure_cert(serving)
    authority.configure_trust(trusting)
    monkeypatch.setattr(connections, "tls_context", lambda: trusting)
    proxy.outside = Server()
    proxy.outside.socket = serving.wrap_socket(proxy.outside.socket, server_side=True)
    with proxy.outside as secure, Fetcher(proxy=proxy.url) as fetcher:
        secure.serve("/feed", "sealed")
        assert fetcher.get("https://radio.example/feed?key=1", Access()).body == b"sealed"
        with pytest.raises(FetchFailed, match="certificate"):
            fetcher.get("https://impostor.example/feed", Access())
    assert proxy.asked == ["CONNECT radio.example:443", "CONNECT impostor.example:443"]
    assert "Proxy-Authorization" not in secure.requests[0].headers


@pytest.mark.parametrize("host", ["127.0.0.1", "known.example", "127.0.0.1.", "nas", "nas.local", "a.internal."])
def test_a_link_or_redirect_to_a_private_host_is_never_asked_for(fetcher, proxy, names, server, other_server, host):
    names["known.example"] = "127.0.0.1"
    inside = f"http://{host}:{other_server.server_port}/inside"
    server.redirect("/hop", inside)
    for url in (inside, "http://radio.example/hop"):
        with pytest.raises(BadInput, match="not a public address"):
            fetcher.get(url, Access("http://radio.example/feed"))
    assert proxy.asked == ["GET http://radio.example/hop"] and other_server.requests == []


def test_a_trusted_host_on_our_own_network_is_reached_directly_and_another_by_the_proxy(proxy, server, other_server):
    server.serve("/feed", "theirs")
    with Fetcher([other_server.host, "nas"], proxy.url) as fetcher:
        assert fetcher.get(other_server.serve("/feed", "ours"), Access()).body == b"ours"
        assert fetcher.get("http://nas/feed", Access()).body == b"theirs"
    assert proxy.asked == ["GET http://nas/feed"]


def test_a_proxy_that_refuses_or_is_away_is_named_without_its_password(proxy):
    for host, scheme, cause in (
        (proxy.host, "http", "407 Proxy Authentication"),
        (proxy.host, "https", "the proxy would not connect to radio.example: 407"),
        (f"127.0.0.1:{free_port()}", "https", "through CASTSEARCH_PROXY"),
    ):
        with Fetcher(proxy=f"http://me:hunter22@{host}") as fetcher, pytest.raises(FetchFailed, match=cause) as error:
            fetcher.get(f"{scheme}://radio.example/feed", Access())
        assert "hunter22" not in str(error.value)


def test_the_usual_variable_is_not_followed_but_a_failure_then_names_the_setting(proxy, monkeypatch):
    monkeypatch.setenv("https_proxy", proxy.url)
    with Fetcher() as fetcher, pytest.raises(FetchFailed, match="set CASTSEARCH_PROXY"):
        fetcher.get("https://radio.example/feed", Access())
    assert proxy.asked == []


ALERT_AND_MODEL = """
import contextlib, socket
real = socket.getaddrinfo
socket.getaddrinfo = lambda host, *rest, **options: real(host, *rest, **options) if host == "127.0.0.1" else []
from castsearch.cli.main import main
main(["alerts", "add", "tide", "--to", "json://hooks.example/hook"], standalone_mode=False)
with contextlib.suppress(Exception):  # The test's server takes no POST.
    main(["alerts", "test", "1"], standalone_mode=False)
from castsearch.encoders.files import find_model
find_model("someone/model", download=True)
"""


@pytest.mark.only_on("sqlite")
def test_a_commands_alerts_and_model_downloads_take_the_proxy_too(environment, proxy, tmp_path):
    given = {"CASTSEARCH_PROXY": proxy.url, "HF_ENDPOINT": "http://hub.example", "HOME": str(tmp_path)}
    path = {"PYTHONPATH": ":".join(sys.path)}
    ran = subprocess.run([sys.executable, "-c", ALERT_AND_MODEL], env=environment | given | path, capture_output=True)
    assert "POST http://hooks.example/hook" in proxy.asked, ran.stderr
    assert any(each.startswith("GET http://hub.example/") for each in proxy.asked), ran.stderr
