from datetime import UTC, datetime

from castsearch_ingest.cues import Cue, Transcript
from castsearch_ingest.details.episode import describe
from castsearch_ingest.details.record import Details
from castsearch_ingest.details.recordings import Recording
from castsearch_ingest.details.side_files import Role, SideFile

GERMAN = [Cue("Der Nebel hebt sich, und dann rudern wir hinaus zur Insel.")]


def day(number, hour=0):
    return datetime(2022, 3, number, hour, tzinfo=UTC)


def test_each_source_gives_way_to_those_before_it():
    order = ["front matter", "notes", "own fields", "metadata", "tags", "name"]
    for place, best in enumerate(order):
        said = {source: Details(title=source if source in order[place:] else None) for source in order}
        transcripts = {"name.vtt": Transcript(GERMAN, said["own fields"], said["front matter"])}
        sides = [SideFile(Role.METADATA, said["metadata"]), SideFile(Role.NOTES, said["notes"])]
        assert describe("name", transcripts, sides, Recording(said["tags"])).title == best


def test_a_date_that_opens_the_name_beats_the_files_own_which_may_add_the_time():
    def published(stem, stated):
        return describe(stem, {"a.vtt": Transcript(GERMAN, Details(published=stated))}).published

    assert published("2022-03-02 Fog", day(9)) == day(2)
    assert published("2022-03-02 Fog", day(2, hour=14)) == day(2, hour=14)
    assert published("Fog 2022-03-02", day(9)) == day(9)


def test_when_a_file_was_made_counts_last():
    recording = Recording(created=Details(published=day(9)))
    assert [describe(stem, {}, (), recording).published for stem in ("Fog", "Fog 20220302")] == [day(9), day(2)]


def test_a_folder_names_an_episode_whose_files_do_not():
    named = [describe(stem, {}, folder="2022-03-02 Fog") for stem in ("transcript", "Oars")]
    assert [(details.title, details.published) for details in named] == [("2022-03-02 Fog", day(2)), ("Oars", day(2))]


def test_the_language_comes_from_a_subtitles_suffix():
    transcript = Transcript(GERMAN)
    assert describe("a", {"a.nld.srt": transcript}, (), Recording()).language == "nl"
    assert describe("Learn.French", {"Learn.French.srt": transcript}, (), Recording()).language is None
    assert describe("Fog.fr", {"Fog.fr.srt": transcript}) == Details(title="Fog", language="fr")


def test_an_id_in_the_name_is_youtubes_unless_the_page_is_elsewhere():
    elsewhere = SideFile(Role.METADATA, Details(link="https://video.example/1"))
    assert describe("Fog [Zx9_k2-LmQw]", {}).video_url == "https://www.youtube.com/watch?v=Zx9_k2-LmQw"
    assert describe("Fog [Zx9_k2-LmQw]", {}, [elsewhere]).video_url is None


def test_a_date_that_is_set_off_at_the_end_of_a_title_is_the_last_resort():
    titles = ["Hearing - March 02, 2022", "Fog (2022-03-02)", "The storm of March 2, 2022", "Fog - since 2022-03-02"]
    described = [describe("a", {"a.json": Transcript(GERMAN, Details(title=title))}) for title in titles]
    assert [details.published for details in described] == [day(2), day(2), None, None]
