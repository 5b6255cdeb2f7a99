import pytest

from castsearch.search.filters import scope_of
from castsearch.search.phonetic.matches import listen_for
from castsearch.search.query import parse_query
from castsearch.search.request import Filters
from castsearch.stages.transcribe.jobs import doubt_keys
from castsearch.store import episodes
from castsearch.store.derived import doubts
from castsearch_ingest.speech.words import Word
from tests.app.searching import write_turns


def probabilities(facade, q):
    """For each segment, in order."""
    query, snapshot = parse_query(q), facade.runtime.snapshot(True)
    (match,) = listen_for(scope_of(snapshot, query, Filters()), query)
    return match.probability[match.rows.argsort()].tolist()


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(
    ("likelier", "other"),
    [
        ("Speaker 1: We saw Castle Meyer today.", "Speaker 2: We saw castle meyer today."),
        ("Speaker 1: We saw castle meyer today.", "Speaker 2: We saw castle. meyer today."),
        ("Speaker 1: We saw Castle Meyer today.", "Ada Marsh: We saw Castle Meyer today."),
    ],
)
def test_capitals_pauses_and_named_speakers_are_evidence(facade, tmp_path, likelier, other):
    facade.add(write_turns(tmp_path / "talk.json", likelier, other))
    first, second = probabilities(facade, "Kestlemere")

    assert first > second > 0


def test_a_word_that_the_recogniser_doubted_is_likelier_to_be_misheard(facade, tmp_path):
    facade.add(write_turns(tmp_path / "talk.json", "We saw Castlemeyer.", "They left Castlemeyer."))
    heard = [Word(" They", 0, 1, 0.9), Word(" left", 1, 2, 0.9), Word(" Castlemeyer.", 2, 3, 0.3)]
    with facade.runtime.archive.database.write() as connection:
        doubts.save(connection, 1, doubt_keys(heard))
        episodes.update(connection, 1, transcript_origin="speech", title="Heard")
    sure, doubted = probabilities(facade, "Kestlemere")

    assert doubted > sure > 0
