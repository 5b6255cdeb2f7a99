"""Archives of very different shapes, all made from the text of one synced archive."""

import json
from datetime import datetime, timedelta

from benchmarks.support.serving import Client, episode_ids, run, serving, settings_for
from tests.sounds import sweep, write

SMALL_WORDS = 5_000
TINY_EPISODES, TINY_WORDS = 20_000, 60
LONG_WORDS = 45_000  # Five hours.
WORDS_A_SECOND = 2.5


def turns_of(settings, words):
    """(speaker, text) pairs with at least this many words in all."""
    turns = []
    with serving(settings) as server:
        client = Client(server.port)
        for episode_id in episode_ids(client):
            for segment in client.json(f"/api/v1/episodes/{episode_id}/transcript", format="json")["segments"]:
                turns.append((segment.get("speaker") or "Host", segment["body"]))
                words -= len(segment["body"].split())
            if words <= 0:
                return turns
    raise SystemExit("The archive has too little text")


def take_cues(turns, words):
    """(start, end, speaker, text) for the next turns of an iterator, cut off after this many words."""
    cues, said = [], 0
    while said < words:
        speaker, text = next(turns)
        kept = text.split()[: words - said]
        cues.append((said / WORDS_A_SECOND, (said + len(kept)) / WORDS_A_SECOND, speaker, " ".join(kept)))
        said += len(kept)
    return cues


def podcast_json(cues):
    keys = ("startTime", "endTime", "speaker", "body")
    return json.dumps({"version": "1.0.0", "segments": [dict(zip(keys, cue, strict=True)) for cue in cues]})


def build(folder, episodes, hours_apart):
    """A synced archive of these lists of cues, dated so that trends have something to do."""
    (folder / "Show").mkdir(parents=True, exist_ok=True)
    for number, cues in enumerate(episodes):
        published = datetime.fromisoformat("2024-01-01") + timedelta(hours=number * hours_apart)
        (folder / "Show" / f"{published:%Y-%m-%d %H.%M} Episode {number}.json").write_text(podcast_json(cues))
    settings = settings_for(folder / "archive")
    commands = {"add, everything": ("add", folder / "Show"), "sync, the first": ("sync",)}
    return settings, {name: run(settings, *command)[0] for name, command in commands.items()}


def small(folder, turns):
    """Its first episode has a recording."""
    turns = iter(turns)
    write(folder / "Show" / "2024-01-01 00.00 Episode 0.wav", *[sweep(10)] * int(SMALL_WORDS / WORDS_A_SECOND / 10))
    return build(folder, [take_cues(turns, SMALL_WORDS) for _ in range(10)], 24 * 7)


def lopsided(folder, turns):
    """Hourly bulletins, and then one episode of five hours."""
    turns = iter(turns)
    tiny = [take_cues(turns, TINY_WORDS) for _ in range(TINY_EPISODES)]
    return build(folder, [*tiny, take_cues(turns, LONG_WORDS)], 1)


def on_postgresql(folder, source, url):
    """A copy of the archive with the settings `source`. The database's present content is discarded."""
    folder.mkdir()
    settings = settings_for(folder / "archive", DATABASE_URL=url)
    run(source, "backup", folder / "backup.zip")
    return settings, {"restore": run(settings, "restore", "--replace", folder / "backup.zip")[0]}
