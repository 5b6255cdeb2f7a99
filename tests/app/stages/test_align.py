import math
import os
import re
from concurrent.futures import Executor, Future
from pathlib import Path

import numpy as np
import pytest

from castsearch import Castsearch
from castsearch.jobs.progress import Progress
from castsearch.jobs.workers import Workers
from castsearch.stages.align.stage import align_waiting
from castsearch.stages.audio import recording_path, save_new_audio
from castsearch.stages.base import Run
from castsearch.store import episodes
from castsearch.store.derived import spans
from castsearch_ingest.errors import BadInput
from tests.podcasts import item, rss, transcript_link
from tests.sounds import RATE, about_the_doctors, about_the_seal, decoded, encoded, silence, tiny_model, write

# In `about_the_seal`, "library" is said 3.2 s in, "The librarians" at 6.3 s and "books" at 9.5 s.
SEAL = "And finally, a seal that swam into the public library during the flood has been returned to the sea."
BOOKS = "The librarians say that it was very quiet, and left the books alone."
UNTIMED = f"Mara: {SEAL}\n\nTomas: {BOOKS}"
CAPTIONS = f"WEBVTT\n\n00:00.400 --> 00:05.900\n<v Mara>{SEAL}\n\n00:06.300 --> 00:10.300\n<v Tomas>{BOOKS}\n"
CHAPTERS = '<psc:chapters><psc:chapter start="0" title="Seal"/><psc:chapter start="6.3" title="Books"/></psc:chapters>'
AD_SECONDS = 11.1


def with_an_ad():
    return np.insert(about_the_seal(), 6 * RATE, about_the_doctors())


@pytest.fixture
def environment(environment):
    return environment | {"CASTSEARCH_SPEECH_MODEL": tiny_model(), "CASTSEARCH_FREE_DISK_GB": "0"}


class Here(Executor):
    """Runs the real jobs in this process, and each only once for all tests."""

    results = {}  # noqa: RUF012

    def __init__(self, before=lambda name: None):
        self.before, self.calls = before, []

    def submit(self, function, *arguments):
        self.before(function.__name__)
        self.calls.append(function.__name__)
        key = (function.__name__, *(each.read_bytes() if isinstance(each, Path) else repr(each) for each in arguments))
        if key not in self.results:
            self.results[key] = function(*arguments)
        future = Future()
        future.set_result(self.results[key])
        return future


def work(facade, before=lambda name: None):
    """Save the audio and align it, and return the names of the jobs."""
    run = Run(facade.runtime.archive, Progress(), workers=Workers(Here(before), 1))
    save_new_audio(run, math.inf)
    assert not align_waiting(run, math.inf)
    assert not run.report.failures
    return run.workers.executor.calls


def add_file(facade, folder, name, text, *sound):
    write(folder / "talks" / "seal.wav", *(sound or [about_the_seal()]))
    (folder / "talks" / name).write_text(text)
    facade.add(folder / "talks", language="en")


def add_feed(facade, server):
    server.serve("/audio/1.mp3", encoded(with_an_ad()))
    server.serve("/words.vtt", CAPTIONS)
    extra = transcript_link("/words.vtt") + CHAPTERS + "<link>https://youtu.be/dQw4w9WgXcQ</link>"
    facade.add(server.serve("/feed", rss(item(1, extra), channel="<language>en</language>")))
    facade.edit_show(1, keep_audio=True)


def hit(facade, word="books"):
    return facade.search(word, mode="keyword").hits[0]


def near(seconds):
    return pytest.approx(seconds, abs=0.5)


