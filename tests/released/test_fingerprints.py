"""The released archive had no fingerprints. What was private, removed or corrected there is recognised all the same."""

import pytest

from tests.released.test_schema_0001 import (  # noqa: F401
    OWNER,
    SAID_IN,
    VISITOR,
    environment,
    found,
    get,
    released,
)

pytestmark = pytest.mark.parametrize("released", ["opened in place"], indirect=True)
HIDDEN = [word for word, episode in SAID_IN.items() if episode in (3, 4, 10, 11, 13, 14, None)]


def leaked(client):
    client.refresh()
    return [word for word in HIDDEN if found(client, word, VISITOR)]


@pytest.mark.parametrize("synced_first", [True, False])
def test_renamed_and_resaved_files_stay_hidden(released, castsearch, client, synced_first):  # noqa: F811
    if synced_first:
        castsearch("sync")
    for number, path in enumerate(sorted(released.podcasts.rglob("*.vtt"))):
        (released.podcasts / f"Harbour Notes/tape {number}.vtt").write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
        path.unlink()
    castsearch("sync")
    assert leaked(client) == []
    assert found(client, "Skerrimoal", VISITOR) == {2}
    assert bool(found(client, "walrus", OWNER)) != synced_first  # With no fingerprint, it can only be held.


def test_uploads_of_its_hidden_episodes_are_held(released, castsearch, client):  # noqa: F811
    castsearch("sync")
    texts = [path.read_text("utf-8") for path in released.podcasts.rglob("*.vtt")] + list(released.feed.values())
    hidden = [text for text in texts if text.startswith("WEBVTT") and any(word in text for word in HIDDEN)]
    for text in hidden:
        client.post("/api/v1/uploads?name=again.vtt", content=text, headers=OWNER).raise_for_status()
    sound = (released.podcasts / "Family Tapes/1998-06-14 Grandmother.opus").read_bytes()
    client.post("/api/v1/uploads?name=tape.opus", content=sound, headers=OWNER).raise_for_status()
    assert leaked(client) == []
    assert {each["like_id"] for each in get(client, "/held", OWNER)["items"]} == {2, 3, 4, 10, 11, 13, 14, 15}
    assert len(get(client, "/held", OWNER)["items"]) == len(hidden) + 1
