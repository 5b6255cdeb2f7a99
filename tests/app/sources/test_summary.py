"""What `add` says that it understood, and its dry run."""

from tests.app.foldering import VTT, last_change, saying, write
from tests.podcasts import item, rss

FILES = {
    "2022-03-02 Fog.vtt": VTT,
    "Oars.md": "---\nyoutube: a1B2c3D4e5A\n---\n" + "We rowed out, and then we rowed back.",
    "Tides.mp3": "sound",
    "links.md": "- https://a.example\n- https://b.example",
    "cover.jpg": "picture",
    "Old.doc": "words",
    ".hidden": "nothing",
}
SUMMARY = [
    "Found 3 episodes in 1 show: talks.",
    "  2 with a transcript, 1 with a date, 1 with times, 1 with speakers, 2 with something to play.",
    "Passed over 1 file (Old.doc): in a form that cannot be read; save transcripts as DOCX or text.",
    "Passed over 1 file (cover.jpg): not a transcript, a recording or a file that describes one.",
    "Passed over 1 file (links.md): notes or data with no speech; to have one read as a transcript, name it to `add`.",
]


def test_add_ends_with_what_it_understood_each_time(castsearch, tmp_path):
    write(tmp_path / "talks", FILES)
    for first in ("Added 3 episodes; 0 updated, 0 unchanged.", "Added 0 episodes; 0 updated, 3 unchanged."):
        assert castsearch("add", tmp_path / "talks").stdout.splitlines() == [first, *SUMMARY]


def test_a_dry_run_says_the_same_and_leaves_nothing(castsearch, archive, facade, server, tmp_path):
    write(tmp_path / "talks", FILES)
    change, before = last_change(archive), set(archive.settings.data_dir.rglob("*.db"))
    assert castsearch("add", tmp_path / "talks", "--dry-run").stdout.splitlines()[1:] == SUMMARY
    summary = facade.add(server.serve("/feed", rss(item(1), item(2))), dry_run=True).summary
    assert (summary.shows, summary.episodes, summary.with_date, summary.playable) == (("Tide Tables",), 2, 2, 2)
    castsearch("sync")
    assert (facade.shows(), facade.feeds(), last_change(archive)) == ([], [], change)
    assert set(archive.settings.data_dir.rglob("*.db")) == before


def test_a_search_by_date_counts_the_undated_episodes_that_its_asker_may_see(facade, tmp_path):
    write(tmp_path, {"sea/2022-03-02 a.vtt": VTT, "sea/b.vtt": saying("Low tide"), "own/c.vtt": saying("Red tide")})
    facade.add(tmp_path / "sea")
    facade.add(tmp_path / "own", private=True)
    assert facade.search("tide date:2022").note == "2 episodes have no date, and were left out."
    assert facade.as_visitor().search("tide from:2023").note.endswith(". 1 episode has no date, and was left out.")
    assert facade.search("tide").note is None
