import io

import pytest

from castsearch.jobs.report import AddOptions, Report
from castsearch.manage.remove import remove_show
from castsearch.sources.folders.uploads import add_upload
from castsearch_ingest.errors import BadInput
from tests.app.foldering import (
    rescan,
    saying,
    speech,
    stored,
)


def upload(archive, name, text, replace=False):
    return add_upload(archive, name, io.BytesIO(text.encode()), AddOptions(), replace)


def test_an_upload_never_overwrites_another_unless_asked(archive):
    outcomes = [upload(archive, "a.txt", "One."), upload(archive, "a.txt", "One."), upload(archive, "a.txt", "Two.")]
    assert outcomes == [Report(added=1), Report(unchanged=1), Report(added=1)]
    assert upload(archive, "a.txt", "Three.", replace=True) == Report(updated=1)
    assert [speech(archive, f"Uploads/{title}")[0][1] for title in ("a", "a (2)")] == ["Three.", "Two."]


def test_an_uploaded_transcript_joins_only_another_version_of_itself(archive):
    upload(archive, "memo.txt", "The first memo, about budgets.")
    assert upload(archive, "memo.vtt", saying("The first memo about the budgets")) == Report(updated=1)
    assert upload(archive, "memo.srt", saying("A walrus came ashore")) == Report(added=1)
    assert speech(archive, "Uploads/memo") == [("Ada", "The first memo about the budgets.")]


@pytest.mark.parametrize("name", ["../../a.txt", "C:\\Users\\a.txt", ".a.txt", "a\0\n.txt", "é" * 400 + ".txt", ".."])
def test_an_upload_stays_in_the_uploads_folder_whatever_its_name(archive, name):
    assert upload(archive, name, "Words.") == Report(added=1)
    assert [path.read_text() for path in (archive.settings.uploads_dir / "Uploads").iterdir()] == ["Words."]


def test_a_bad_upload_is_refused_and_not_kept(archive):
    with pytest.raises(BadInput, match=r"a\.vtt: it holds no words"):
        upload(archive, "a.vtt", "WEBVTT")
    assert not list((archive.settings.uploads_dir / "Uploads").iterdir())


def test_an_upload_after_its_show_was_removed_brings_back_no_other(archive):
    upload(archive, "a.txt", "One.")
    remove_show(archive, stored(archive)["Uploads/a"].show_id)
    upload(archive, "b.txt", "Two.")
    rescan(archive)
    assert list(stored(archive)) == ["Uploads/b"]
