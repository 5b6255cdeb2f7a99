import math

import pytest

from castsearch.jobs.progress import Progress
from castsearch.stages.audio import recording_path, save_new_audio
from castsearch.stages.base import Run
from castsearch.store import episodes, problems
from castsearch.store.derived import recordings
from tests.app.foldering import rescan
from tests.podcasts import item, rss, transcript_link, vtt
from tests.sounds import about_the_doctors, about_the_seal, encoded, sweep, with_channels, with_tracks, write

SOUND = encoded(sweep(2))


@pytest.fixture
def environment(environment):
    """Transcription is on, but saving audio loads no model."""
    return environment | {"CASTSEARCH_SPEECH_MODEL": "/no/model", "CASTSEARCH_FREE_DISK_GB": "0"}


def save(archive, deadline=math.inf):
    run = Run(archive, Progress())
    return run.report, save_new_audio(run, deadline)


def saved(archive):
    return sorted(path.name for path in recording_path(archive.settings, 1).parent.glob("*"))


def reasons(archive):
    with archive.database.read() as connection:
        return [(problem.state, problem.reason) for problem in problems.newest(connection, 10)]


def publish(server, *items, path="/feed"):
    for number in range(1, 4):
        server.serve(f"/audio/{number}.mp3", SOUND, "audio/mpeg")
    server.serve("/words.vtt", vtt("High water at noon."), "text/vtt")
    return server.serve(path, rss(*items), "application/rss+xml")


def test_audio_is_saved_once_and_only_where_we_will_transcribe(archive, castsearch, server):
    castsearch("add", publish(server, item(1), item(2), item(3, transcript_link("/words.vtt"))), "--latest", 1)
    save(archive)
    save(archive)
    assert [len(server.requests_for(f"/audio/{number}.mp3")) for number in (1, 2, 3)] == [0, 1, 0]
    assert len(saved(archive)) == 1


def test_a_show_set_to_keep_audio_is_saved_until_that_is_turned_off(archive, castsearch, server):
    castsearch("add", publish(server, item(1, transcript_link("/words.vtt"))))
    castsearch("edit", "--show", 1, "--keep-audio")
    save(archive)
    assert saved(archive) == ["1.mp3"]
    castsearch("edit", "--show", 1, "--no-keep-audio")
    save(archive)
    assert saved(archive) == []


def test_audio_at_a_secret_address_is_saved_although_it_has_a_transcript(archive, castsearch, server):
    url = publish(server, item(1, transcript_link("/words.vtt")))
    castsearch("add", url.replace("://", "://member:hunter2@"))
    save(archive)
    assert saved(archive) == ["1.mp3"]


def test_a_bad_file_fails_alone_and_is_given_up_after_three_tries(archive, castsearch, server):
    url = publish(server, item(1), item(2))
    server.serve("/audio/2.mp3", encoded(sweep(9))[:100_000], "audio/mpeg")
    castsearch("add", url)
    failures = [save(archive)[0].failures for _ in range(4)]
    assert failures == [["Tide Tables: Episode 2: the audio is truncated: it ends after 2 of 9 seconds"]] * 3 + [[]]
    assert len(saved(archive)) == 1
    assert "given up" in reasons(archive)[0][1]

    server.serve("/audio/2.mp3", SOUND, "audio/mpeg")
    castsearch("retry")
    save(archive)
    assert (saved(archive), reasons(archive)) == (["1.mp3", "2.mp3"], [])


def test_a_host_that_asks_for_a_pause_is_spared_the_other_downloads(archive, castsearch, server):
    castsearch("add", publish(server, *(item(n, audio=f"/busy.mp3?n={n}") for n in range(9))))
    server.serve("/busy.mp3", "", status=429)
    asked = len(server.requests)
    assert len(save(archive)[0].failures) == 9
    assert 1 <= len(server.requests) - asked <= 4


def test_a_failure_is_tried_once_in_a_run_however_many_slices_it_has(archive, castsearch, server):
    castsearch("add", publish(server, item(7)))
    run = Run(archive, Progress())
    for _ in range(3):
        save_new_audio(run, math.inf)
    assert len(server.requests_for("/audio/7.mp3")) == len(run.report.failures) == 1


