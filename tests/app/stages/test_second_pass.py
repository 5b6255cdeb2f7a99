"""Both passes are whisper-tiny's real words. The quick one has a few of them spoilt."""

import contextlib
import math
import re
from concurrent.futures import Executor, Future
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from filelock import FileLock

from castsearch import Castsearch, sync
from castsearch.jobs import idle
from castsearch.jobs.background import Background
from castsearch.jobs.progress import Progress
from castsearch.jobs.workers import Workers
from castsearch.stages.audio import recording_path
from castsearch.stages.base import Run, all_stages
from castsearch.stages.second_pass.stage import improve_waiting
from castsearch.stages.transcribe import recognition
from castsearch.store.derived import alignments, passes
from castsearch_ingest.errors import Unavailable
from tests.app.stages.test_alerts import hook  # noqa: F401
from tests.operations.processes import until
from tests.podcasts import item, rss, vtt
from tests.sounds import about_the_doctors, about_the_seal, encoded, silence, tiny_model, write

QUICK, BETTER = "some/quick-model", "some/better-model"
SPOILT = {"library": "liberty", "railway": "runway", "flood": "flute"}
PAUSE_MS = 11_200  # In `two_spans`, whose halves are taken to have two speakers.
LEFT_OUT = ("topics", alignments.STAGE)  # To save time.
_heard = {}


class Models(Executor):
    def __init__(self):
        self.spans, self.while_better, self.better = [], lambda: None, lambda words: words

    def submit(self, function, *arguments):
        future = Future()
        try:
            if function.__name__ == "plan_spans":
                ((_, end),) = function(*arguments)
                future.set_result([(0, PAUSE_MS), (PAUSE_MS, end)] if end > 2 * PAUSE_MS else [(0, end)])
            elif function.__name__ == "find_speakers":
                future.set_result([int(word.start > PAUSE_MS) for word in arguments[1]])
            elif heard := self._hear(function, *arguments):
                future.set_result(heard)
        except Unavailable as error:
            future.set_exception(error)
        return future

    def _hear(self, recognise, path, start, end, model, *_):
        self.spans.append((model, int(path.stem), start > 0))
        if (key := (start, end)) not in _heard:
            _heard[key] = recognise(path, start, end, tiny_model(), "en")
        words = _heard[key].words
        if model != BETTER:
            spoilt = [re.sub(r"\w+", lambda found: SPOILT.get(found[0], found[0]), word.text) for word in words]
            return replace(_heard[key], words=[replace(w, text=text) for w, text in zip(words, spoilt, strict=True)])
        if self.while_better() == "hang":
            return None
        return replace(_heard[key], words=self.better([replace(word, start=word.start + 40) for word in words]))


@pytest.fixture
def environment(environment):
    models = {"CASTSEARCH_SPEECH_MODEL": QUICK, "CASTSEARCH_SECOND_PASS_MODEL": BETTER}
    return environment | models | {"CASTSEARCH_FREE_DISK_GB": "0"}


@pytest.fixture
def models(monkeypatch):
    executor = Models()
    monkeypatch.setattr(sync, "cluster_workers", lambda _: contextlib.nullcontext(Workers(executor, 1)))
    monkeypatch.setattr(sync, "prepare_to_transcribe", lambda run: None)
    monkeypatch.setattr(sync, "all_stages", lambda: [each for each in all_stages() if each.name not in LEFT_OUT])
    monkeypatch.setattr(sync, "PAUSE_SECONDS", 0.01)
    return executor


@pytest.fixture
def first_only(environment):
    """The same archive with the second pass turned off."""
    with Castsearch(environment=environment | {"CASTSEARCH_SECOND_PASS_MODEL": "none"}) as opened:
        yield opened


@pytest.fixture
def seal(tmp_path):
    return write(tmp_path / "show" / "2024-05-01.wav", about_the_seal())


@pytest.fixture
def two_spans(tmp_path):
    return write(
        tmp_path / "show" / f"{datetime.now(UTC).date()}.wav", about_the_seal(), silence(1), about_the_doctors()
    )


def text(facade, episode_id=1):
    return " ".join(part.text for part in facade.segments(episode_id))


