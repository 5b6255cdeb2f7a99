import pytest

from castsearch.stages.transcribe.names import names_for, names_in
from castsearch.store import episodes, segments
from castsearch.transcripts.corrections import correct_segment
from castsearch.transcripts.respellings import respell


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Why We Love Jacinda Ardern", ["Jacinda Ardern", "Jacinda", "Ardern"]),
        ("#12: Mark Carney's week in Kestlemere, Ouagadougou", ["Mark Carney", "Carney", "Kestlemere", "Ouagadougou"]),
        ("Write to Kestlemere@example.org or see https://example.org/Ouagadougou", []),
        ("interview_Dana_Kowalczyk_1998", ["Dana Kowalczyk", "Kowalczyk"]),
        ("INTERVIEW WITH DANA KOWALCZYK", ["Dana Kowalczyk", "Kowalczyk"]),
        ("The Morning News From London", []),
    ],
)
def test_names_are_found_in_titles_and_notes(text, names):
    assert list(dict.fromkeys(names_in(text, {"en"}))) == names


@pytest.fixture
def show(archive, castsearch, tmp_path):
    """Episodes 1 and 2 are in one show, and 3 in another. The owner has edited each."""
    for folder, name in (("talks", "one"), ("talks", "two"), ("other", "three")):
        (tmp_path / folder).mkdir(exist_ok=True)
        cue = f"WEBVTT\n\n00:00.000 --> 00:05.000\n<v Speaker {name}>We met {name}fold in {name}ville.\n"
        (tmp_path / folder / f"{name}.vtt").write_text(cue)
        castsearch("add", tmp_path / folder)
    for number, name in enumerate(("one", "two", "three"), 1):
        with archive.database.read() as connection:
            (segment,) = segments.of_episode(connection, number)
        correct_segment(archive, segment.id, f"We met Corrected{name} in {name}ville.")
        respell(archive, f"{name}ville", f"Respelled{name}")
        castsearch("speaker", "rename", number, f"Speaker {name}", f"Renamed{name}", "--whole-show")


def edits_of(*names):
    return {edit + name for edit in ("Corrected", "Respelled", "Renamed") for name in names}


def known(archive, episode_id):
    with archive.database.read() as connection:
        return names_for(connection, episode_id)


def test_names_come_from_the_episode_and_from_edits_in_its_own_show(archive, show):
    people = [{"name": "Jon Smith", "role": "guest"}, {"name": "Host", "role": "host"}]
    with archive.database.write() as connection:
        episodes.update(connection, 1, title="The Kestlemere flood", description="With Ouagadougou.", people=people)
        episodes.update(connection, 2, title="Thibodeaux")
    names = known(archive, 1)
    assert names[:2] == ["Jon Smith", "Kestlemere"]
    assert set(names[2:]) == edits_of("one", "two") | {"Ouagadougou"}


@pytest.mark.parametrize("hidden", ["private", "removed"])
def test_nothing_from_a_hidden_episode_reaches_another(hidden, archive, show):
    with archive.database.write() as connection:
        episodes.update(connection, 2, **{hidden: True})
    assert set(known(archive, 1)) == edits_of("one")


def test_a_private_episode_knows_its_own_edits_and_no_other_private_one(archive, castsearch, show):
    castsearch("edit", "--show", 1, "--private")
    assert set(known(archive, 2)) == edits_of("two")


def test_a_spelling_that_the_owner_corrected_again_is_forgotten(archive, show):
    respell(archive, "Respelledone", "Kestlemere")
    assert "Kestlemere" in known(archive, 2)
    assert "Respelledone" not in known(archive, 2)
