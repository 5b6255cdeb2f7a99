"""Searching and playing in Firefox as Debian ships it.

Playwright needs a Firefox of its own making, so this one is driven by the standard protocol, WebDriver BiDi.
"""

import itertools
import json
import re
import subprocess

import pytest
from websockets.sync.client import connect

from tests.browser.conftest import NOTE_PLAYING
from tests.operations.processes import PATIENCE_SECONDS, until
from tests.programs import needed

_PREFERENCES = """
user_pref("network.dns.disabled", true);  // So it reaches nothing but the site under test.
user_pref("network.proxy.type", 0);
user_pref("media.cubeb.force_mock_context", true);  // It decodes as ever, and needs no sound card.
"""
_ENTER, _DOWN = "\ue007", "\ue015"


class Tab:
    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, itertools.count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.send("script.addPreloadScript", functionDeclaration=f"() => {{{NOTE_PLAYING}}}")
        self._context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE_SECONDS)))["type"] == "event":
            self.errors += [message["params"]["text"]] if message["params"]["level"] == "error" else []
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def evaluate(self, expression):
        target = {"context": self._context}
        answer = self.send("script.evaluate", expression=expression, target=target, awaitPromise=False)
        assert answer["type"] == "success", answer
        return answer["result"].get("sharedId", answer["result"].get("value"))

    def text(self, selector):
        return self.evaluate(f"document.querySelector({selector!r})?.textContent ?? ''")

    def click(self, selector):
        """With the pointer, since Firefox plays sound only after a real gesture."""
        element = until(lambda: self.evaluate(f"document.querySelector({selector!r})"))
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": {"sharedId": element}}}
        self._act("pointer", [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])

    def type(self, keys):
        self._act("key", [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self._context, actions=[source])


@pytest.fixture
def tab(tmp_path):
    log, profile = tmp_path / "firefox.log", tmp_path / "profile"
    command = [needed("firefox-esr", "firefox"), "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    profile.mkdir()
    (profile / "user.js").write_text(_PREFERENCES)
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output, env={"HOME": tmp_path}) as process,
    ):
        try:
            until(lambda: "ws://" in log.read_text() or process.poll() is not None)
            address = re.search(r"ws://\S+", log.read_text())
            assert address, log.read_text()
            with connect(f"{address[0]}/session", proxy=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


def test_a_search_is_typed_and_its_hit_is_played_and_read(tab, site):
    audio = "document.querySelector('audio')"
    tab.open(str(site.base_url))
    tab.click("main input[name=q]")
    tab.type("swimm")
    until(lambda: tab.text("[role=option]") == "swimmers")
    tab.type(_DOWN + _ENTER)
    until(lambda: tab.text("mark") == "swimmers")

    tab.click("a[data-play]")

    until(lambda: re.search("End of the segment|could not", tab.text("#player")))
    assert tab.evaluate(f"{audio}.error?.message") is None
    match_time = site.get("/api/v1/search?q=swimmers").json()["hits"][0]["match_time"]
    assert tab.evaluate("heard.playing[0]") == pytest.approx(match_time - 2, abs=0.5)
    assert tab.evaluate(f"{audio}.paused && {audio}.currentTime") == pytest.approx(12, abs=0.5)
    tab.type("k")
    tab.click("main a[href*='#moment']")
    until(lambda: "surprised swimmers" in tab.text("#moment"))
    until(lambda: tab.evaluate(f"{audio}.currentTime > 13"))  # It has played on while the page changed.
    assert tab.errors == []