@pytest.mark.only_on("sqlite")
def test_sync_aligns_an_untimed_transcript_and_keeps_its_words_ids_and_edits(facade, tmp_path):
    add_file(facade, tmp_path, "seal.txt", UNTIMED)
    facade.correct_segment(1, SEAL.replace("a seal", "a grey seal"))
    facade.rename_speaker(1, "Tomas", "Tomas Lind")
    facade.add_chapter(1, "Books", word_offset=20)
    facade.mark_ad(1, 20, 33, unit="words")
    before = [(each.segment_id, each.speaker, each.text) for each in facade.segments(1)]
    with facade.runtime.archive.database.read() as connection:
        revision = episodes.get(connection, 1).revision

    facade.sync()
    episode, found = facade.episode(1), hit(facade, "flood")
    assert [(each.segment_id, each.speaker, each.text) for each in facade.segments(1)] == before
    assert (episode.alignment, found.match_time, found.time_is_estimate) == ("aligned", near(4.1), False)
    assert [episode.chapters[-1].start, episode.ads[0].start, episode.ads[0].end] == [near(6.3), near(6.3), near(10.2)]
    assert "-->" in facade.export(1, "srt").text
    with facade.runtime.archive.database.read() as connection:
        assert episodes.get(connection, 1).revision == revision
    facade.add(tmp_path / "talks")
    assert (work(facade), hit(facade, "flood"), facade.status().pending) == ([], found, [])


@pytest.mark.only_on("sqlite")
def test_a_transcript_timed_by_turn_is_an_estimate_until_it_is_aligned(facade, tmp_path, client):
    turns = f"[00:00:00] Mara: {SEAL} {BOOKS}\n\n[00:00:40] Tomas: Thanks."
    add_file(facade, tmp_path, "seal.txt", turns, about_the_seal(), silence(31))
    client.refresh()
    estimate = client.get("/api/v1/search?q=books").json()["hits"][0]
    assert (estimate["time_is_estimate"], estimate["time_margin"]) == (True, 8)
    assert "at about 0:37" in client.get("/search?q=books").text
    assert 'data-margins="0.0,8.0"' in client.get("/episodes/1").text
    assert "recognise_probes" not in work(facade)
    assert (hit(facade).match_time, hit(facade).time_is_estimate) == (near(9.5), False)


@pytest.mark.only_on("sqlite")
def test_correct_times_are_checked_and_left_untouched(facade, tmp_path):
    add_file(facade, tmp_path, "seal.vtt", CAPTIONS)
    before = facade.transcript(1).segments
    assert work(facade) == ["recognise_probes"]
    assert (facade.episode(1).alignment, facade.transcript(1).segments) == ("fits", before)


def test_a_publishers_times_and_chapters_follow_an_inserted_ad_and_its_video_does_not(facade, server, client):
    add_feed(facade, server)
    client.refresh()
    before, entries = hit(facade), re.findall("<id>.*</id>", client.get("/search.atom?q=books").text)
    work(facade)
    assert (hit(facade, "flood").match_time, hit(facade).match_time) == (near(4.1), near(9.5 + AD_SECONDS))
    assert [each.start for each in facade.chapters(1)] == [0, near(6.3 + AD_SECONDS)]
    assert (hit(facade).watch_url, hit(facade).time_is_estimate) == (before.watch_url, False)
    assert re.findall("<id>.*</id>", client.get("/search.atom?q=books").text) == entries
    page = client.get(before.url).text
    assert re.search(r'data-id="2"[^>]* id="moment"', page) and "Aligned to the audio" in page

    facade.edit_show(1, keep_audio=False)
    work(facade)
    assert (hit(facade), facade.episode(1).alignment) == (before, None)


@pytest.mark.only_on("sqlite")
def test_without_a_speech_model_a_download_of_another_length_has_estimates_and_wider_clips(
    environment, server, tmp_path
):
    with Castsearch(environment=environment | {"CASTSEARCH_SPEECH_MODEL": "none"}) as facade:
        add_feed(facade, server)
        assert (work(facade), hit(facade).time_is_estimate, hit(facade).time_margin) == ([], True, near(11.5))
        assert len(decoded(facade.segment_clip(2), tmp_path)) / RATE == near(21.8)
        assert not [each for each in facade.status().pending if each.stage == "align"]
    with Castsearch(environment=environment) as facade:
        work(facade)
        assert (hit(facade).match_time, hit(facade).time_margin) == (near(9.5 + AD_SECONDS), 0)


