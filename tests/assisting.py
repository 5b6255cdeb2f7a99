"""An archive with something of each kind that an assistant or a notebook must be told of, or kept from."""

import re
import shutil
from types import SimpleNamespace

import anyio
import pytest

from castsearch import Castsearch
from tests.ads import READ, chat
from tests.radio import TOKEN, write_transcript
from tests.subjects import FOUR, write_episode

# A private title, speaker and word. Whatever asks for one only starts it, so none can be an echo.
SECRETS = re.compile("clandestine|whisperer|zanzibar", re.IGNORECASE)
ODD_TEXT = '=SUM(A1), she said, "naïve" 東京'
VIDEO = "https://www.youtube.com/watch?v=abcdefghijk"


@pytest.fixture(scope="session")
def mixed_archive(tmp_path_factory):
    """The settings of two archives: `public`, and `whole`, which is the same with private and held episodes added.

    Episodes 1 to 12 are one show, on four subjects. Episode 1 has a sponsor read and a video. 13 is untimed.
    """
    folder = tmp_path_factory.mktemp("mixed")
    base = {"CASTSEARCH_SPEECH_MODEL": "none", "CASTSEARCH_EMBEDDING_MODEL": "none", "CASTSEARCH_SYNC_MINUTES": "0"}
    base |= {"CASTSEARCH_TOKEN": TOKEN, "CASTSEARCH_DATABASE_URL": ""}
    public, whole = (base | {"CASTSEARCH_DATA_DIR": str(folder / name)} for name in ("public", "whole"))
    for number in range(12):
        turns = chat(number, 20, FOUR[number % 4])
        if number == 0:
            turns[10:10] = [f"Yeah, I think that was it. {READ} Okay, so I guess you were saying something?"]
            turns += ["We spoke to Katarina Vorderman on the quay.", "Later Catherine Forderman came along too."]
        write_episode(folder / "Talk" / f"2024-{number + 1:02}-01 Talk {number + 1}.json", turns)
    (folder / "Notes").mkdir()
    (folder / "Notes" / "Minutes.txt").write_text(
        f"Ines: The walrus slept.\n\nOlaf: {ODD_TEXT}\n\nInes: Indeed.", "utf-8"
    )
    with Castsearch(environment=public) as archive:
        archive.add(folder / "Talk")
        archive.add(folder / "Notes")
        archive.edit_episode(1, video_url=VIDEO)
        archive.train(4)
        archive.sync()
    shutil.copytree(folder / "public", folder / "whole")
    lines = ["The harbour of Zanzibar has a walrus.", *chat("private", 12)]
    turns = [(30 * at, 30 * at + 29, ("Whisperer", "Marisol Quine")[at % 2], text) for at, text in enumerate(lines)]
    write_transcript(folder / "Clandestine" / "2025-03-01 Clandestine.json", turns)
    write_transcript(folder / "Talk" / "2025-04-01 Clandestine again.json", [*turns[:8], *_turns(chat("held", 8))])
    with Castsearch(environment=whole) as archive:
        archive.add(folder / "Clandestine", private=True)
        archive.sync()
        assert [each.id for each in archive.held()] == [15]
    return SimpleNamespace(public=public, whole=whole)


def _turns(lines):
    return [(300 + 30 * at, 329 + 30 * at, "Whisperer", text) for at, text in enumerate(lines)]


def call_tools(server, *calls, **options):
    """Make calls of (name, arguments) with the SDK's client. A failure's text is given after "Error: "."""
    from mcp import Client  # Every test run loads this file, and few need the SDK.

    async def run():
        async with Client(server, **options) as client:
            results = [await client.call_tool(*call) for call in calls]
        return ["Error: " * result.is_error + result.content[0].text for result in results]

    return anyio.run(run)


# Every tool, asked for whatever the private and held episodes would change.
EVERY_CALL = [
    *(("search", {"query": query}) for query in ("harbour", "walrus", "zanzib*", "zansibar", "who saw a walrus?")),
    ("search", {"query": "harbour", "speaker": "whisp"}),
    ("search", {"query": "harbour", "show": "cland"}),
    ("search", {"query": "harbour", "sort": "newest", "mode": "keyword"}),
    *((name, {"episode_id": each}) for name in ("read_transcript", "describe_episode") for each in (1, 14, 15)),
    *((name, {}) for name in ("list_shows", "list_episodes", "list_speakers", "list_topics", "trends")),
    *((name, {"show": each}) for name in ("list_episodes", "list_speakers") for each in (1, 3)),
    *(("describe_topic", {"topic_id": each}) for each in range(1, 5)),
    ("trends", {"queries": ["harbour"], "topic_ids": [1, 2], "by": "month"}),
]
