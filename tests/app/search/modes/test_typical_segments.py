import pytest

from castsearch.search.request import Filters
from tests.subjects import conversation, subject_of, write_episode, write_show

pytestmark = pytest.mark.only_on("sqlite")


def topic_on(facade, subject):
    return next(topic for topic in facade.topics() if subject_of(topic.keywords) == subject)


def test_a_show_that_only_brushes_a_topic_has_no_example_of_it(facade, tmp_path):
    write_episode(tmp_path / "Kitchen" / "a.json", [*conversation("baking", 9), "A harbour, a harbour, my harbour."])
    facade.add(write_show(tmp_path / "Talk"), tmp_path / "Kitchen")
    facade.train(topics=4)
    kitchen = Filters(shows=("Kitchen",))

    assert facade.typical_segments(topic_on(facade, "sailing").id, 10, kitchen) == []
    assert len(facade.typical_segments(topic_on(facade, "baking").id, 20, kitchen)) == 9


def test_a_segment_that_holds_an_ad_is_no_example(facade, tmp_path):
    facade.add(write_show(tmp_path / "Talk"))
    facade.train(topics=4)
    topic_id = topic_on(facade, "sailing").id
    best, second = facade.typical_segments(topic_id, 2)

    facade.mark_ad(best.episode.id, best.start, best.start + 5)

    assert facade.typical_segments(topic_id, 1)[0].segment_id == second.segment_id