def pending(facade):
    return {each.stage: each.episodes for each in facade.status().pending if each.stage not in LEFT_OUT}


def once(action):
    """Return a function that does something the first time that it is called."""
    actions = [action]
    return lambda: actions and actions.pop()()


@pytest.mark.only_on("sqlite")
def test_every_episode_is_searchable_before_any_is_improved_and_the_newest_comes_first(facade, models, seal, tmp_path):
    write(seal.with_stem("2024-05-02"), about_the_doctors())
    write(seal.with_stem("2024-05-03"), about_the_seal()[:50_000]).with_suffix(".vtt").write_text(vtt("As written."))
    facade.add(seal.parent)
    seen = []
    report = facade.sync(
        on_idle=lambda _: seen.append((pending(facade), len(facade.search("liberty", mode="keyword").hits)))
    )
    assert seen == [({"second_pass": 2}, 1)]
    assert [span[:2] for span in models.spans] == [(QUICK, 2), (QUICK, 1), (BETTER, 2), (BETTER, 1)]
    assert [hit.episode.id for hit in facade.search("library", mode="keyword").hits] == [1]
    assert (text(facade, 3), pending(facade), report.notes, report.failures) == ("As written.", {}, [], [])
    facade.sync()
    assert len(models.spans) == 4


@pytest.mark.only_on("sqlite")
def test_an_episode_that_arrives_meanwhile_waits_for_one_span_and_no_span_is_heard_twice(
    facade, models, two_spans, tmp_path
):
    facade.add(two_spans)
    models.while_better = once(lambda: facade.add(write(tmp_path / "old" / "2020-01-01.wav", about_the_seal())))
    facade.sync()
    assert models.spans[2:] == [(BETTER, 1, False), (QUICK, 2, False), (BETTER, 1, True), (BETTER, 2, False)]
    assert "library" in text(facade) and "railway" in text(facade)


@pytest.mark.only_on("sqlite")
def test_a_later_sync_runs_in_full_and_a_job_that_drags_on_is_dropped(facade, models, seal, tmp_path, monkeypatch):
    def later_sync():
        facade.add(write(tmp_path / "new" / "2025-01-01.wav", about_the_doctors()))
        notes.extend(facade.sync().notes)
        return "hang"

    monkeypatch.setattr(recognition, "_GRACE_SECONDS", 0)
    monkeypatch.setattr(recognition, "_LOOK_SECONDS", 0)
    facade.add(seal)
    notes, models.while_better = [], once(later_sync)
    facade.sync()
    assert [span[:2] for span in models.spans[1:]] == [(BETTER, 1), (QUICK, 2), (BETTER, 2), (BETTER, 1)]
    assert notes == []


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("reason", ["no time left", "the server wants a sync"])
def test_the_sync_ends_after_the_span_in_hand_and_the_next_one_goes_on(facade, models, two_spans, monkeypatch, reason):
    clock = sync.time.monotonic
    stop = {
        "no time left": lambda: monkeypatch.setattr(sync.time, "monotonic", lambda: clock() + 3600),
        "the server wants a sync": idle.waiting_sync(facade.settings).touch,
    }
    facade.add(two_spans)
    models.while_better = once(stop[reason])
    facade.sync(max_minutes=30)
    assert (models.spans[2:], pending(facade)) == ([(BETTER, 1, False)], {"second_pass": 1})
    assert "liberty" in text(facade)
    facade.sync()
    assert models.spans[3:] == [(BETTER, 1, True)] and "library" in text(facade)


