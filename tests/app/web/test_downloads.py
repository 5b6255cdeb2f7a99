import contextlib
import http.client
import socket
import threading

import pytest
import uvicorn

from castsearch.web import downloads, limits
from castsearch.web.app import create_app
from castsearch.web.pages import search_exports
from tests.operations.processes import PATIENCE_SECONDS, until

pytestmark = pytest.mark.only_on("sqlite")

PIECES = [bytes([number]) * 100_003 for number in range(120)]  # More than the sockets between can hold.


@pytest.fixture
def export(environment, monkeypatch):
    """Call it to ask a real server for an export. Nothing of the answer's body is read until the test does."""
    made = []

    def pieces():
        yield from export.pieces()
        made.append(True)

    def export():
        connection = http.client.HTTPConnection(*listener.getsockname(), timeout=PATIENCE_SECONDS)
        stack.callback(connection.close)
        connection.request("GET", "/search.csv?q=tide")
        return stack.enter_context(connection.getresponse())

    export.pieces, export.made = lambda: PIECES, made
    monkeypatch.setattr(search_exports, "spreadsheet", lambda *_: downloads.Download(pieces(), "a.csv", "text/csv"))
    monkeypatch.setattr(limits, "_LONGEST_WAIT_SECONDS", 20)
    server = uvicorn.Server(uvicorn.Config(create_app(environment), log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        with contextlib.ExitStack() as stack:
            yield export
        server.should_exit = True
        thread.join()


def test_readers_who_stall_hold_no_turn_and_still_get_every_byte(export):
    stalled = [export() for _ in range(limits.AT_ONCE["stream"] + 1)]
    until(lambda: len(export.made) == len(stalled))
    assert all(answer.status == 200 and answer.read() == b"".join(PIECES) for answer in (export(), *stalled))


@pytest.mark.parametrize(("limit", "value"), [("MOST_UNREAD", 1), ("MOST_UNREAD_BYTES", 1000)])
def test_past_the_limits_the_oldest_unread_download_is_cut_off_and_never_looks_whole(
    export, monkeypatch, caplog, limit, value
):
    monkeypatch.setattr(downloads, limit, value)
    oldest = export()
    until(lambda: export.made)
    newest = export()
    until(lambda: "cut off" in caplog.text)
    assert newest.read() == b"".join(PIECES)
    with pytest.raises(http.client.IncompleteRead):
        oldest.read()


def test_the_first_piece_is_sent_before_the_last_is_made_and_a_failure_leaves_the_answer_unfinished(export):
    arrived = threading.Event()

    def pieces():
        yield b"first"
        arrived.wait(PATIENCE_SECONDS)
        raise OSError("the disk is full")

    export.pieces = pieces
    answer = export()
    assert answer.read(5) == b"first"
    arrived.set()
    with pytest.raises(http.client.IncompleteRead):
        answer.read()
