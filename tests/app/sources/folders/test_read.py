"""What is stored of an episode beside its speech, and where that comes from."""

import io
import json
from datetime import UTC, datetime

import pytest

from castsearch.store import episodes
from castsearch.store.sources import files, folders
from tests import sounds
from tests.app.foldering import VTT, add, ids, last_change, rescan, saying, speech, stored, troubles, write
from tests.ingest.details.test_recordings import TAGS, record
from tests.ingest.transcripts.formats.test_documents import docx, drawn, paragraph, typed
from tests.ingest.transcripts.reading import srt

CLIP, VIDEO = "Fog [a1B2c3D4e5A]", "https://www.youtube.com/watch?v=a1B2c3D4e5A"
DAY = datetime(2022, 3, 2, tzinfo=UTC)
INFO = {
    "title": "Fog: who rows?",
    "upload_date": "20220302",
    "webpage_url": VIDEO,
    "description": "Two rowers.",
    "chapters": [{"start_time": 0, "title": "Weather"}, {"start_time": 1.5, "title": "Oars"}],
}
BLURB = "---\ntitle: Nebel\ndate: 2022-03-02\naudio: https://cdn.example/7.mp3\n---\nZwei rudern hinaus.\n"
GERMAN = saying("Wir sind heute früh mit dem Boot hinausgefahren, obwohl der Nebel noch über dem Wasser lag")


def only(archive):
    (episode,) = stored(archive).values()
    return episode


@pytest.mark.only_on("sqlite")
def test_a_download_is_described_by_its_side_files(archive, top):
    write(top, {f"{CLIP}.en.vtt": VTT, f"{CLIP}.info.json": json.dumps(INFO), f"{CLIP}.live_chat.json": "{}\n{}"})
    assert not add(archive, top).failures
    found = only(archive)
    assert (found.title, found.published, found.description, found.video_url) == (
        "Fog: who rows?",
        DAY,
        "Two rowers.",
        VIDEO,
    )
    assert found.publisher_chapters == [{"start": 0, "title": "Weather"}, {"start": 1500, "title": "Oars"}]


def test_side_files_are_followed_and_a_broken_one_takes_nothing_away(archive, top):
    write(top, {f"{CLIP}.en.vtt": VTT})
    add(archive, top)
    assert ids(archive) == {"talks/Fog": 1}
    for content, problems in ((json.dumps(INFO), {}), ('{"title": "F', {f"{CLIP}.info.json": "failed"})):
        write(top, {f"{CLIP}.info.json": content})
        rescan(archive)
        assert (ids(archive), only(archive).published, troubles(archive)) == (
            {"talks/Fog: who rows?": 1},
            DAY,
            problems,
        )
    change = last_change(archive)
    assert rescan(archive).unchanged == 1 and last_change(archive) == change


@pytest.mark.only_on("sqlite")
def test_a_translation_has_the_same_details_and_says_its_language(archive, top):
    write(top, {"a.mp3": "sound", "a.en.vtt": VTT, "a.ger.vtt": GERMAN, "a.info.json": json.dumps(INFO)})
    add(archive, top)
    assert {name: row.video_url for name, row in stored(archive).items()} == {
        "talks/Fog: who rows?": VIDEO,
        "talks/Fog: who rows? (de)": VIDEO,
    }


@pytest.mark.only_on("sqlite")
def test_a_description_that_all_episodes_share_ties_none_to_another(archive, top):
    write(top, {"a.vtt": saying("Secret"), "a.description": "Subscribe!"})
    add(archive, top / "a.vtt", private=True)
    write(top, {"b.vtt": saying("Open"), "b.description": "Subscribe!"})
    add(archive, top / "b.vtt")
    assert stored(archive, owner=False).keys() == {"talks/b"}


@pytest.mark.only_on("sqlite")
def test_notes_describe_their_transcript_and_are_never_speech(archive, top):
    write(
        top, {"7-nebel.md": BLURB, "7-transcript.vtt": GERMAN, "links.md": "- https://a.example\n- https://b.example"}
    )
    add(archive, top)
    found = only(archive)
    assert (found.title, found.published, found.description) == ("Nebel", DAY, "Zwei rudern hinaus.")
    assert (found.audio_url, found.spoken_language) == ("https://cdn.example/7.mp3", "de")
    assert "rudern" not in str(speech(archive, "talks/Nebel"))


@pytest.mark.only_on("sqlite")
def test_a_repositorys_own_pages_are_no_episodes(archive, top):
    write(
        top, {"CONTRIBUTING.md": "Send us a patch.", "topics.md": "- [Fog](fog.md)", "HEARING.md": "[00:00:01] Order."}
    )
    add(archive, top)
    assert ids(archive) == {"talks/HEARING": 1}


@pytest.mark.parametrize(("seconds", "is_notes"), [(3, False), (200, True)])
@pytest.mark.only_on("sqlite")
def test_a_text_too_short_for_its_recording_is_notes(archive, top, seconds, is_notes):
    write(top, {"7.md": BLURB, "7.wav": sounds.encoded(sounds.silence(seconds))})
    add(archive, top)
    assert (only(archive).title, only(archive).wants_transcription) == ("Nebel", is_notes)


@pytest.mark.only_on("sqlite")
def test_naming_a_transcript_does_not_publish_the_notes_beside_it(archive, top):
    write(top, {"a.vtt": VTT, "a.notes.md": "She lied.", "a notes.txt": "She lied."})
    add(archive, top / "a.vtt")
    rescan(archive)
    assert only(archive).description is None


