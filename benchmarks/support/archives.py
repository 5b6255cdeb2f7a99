"""Archives of very different shapes, all made from the text of one synced archive."""

import json
import shutil
from datetime import datetime, timedelta

from benchmarks.support.serving import run, settings_for
from castsearch import Castsearch
from tests.sounds import sweep, write

SMALL_WORDS = 5_000
TINY_WORDS = 60
LONG_WORDS = 45_000  # Five hours.
WORDS_A_SECOND = 2.5


def turns_of(settings, words):
    """(speaker, text) pairs with at least this many words in all."""
    turns = []
    with Castsearch(environment=settings) as archive:
        for episode_id in sorted(episode.id for episode in archive.episodes()):
            for segment in archive.segments(episode_id):
                turns.append((segment.speaker or "Host", segment.text))
                words -= len(segment.text.split())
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


def build(folder, episodes, hours_apart, **more):
    """A synced archive of these lists of cues, dated so that trends have something to do."""
    (folder / "Show").mkdir(parents=True, exist_ok=True)
    for number, cues in enumerate(episodes):
        published = datetime.fromisoformat("2024-01-01") + timedelta(hours=number * hours_apart)
        (folder / "Show" / f"{published:%Y-%m-%d %H.%M} Episode {number}.json").write_text(podcast_json(cues))
    settings = settings_for(folder / "archive", **more)
    commands = {"Add everything": ("add", folder / "Show"), "The first sync": ("sync",)}
    return settings, {name: run(settings, *command)[0] for name, command in commands.items()}


def small(folder, turns):
    """Its first episode has a recording."""
    turns = iter(turns)
    write(folder / "Show" / "2024-01-01 00.00 Episode 0.wav", *[sweep(10)] * int(SMALL_WORDS / WORDS_A_SECOND / 10))
    return build(folder, [take_cues(turns, SMALL_WORDS) for _ in range(10)], 24 * 7)


def lopsided(folder, turns, bulletins):
    """Hourly bulletins, and then one episode of five hours. It has no embeddings."""
    turns = iter(turns)
    tiny = [take_cues(turns, TINY_WORDS) for _ in range(bulletins)]
    return build(folder, [*tiny, take_cues(turns, LONG_WORDS)], 1, EMBEDDING_MODEL="none")


def copy(folder, data_dir):
    """A copy that fetches no feed and sends no alert."""
    settings = settings_for(shutil.copytree(data_dir, folder))
    with Castsearch(environment=settings) as archive:
        for feed in archive.feeds():
            archive.unfollow(feed.id)
        for alert in archive.alerts():
            archive.remove_alert(alert.id)
    return settings


def on_postgresql(folder, source, url):
    """A copy of the archive with the settings `source`. The database's present content is discarded."""
    settings = settings_for(folder / "archive", DATABASE_URL=url)
    run(source, "backup", folder / "backup.zip")
    return settings, {"Restore from SQLite": run(settings, "restore", "--replace", folder / "backup.zip")[0]}
