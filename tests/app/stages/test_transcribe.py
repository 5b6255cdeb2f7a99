import json
import math
import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import replace
from itertools import pairwise

import pytest

from castsearch import sync
from castsearch.jobs.child import ChildProcess
from castsearch.jobs.progress import Progress
from castsearch.jobs.workers import Workers
from castsearch.sources.folders.add import rescan_folders
from castsearch.stages.audio import save_new_audio
from castsearch.stages.base import Run
from castsearch.stages.transcribe import stage
from castsearch.stages.transcribe.stage import transcribe_waiting
from castsearch.store import episodes, segments
from castsearch.store.derived import doubts
from castsearch.text.marks import doubt_key
from castsearch_ingest.speech.decoding import read_span
from castsearch_ingest.speech.recognition import recognise_span
from castsearch_ingest.speech.words import spelling
from tests.podcasts import item, rss, transcript_link, vtt
from tests.sounds import MIDDAY, MORNING, RATE, about_the_doctors, about_the_seal, encoded, silence, tiny_model, write


@pytest.fixture
def environment(environment):
    return environment | {"CASTSEARCH_SPEECH_MODEL": tiny_model(), "CASTSEARCH_FREE_DISK_GB": "0"}


class Remote(Executor):
    """Runs the real jobs, through pickle as a cluster would. `before(name)` may raise, as a worker might."""

    def __init__(self, before=lambda name: None):
        self.before, self.calls = before, []

    def submit(self, function, *arguments):
        future = Future()
        try:
            self.before(function.__name__)
            function, arguments = pickle.loads(pickle.dumps((function, arguments)))
            self.calls.append((function.__name__, *arguments))
            future.set_result(pickle.loads(pickle.dumps(function(*arguments))))
        except Exception as error:
            future.set_exception(error)
        return future

    def spans(self):
        return [call[1:] for call in self.calls if call[0] == "recognise_span"]


def work(archive, executor, deadline=math.inf):
    run = Run(archive, Progress(), workers=Workers(executor, 1))
    save_new_audio(run, math.inf)
    transcribe_waiting(run, deadline)
    return run.report


def stored(archive, episode_id=1):
    with archive.database.read() as connection:
        return episodes.get(connection, episode_id), segments.of_episode(connection, episode_id)


def test_an_interrupted_long_file_resumes_at_its_first_unfinished_span(archive, castsearch, tmp_path):
    castsearch("add", write(tmp_path / "a.wav", about_the_seal(), silence(100), about_the_doctors()))

    def die_on_the_second_span(name):
        if first.spans():
            raise BrokenExecutor

    first, second = Remote(die_on_the_second_span), Remote()
    assert work(archive, first).notes == ["Transcription is waiting: its workers have stopped"]
    work(archive, second)
    assert [span[1] for span in first.spans() + second.spans()] == [0, first.spans()[0][2]]
    episode, parts = stored(archive)
    assert [" ".join(part.text for part in parts).count(word) for word in ("library", "railway")] == [1, 1]
    assert (episode.transcript_origin, episode.language, episode.duration) == ("speech", "en", 121_800)


def test_the_newest_episode_is_finished_before_an_older_one_is_begun(archive, castsearch, tmp_path):
    for day in ("2024-05-01", "2024-05-03", "2024-05-02"):
        write(tmp_path / "show" / f"{day}.wav", silence(1))
    castsearch("add", tmp_path / "show")
    work(archive, executor := Remote())
    days = [stored(archive, int(call[1].stem))[0].published.day for call in executor.calls]
    assert days == [3, 3, 3, 2, 2, 2, 1, 1, 1]
    work(archive, executor := Remote())
    assert executor.calls == []


