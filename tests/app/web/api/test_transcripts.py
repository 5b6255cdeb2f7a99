import pytest

from tests.conftest import OWNER
from tests.ingest.transcripts.reading import turns
from tests.talks import recording

VTT = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Zoé>High tide at the harbour.\n".encode()


def upload(client, content=VTT, headers=OWNER, **options):
    return client.post("/api/v1/uploads", params={"name": "Marée.vtt"} | options, content=content, headers=headers)


def test_an_upload_is_searchable_when_it_is_answered(client):
    assert [upload(client).status_code for _ in range(2)] == [201, 200]
    (hit,) = client.get("/api/v1/search", params={"q": "harbour", "mode": "keyword"}).json()["hits"]
    assert (hit["episode"]["title"], hit["speaker"]) == ("Marée", "Zoé")


def test_a_recording_is_kept_whole(client, archive):
    sound = recording(1, seconds=160)
    assert upload(client, sound, name="talk.mp3", show="Tides").status_code == 201
    assert (archive.settings.uploads_dir / "Tides" / "talk.mp3").read_bytes() == sound


def test_an_upload_needs_the_token(client):
    assert upload(client, headers={}).status_code == 401


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"content": b"WEBVTT"}, "no words"),
        ({"language": "Klingon"}, "not a language code"),
        ({"headers": OWNER | {"Content-Type": "multipart/form-data"}}, "not a form"),
    ],
)
def test_a_bad_upload_is_told_why(client, changes, cause):
    answer = upload(client, **changes)
    assert answer.status_code == 422 and cause in answer.json()["detail"]


@pytest.mark.parametrize(("name", "extension"), [("vtt", "vtt"), ("srt", "srt"), ("json", "json"), ("text", "txt")])
def test_the_route_and_the_command_export_the_same_file(client, castsearch, tmp_path, name, extension):
    upload(client)
    answer = client.get("/api/v1/episodes/1/transcript", params={"format": name})
    assert turns(answer.content) == [("Zoé", 1000, "High tide at the harbour.")]
    assert answer.headers["content-disposition"].endswith(f"''Mar%C3%A9e.{extension}")
    castsearch("export", 1, "-o", tmp_path / f"out.{extension}")
    assert castsearch("export", 1, "--format", name).stdout_bytes == answer.content
    assert (tmp_path / f"out.{extension}").read_bytes() == answer.content


def test_a_private_transcript_is_exported_only_with_the_token(client):
    upload(client, private=True)
    assert [client.get("/api/v1/episodes/1/transcript", headers=who).status_code for who in ({}, OWNER)] == [404, 200]