def test_audio_that_says_something_else_leaves_the_times_and_is_reported_once(facade, tmp_path):
    add_file(facade, tmp_path, "seal.vtt", CAPTIONS, about_the_doctors())
    before = facade.transcript(1).segments
    work(facade)
    (problem,) = facade.status().problems
    assert (problem.stage, facade.episode(1).alignment) == ("align", "mismatch")
    assert "not what its audio says" in problem.reason
    assert (facade.transcript(1).segments, work(facade)) == (before, [])
    facade.retry()
    assert work(facade) == ["align"]
    add_file(facade, tmp_path, "seal.vtt", CAPTIONS)
    assert (work(facade), facade.status().problems) == (["recognise_probes"], [])


@pytest.mark.only_on("sqlite")
def test_new_audio_or_text_is_aligned_again_and_a_touched_file_is_only_checked(facade, tmp_path):
    add_file(facade, tmp_path, "seal.txt", UNTIMED)
    work(facade)
    before = facade.transcript(1).segments
    os.utime(tmp_path / "talks" / "seal.wav", (1e9, 1e9))
    assert (work(facade), facade.transcript(1).segments) == (["recognise_probes"], before)
    for text in (UNTIMED, UNTIMED.replace("very", "rather")):
        add_file(facade, tmp_path, "seal.txt", text, with_an_ad())
        assert "align" in work(facade)
        assert hit(facade).match_time == near(9.5 + AD_SECONDS)


@pytest.mark.only_on("sqlite")
def test_the_language_is_heard_and_not_taken_from_a_transcript_that_may_be_a_translation(facade, tmp_path):
    write(tmp_path / "talks" / "seal.wav", about_the_seal())
    text = "Und zum Schluss: Ein Seehund, der bei der Flut in die Bibliothek schwamm, ist wieder im Meer."
    (tmp_path / "talks" / "seal.de.vtt").write_text(f"WEBVTT\n\n00:00.400 --> 00:05.900\n{text}\n")
    facade.add(tmp_path / "talks")
    work(facade)
    assert (facade.episode(1).language, facade.episode(1).alignment) == ("de", "mismatch")
    with facade.runtime.archive.database.read() as connection:
        assert [span.language for span in spans.of_episode(connection, 1)] == ["en"]


def test_a_killed_run_resumes_and_a_correction_made_meanwhile_is_aligned_too(facade, tmp_path):
    def kill(name):
        if name == "align":
            raise KeyboardInterrupt

    add_file(facade, tmp_path, "seal.txt", UNTIMED)
    with pytest.raises(KeyboardInterrupt):
        work(facade, kill)
    corrected = f"Well now, as I recall it, {BOOKS}"
    assert work(facade, lambda name: facade.correct_segment(2, corrected)) == ["align", "align"]
    assert (hit(facade).text, hit(facade).match_time) == (corrected, near(9.5))


def test_alignment_waits_for_an_episode_that_has_no_text_yet(facade, tmp_path):
    write(tmp_path / "talks" / "doctors.wav", about_the_doctors())
    add_file(facade, tmp_path, "seal.txt", UNTIMED)
    assert work(facade) == []
    assert [each.episodes for each in facade.status().pending if each.stage == "align"] == [1]


@pytest.mark.only_on("sqlite")
def test_an_episode_whose_copy_is_gone_does_not_wait_for_alignment(facade, tmp_path):
    add_file(facade, tmp_path, "seal.txt", UNTIMED)
    save_new_audio(Run(facade.runtime.archive, Progress()), math.inf)
    recording_path(facade.settings, 1).unlink()
    (tmp_path / "talks" / "seal.wav").unlink()
    run = Run(facade.runtime.archive, Progress(), workers=Workers(Here(), 1))
    assert not align_waiting(run, math.inf) and run.workers.executor.calls == []


@pytest.mark.only_on("sqlite")
def test_an_episode_that_is_removed_under_a_job_leaves_no_failure_in_its_name(facade, tmp_path):
    class Removing(Executor):
        def submit(self, function, *arguments):
            facade.remove_episode(1)
            with pytest.raises(BadInput) as failure:
                function(*arguments)
            (future := Future()).set_exception(failure.value)
            return future

    add_file(facade, tmp_path, "seal.txt", UNTIMED)
    run = Run(facade.runtime.archive, Progress(), workers=Workers(Removing(), 1))
    save_new_audio(run, math.inf)
    assert not align_waiting(run, math.inf)
    assert (run.report.failures, facade.status().problems) == ([], [])