@pytest.mark.only_on("sqlite")
def test_nothing_waits_for_the_download_of_the_model_and_it_goes_on(archive, facade, seal, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    run = Run(archive, Progress(), lull=idle.Lull(archive))
    facade.add(seal)
    with FileLock(tmp_path / "castsearch/speech-models/some--better-model.lock"), run.fetching:  # As in a download.
        assert improve_waiting(run, math.inf)
        assert run.fetching.is_busy


@pytest.mark.only_on("sqlite")
def test_a_server_says_when_a_sync_is_waiting_for_its_running_one(facade, environment):
    background = Background(environment, sync_minutes=0)
    with background.running():
        background.request("sync", "--every", "0")  # It never ends.
        until(lambda: background._running)
        assert not idle.waiting_sync(facade.settings).exists()
        background.request("sync")
        until(idle.waiting_sync(facade.settings).exists)


def test_the_owners_edits_and_every_link_survive_and_nothing_is_announced_twice(
    facade,
    first_only,
    models,
    two_spans,
    client,
    hook,  # noqa: F811
):
    def feed():
        client.refresh()
        return re.findall(r"<id>(.*/episodes/.*)</id>", client.get("/search.atom?q=seal+OR+doctors&mode=keyword").text)

    def as_seen():
        parts = [(each.segment_id, each.speaker) for each in facade.segments(1)]
        edits = [(round(each.start), each.title) for each in facade.chapters(1)], len(facade.episode(1).ads)
        return parts, edits, feed(), len(hook.posts), facade.status().lapsed

    facade.add_alert("seal", hook.address)
    facade.add(two_spans)
    first_only.sync()
    one, two = facade.segments(1)
    facade.correct_segment(one.segment_id, one.text.replace("flute", "Great Deluge").replace("the books ", ""))
    facade.rename_speaker(1, one.speaker, "Ada")
    facade.set_speaker(two.segment_id, "Grace")
    facade.add_chapter(1, "Health", start=two.start)
    facade.edit_chapter(1, 1, title="Wildlife")
    facade.mark_ad(1, two.start + 5, two.end)
    facade.correct_spelling("postponed", "shelved")
    first_only.sync()
    before = as_seen()
    assert (len(before[2]), before[3], before[1][1]) == (2, 1, 1)

    facade.sync()
    assert as_seen() == before
    assert all(words in text(facade) for words in ("library", "Great Deluge", "left alone", "shelved", "railway"))
    facade.undo_speaker_edit(facade.speaker_edits(1)[-1].id)
    facade.undo_spelling(facade.corrected_spellings()[0].id)
    assert facade.segments(1)[1].speaker != "Grace" and "postponed" in text(facade)


@pytest.mark.only_on("sqlite")
def test_a_second_pass_that_fails_or_hears_nothing_loses_nothing(facade, first_only, models, seal):
    def offline():
        raise Unavailable("no network")

    facade.add(seal)
    models.while_better = offline
    assert not facade.sync().failures
    assert "no network. CASTSEARCH_SECOND_PASS_MODEL names" in facade.status().problems[0].reason
    first_only.sync()
    assert not facade.status().problems

    models.while_better, models.better = lambda: None, lambda words: []
    assert "its first text stays" in facade.sync().notes[0]
    assert "liberty" in text(facade) and pending(facade) == {}


@pytest.mark.only_on("sqlite")
def test_only_the_quick_models_text_is_improved_and_that_of_the_first_release(
    facade, first_only, models, seal, environment
):
    facade.add(seal)
    with Castsearch(environment=environment | {"CASTSEARCH_SPEECH_MODEL": "some/large-model"}) as other:
        other.sync(on_idle=lambda _: idle.waiting_sync(facade.settings).touch())
    assert pending(facade) == {}
    with facade.runtime.archive.database.write() as connection:
        passes.forget(connection, 1)
    assert pending(facade) == {"second_pass": 1}
    facade.queue_episode(1, model=QUICK)
    facade.sync()
    assert [span[0] for span in models.spans] == ["some/large-model", QUICK]


@pytest.mark.only_on("sqlite")
def test_an_episode_whose_copy_is_gone_as_after_a_backup_without_audio_waits_until_it_is_back(
    facade, first_only, models, server
):
    server.serve("/audio/1.mp3", encoded(about_the_seal()))
    facade.add(server.serve("/feed", rss(item(1))))
    first_only.sync()
    copy = recording_path(facade.settings, 1)
    away = copy.rename(facade.settings.data_dir / "away.mp3")
    assert (facade.sync().failures, facade.status().problems, pending(facade)) == ([], [], {})
    away.rename(copy)
    facade.sync()
    assert "library" in text(facade)