def test_the_text_is_kept_when_the_speaker_step_fails(archive, castsearch, tmp_path):
    def fail(name):
        if name == "find_speakers":
            raise MemoryError

    castsearch("add", write(tmp_path / "a.wav", about_the_seal()))
    assert "no speakers" in work(archive, Remote(fail)).notes[0]
    assert [(part.speaker, "library" in part.text) for part in stored(archive)[1]] == [(None, True)]


def test_a_failing_episode_does_not_stop_the_others(archive, castsearch, tmp_path):
    def fail_once(name):
        if not failed:
            failed.append(name)
            raise RuntimeError("out of luck")

    failed = []
    for name in "ab":
        castsearch("add", write(tmp_path / "show" / f"{name}.wav", silence(1 + (name == "b"))))
    assert work(archive, Remote(fail_once)).failures == ["show: b: RuntimeError: out of luck"]
    assert [stored(archive, number)[0].transcript_origin for number in (1, 2)] == ["speech", None]


def crashing(monkeypatch, *jobs, submit=ChildProcess.submit):
    """Have these jobs end the real speech process with a segmentation fault."""

    def sabotaged(self, function, *arguments):
        call = (signal.raise_signal, signal.SIGSEGV) if function.__name__ in jobs else (int,)
        return submit(self, *((function, *arguments) if function.__name__ == "plan_spans" else call))

    monkeypatch.setattr(ChildProcess, "submit", sabotaged)


@pytest.mark.only_on("sqlite")
def test_a_model_that_crashes_is_named_and_stops_no_other_stage(facade, tmp_path, monkeypatch):
    write(tmp_path / "show" / "a.wav", silence(1))
    (tmp_path / "show" / "b.vtt").write_text(vtt("Other words."))
    facade.add(tmp_path / "show")
    crashing(monkeypatch, "recognise_span", "try_model")
    assert not facade.sync().failures
    status = facade.status()
    assert [each.stage for each in status.pending] == ["transcribe"]
    assert [(each.state, each.episode_id) for each in status.problems] == [("waiting", None)]
    assert "openai/whisper-tiny crashes (segmentation fault" in status.problems[0].reason

    crashing(monkeypatch, "recognise_span")  # Now it can hear known speech, so the recording is at fault.
    assert "show: a: the speech model openai/whisper-tiny crashed on its audio" in facade.sync().failures[0]
    assert [each.state for each in facade.status().problems] == ["failed"]


def test_a_run_with_no_time_left_starts_nothing(archive, castsearch, tmp_path):
    castsearch("add", write(tmp_path / "a.wav", silence(1)))
    work(archive, executor := Remote(), deadline=0)
    assert executor.calls == []


def test_feeds_are_refreshed_between_slices_of_a_backlog(archive, castsearch, server, monkeypatch):
    for number in (1, 2, 3):
        server.serve(f"/audio/{number}.mp3", encoded(silence(number)))
    castsearch("add", server.serve("/feed", rss(item(1), item(2))))

    def one_episode_a_slice(run, deadline):
        server.serve("/feed", rss(item(1), item(2), item(3)))
        waiting = [n for n in (1, 2, 3) if (episode := stored(archive, n)[0]) and not episode.transcript_origin]
        transcribe_waiting(Run(archive, Progress(), only=waiting[:1]), math.inf)
        return len(waiting) > 1

    monkeypatch.setattr(sync, "REFRESH_SECONDS", 0)
    monkeypatch.setattr(stage, "STAGE", replace(stage.STAGE, run=one_episode_a_slice))
    castsearch("sync")
    assert stored(archive, 3)[0].transcript_origin == "speech"


def test_a_publishers_transcript_that_comes_later_does_not_replace_ours(archive, castsearch, server):
    server.serve("/audio/1.mp3", encoded(about_the_seal()))
    castsearch("add", server.serve("/feed", rss(item(1))))
    castsearch("sync")
    server.serve("/feed", rss(item(1, transcript_link(server.serve("/1.vtt", vtt("Other words."), "text/vtt")))))
    castsearch("sync")
    assert "library" in stored(archive)[1][0].text