def test_a_half_copied_file_is_tried_again_when_it_changes(archive, castsearch, tmp_path):
    path = tmp_path / "show" / "talk.wav"
    path.parent.mkdir()
    path.write_bytes(encoded(sweep(9))[:100_000])
    castsearch("add", path.parent)
    assert [len(save(archive)[0].failures) for _ in range(4)] == [1, 1, 1, 0]
    write(path, sweep(9))
    rescan(archive)
    save(archive)
    assert saved(archive) == ["1.mp3"]


def test_a_replaced_file_is_copied_again(archive, castsearch, tmp_path):
    path = write(tmp_path / "show" / "talk.wav", sweep(2))
    castsearch("add", path.parent)
    save(archive)
    write(path, sweep(3))
    save(archive)
    with archive.database.read() as connection:  # Until a scan has seen it, it may be another episode's.
        assert episodes.get(connection, 1).duration == 2000
    rescan(archive)
    save(archive)
    with archive.database.read() as connection:
        assert episodes.get(connection, 1).duration == 3000


def test_a_file_whose_name_looks_like_a_url_or_pattern_is_copied(archive, castsearch, tmp_path):
    castsearch("add", write(tmp_path / "show" / "café: 100%d?.wav", sweep(1)).parent)
    assert save(archive)[0].failures == []
    assert saved(archive) == ["1.mp3"]


def test_nothing_is_downloaded_below_the_floor_of_free_disk(environment, castsearch, server):
    castsearch("add", publish(server, item(1)))
    environment["CASTSEARCH_FREE_DISK_GB"] = "1e9"
    castsearch("sync")
    assert not server.requests_for("/audio/1.mp3")
    assert "CASTSEARCH_FREE_DISK_GB" in castsearch("status").stdout
    environment["CASTSEARCH_FREE_DISK_GB"] = "0"
    castsearch("sync", "--max-minutes", 0)
    assert server.requests_for("/audio/1.mp3")
    assert "CASTSEARCH_FREE_DISK_GB" not in castsearch("status").stdout


def test_a_slice_that_has_ended_leaves_the_work_for_the_next(archive, castsearch, server):
    castsearch("add", publish(server, item(1)))
    assert (save(archive, deadline=0)[1], saved(archive)) == (True, [])
    assert (save(archive)[1], saved(archive)) == (False, ["1.mp3"])


def test_removing_an_episode_deletes_our_copy_and_not_the_owners_file(archive, castsearch, tmp_path):
    path = write(tmp_path / "show" / "talk.wav", sweep(1))
    castsearch("add", path)
    save(archive)
    castsearch("remove", "--episode", 1)
    save(archive)
    assert saved(archive) == []
    assert path.exists()


def test_a_track_that_is_left_out_is_named(archive, castsearch, tmp_path):
    (tmp_path / "films").mkdir()
    (tmp_path / "films/Dubbed.mkv").write_bytes(with_tracks(about_the_seal(), about_the_doctors()))
    castsearch("add", tmp_path / "films")
    assert save(archive)[0].notes == ["films: Dubbed: audio track 2 was left out: it speaks over another track"]


def test_an_old_copy_is_made_and_transcribed_again_only_if_it_lacks_speech(archive, castsearch, server, tmp_path):
    (tmp_path / "tapes").mkdir()
    (tmp_path / "tapes/Inverted.mkv").write_bytes(with_channels(sweep(2), -sweep(2)))
    (tmp_path / "tapes/Plain.mkv").write_bytes(with_channels(sweep(40), sweep(40)))
    castsearch("add", tmp_path / "tapes")
    castsearch("add", publish(server, item(1)))
    save(archive)
    with archive.database.write() as connection:
        connection.execute(recordings.table.update().values(unchecked=True))
        for episode_id in (1, 2, 3):
            episodes.update(connection, episode_id, transcript_origin="speech", wants_transcription=False)
            recording_path(archive.settings, episode_id).write_bytes(b"old")
    save(archive)
    save(archive)
    with archive.database.read() as connection:
        again = {episode.id: episode.title for episode in recordings.waiting_for_transcription(connection)}
    assert len(again) == 2
    assert "Plain" not in again.values()
    assert {n for n in (1, 2, 3) if recording_path(archive.settings, n).read_bytes() != b"old"} == again.keys()
    assert len(server.requests_for("/audio/1.mp3")) == 2
