"""Real HTTP servers on the loopback interface. Import the `server` fixture, and `other_server` for a second origin."""

import contextlib
import hashlib
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import uvicorn


@dataclass(frozen=True)
class Request:
    path: str  # With its query.
    headers: Message


@dataclass(frozen=True)
class Reply:
    body: str | bytes | Iterable[bytes] = b""  # An iterable is streamed, and ended by closing the connection.
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class Server(ThreadingHTTPServer):
    """Answers by path, whatever the query, and keeps every request. An unknown path gets 404."""

    request_queue_size = 128

    def __init__(self, tls: ssl.SSLContext | None = None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.scheme = "https" if tls else "http"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.routes: dict[str, Callable[[Request], Reply]] = {}
        self.requests: list[Request] = []
        self.host = f"127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def url(self, path):
        return f"{self.scheme}://{self.host}{path}"

    def route(self, path, answer):
        """Answer with `answer(request)`. Returns the URL, as `serve` and `redirect` do."""
        self.routes[path] = answer
        return self.url(path)

    def serve(self, path, body, content_type="application/octet-stream", *, status=200, headers=None, delay=0):
        """Serve a fixed body with an ETag, and 304 to a request that already has it."""
        data = body.encode() if isinstance(body, str) else body
        etag = f'"{hashlib.sha256(data).hexdigest()[:16]}"'

        def answer(request):
            time.sleep(delay)
            if status == 200 and request.headers["If-None-Match"] == etag:
                return Reply(status=304)
            return Reply(data, status, {"Content-Type": content_type, "ETag": etag, **(headers or {})})

        return self.route(path, answer)

    def redirect(self, path, location, status=302):
        return self.route(path, lambda request: Reply(status=status, headers={"Location": location}))

    def requests_for(self, path):
        return [request for request in self.requests if request.path.partition("?")[0] == path]

    def handle_error(self, request, client_address):
        with contextlib.suppress(ConnectionError):  # Clients hang up on purpose.
            raise


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        request = Request(self.path, self.headers)
        self.server.requests.append(request)
        answer = self.server.routes.get(self.path.partition("?")[0])
        reply = answer(request) if answer else Reply("Not found", 404)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        framing = {"Content-Length": str(len(body))} if isinstance(body, bytes) else {"Connection": "close"}
        self.send_response(reply.status)
        for name, value in {**framing, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [body] if isinstance(body, bytes) else body:
            self.wfile.write(chunk)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def served(app):
    """Serve an ASGI application from a thread of this process, and yield its address."""
    web = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.socket(proto=socket.IPPROTO_TCP) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.listen()  # The first request waits for the start.
        thread = threading.Thread(target=web.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            web.should_exit = True
            thread.join()


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def other_server():
    with Server() as running:
        yield running