@pytest.mark.only_on("sqlite")
def test_a_recordings_tags_chapters_and_subtitles_are_its_own(archive, top):
    top.mkdir()
    record(top / "take 3.mkv", TAGS, ["Weather", "Oars"], tracks=[("eng", "default", srt("The fog lifts."))])
    add(archive, top)
    found = only(archive)
    assert (found.published, found.wants_transcription, len(found.publisher_chapters)) == (DAY, False, 2)
    assert speech(archive, "talks/Fog") == [(None, "The fog lifts.")]


@pytest.mark.only_on("sqlite")
def test_documents_are_read_but_slides_are_not_a_talks_transcript(archive, top):
    write(top, {"a.docx": docx(paragraph("Ada Li: The fog lifts.")), "b.pdf": drawn(typed("Then we row."))})
    write(top, {"c.pdf": drawn(typed("Agenda", "Questions?")), "c.mp3": "sound"})
    add(archive, top)
    assert {name: row.segment_count for name, row in stored(archive).items()} == {
        "talks/a": 1,
        "talks/b": 1,
        "talks/c": 0,
    }


def test_a_guessed_language_gives_way_to_the_shows_but_the_owners_does_not(archive, facade, top):
    write(top, {"a.vtt": GERMAN, "b.vtt": GERMAN.replace("heute", "gestern")})
    add(archive, top)
    facade.edit_episode(ids(archive)["talks/b"], language="de")
    facade.edit_show("talks", language="lb")
    assert {name: row.spoken_language for name, row in stored(archive).items()} == {"talks/a": "lb", "talks/b": "de"}


@pytest.mark.only_on("sqlite")
def test_secrets_in_a_files_links_are_shown_to_nobody(archive, client, top):
    links = "".join(f"{name}: https://a.example/{name}.mp3?token=hush\n" for name in ("audio", "image"))
    write(top, {"a.md": f"---\n{links}description: See https://me:hush@a.example/x\n---\nAda: High tide.\n"})
    add(archive, top)
    client.refresh()
    assert only(archive).audio_is_secret
    for path in ("/episodes/1", "/api/v1/episodes/1", "/api/v1/search?q=tide"):
        assert "hush" not in client.get(path).raise_for_status().text


@pytest.mark.parametrize("is_allowed", [False, True])
def test_a_linked_recording_is_kept_under_the_address_rules(environment, castsearch, server, top, is_allowed):
    environment |= {"CASTSEARCH_FREE_DISK_GB": "0", "CASTSEARCH_PRIVATE_HOSTS": server.host if is_allowed else ""}
    url = server.serve("/7.wav", sounds.encoded(sounds.tune(1)), "audio/wav")
    write(top, {"a.md": f"---\naudio: {url}\n---\n[00:00:00] Ada: High tide.\n"})
    castsearch("add", top)

    def played():
        return json.loads(castsearch("search", "tide", "--json").stdout)["hits"][0]["audio_url"]

    castsearch("sync")
    assert (played(), server.requests) == (url, [])
    castsearch("edit", "--show", "talks", "--keep-audio")
    castsearch("sync", status=0 if is_allowed else 1)
    assert (played(), len(server.requests)) == (("/api/v1/episodes/1/audio", 1) if is_allowed else (url, 0))


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("name", ["a.notes.md", "a notes.txt"])
def test_notes_that_are_a_private_episode_describe_no_public_one(archive, top, name):
    write(top, {"a.vtt": VTT, name: "She lied."})
    add(archive, top / name, private=True)
    add(archive, top)
    rescan(archive)
    assert not any(row.description for row in stored(archive, owner=False).values())
    assert stored(archive).keys() > stored(archive, owner=False).keys()


def as_first_released(archive):
    with archive.database.write() as connection:
        connection.execute(files.table.update().values(stamp=None))
        connection.execute(folders.added_paths.update().values(with_documents=False))


def test_an_upgrade_publishes_no_document_until_its_folder_is_added_again(archive, top):
    write(top, {"a.vtt": VTT})
    add(archive, top)
    as_first_released(archive)
    write(top, {"contract.docx": docx(paragraph("The fee is ten crowns."))})
    rescan(archive)
    assert ids(archive) == {"talks/a": 1}
    add(archive, top)
    assert ids(archive) == {"talks/a": 1, "talks/contract": 2}


def test_reading_a_file_again_keeps_the_transcription_that_replaced_it(archive, top):
    write(top, {"a.vtt": VTT, "a.mp3": "sound"})
    add(archive, top)
    with archive.database.write() as connection:
        episodes.update(connection, 1, transcript_origin="speech", transcript_digest="heard")
    as_first_released(archive)
    write(top, {"a.description": "Two rowers."})
    rescan(archive)
    assert (only(archive).transcript_origin, only(archive).description) == ("speech", "Two rowers.")


def test_files_that_turn_out_to_be_one_episode_name_the_one_left_over(archive, top):
    write(top, {"a.mp3": "sound", "b.srt": VTT})
    add(archive, top)
    (top / "b.srt").rename(top / "a.eng.srt")
    (note,) = rescan(archive).notes
    assert note.endswith("you may remove them: 1 (now 2).")


@pytest.mark.only_on("sqlite")
def test_uploaded_side_files_go_with_their_episode_and_leave_with_it(archive, facade):
    sent = {"a.en.vtt": VTT, "a.info.json": json.dumps(INFO), "7.md": BLURB, "7.vtt": GERMAN, "b.description": "Lost."}
    report = facade.upload_all([(name, io.BytesIO(text.encode())) for name, text in sent.items()], replaces=False)
    rescan(archive)
    assert {row.description for row in stored(archive).values()} == {"Two rowers.", "Zwei rudern hinaus."}
    assert report.failures == ["b.description: it describes an episode; upload it together with that"]
    for episode_id in ids(archive).values():
        facade.remove_episode(episode_id)
    assert list(archive.settings.uploads_dir.rglob("*.*")) == []