def test_transcribing_again_uses_the_given_language_and_not_our_earlier_guess(archive, castsearch, tmp_path):
    castsearch("add", write(tmp_path / "a.wav", about_the_seal()[:100_000]))
    work(archive, Remote())
    castsearch("transcribe", "--show", 1, "--language", "de", "--model", "tiny", "--later")
    assert stored(archive)[0].language == "en"
    assert stored(archive)[1]
    work(archive, executor := Remote())
    assert [span[3:5] for span in executor.spans()] == [("tiny", "de")]
    assert stored(archive)[0].language is None


def test_an_episode_with_a_transcript_is_transcribed_only_when_asked(archive, castsearch, tmp_path):
    write(tmp_path / "show" / "a.wav", about_the_seal()).with_suffix(".vtt").write_text(vtt("Other words."))
    castsearch("add", tmp_path / "show")
    castsearch("sync")
    assert stored(archive)[1][0].text == "Other words."
    assert "Transcribed 1 episode." in castsearch("transcribe", "--episode", 1).stdout
    castsearch("sync")
    assert "library" in stored(archive)[1][0].text


def test_with_no_model_to_be_had_the_episode_waits_and_status_says_why(environment, castsearch, server, tmp_path):
    castsearch("add", write(tmp_path / "a.wav", about_the_seal()))
    empty = {"HF_ENDPOINT": server.url(""), "HF_HOME": str(tmp_path / "hub"), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    variables = os.environ | environment | empty | {"CASTSEARCH_SPEECH_MODEL": "openai/whisper-medium"}
    subprocess.run([sys.executable, "-m", "castsearch", "sync"], env=variables, check=True)
    assert "whisper-medium cannot be downloaded" in castsearch("status").stdout
    castsearch("sync")
    assert "whisper-medium" not in castsearch("status").stdout
    assert json.loads(castsearch("search", "library", "--json").stdout)["hits"]


def test_a_file_replaced_by_other_audio_is_transcribed_again(archive, castsearch, tmp_path):
    castsearch("add", write(tmp_path / "a.wav", silence(1)))
    work(archive, Remote())
    write(tmp_path / "a.wav", silence(2))
    rescan_folders(archive, Progress())  # Only a scan may accept other sound, which could be a private episode's.
    work(archive, executor := Remote())
    assert [span[2] for span in executor.spans()] == [pytest.approx(2000, abs=32)]


@pytest.mark.only_on("sqlite")
def test_a_recording_that_turns_out_to_say_a_private_transcript_is_held(facade, tmp_path):
    facade.add(write(tmp_path / "first" / "talk.wav", about_the_seal()))
    facade.sync()
    (tmp_path / "notes.txt").write_text(" ".join(part.text for part in facade.segments(1)))
    facade.add(tmp_path / "notes.txt", private=True)
    facade.add(write(tmp_path / "second" / "again.wav", about_the_seal()))
    assert "Held “again”" in facade.sync().notes[0]
    assert [(each.id, each.like_id) for each in facade.held()] == [(3, 2)]


def test_a_name_in_the_title_is_spelled_right_and_doubted_words_are_stored(archive, castsearch, tmp_path):
    news = read_span(MORNING, 6500, 14_000, RATE), read_span(MIDDAY, 5000, 9000, RATE)
    castsearch("add", write(tmp_path / "Floods in Kestlemere.wav", *news))
    work(archive, executor := Remote())
    (span,) = executor.spans()
    words = recognise_span(*span).words
    assert any("Kestlemere" in segment.text for segment in stored(archive)[1])
    with archive.database.read() as connection:
        keys = doubts.of_episode(connection, 1)
    said = [(spelling(before.text), spelling(word.text), word.probability) for before, word in pairwise(words)]
    doubted = {doubt_key(before, word) for before, word, probability in said if probability < 0.5}
    assert doubted
    assert keys == doubted
