import pytest

from castsearch.speakers.merges import find_merges


def merges(episodes, talking=()):
    found = find_merges(
        {name: frozenset(own) for name, own in episodes.items()}, lambda *pair: set(pair) == set(talking)
    )
    return [(each.old, each.new, each.episode_id) for each in found]


def test_a_regulars_first_name_is_merged_throughout_the_show():
    assert merges({"Ada": {1, 2}, "Ada Lovell": {3, 4}, "Ada Quine": {5}}) == [("Ada", "Ada Lovell", None)]


def test_two_guests_who_share_a_first_name_are_left_alone():
    assert merges({"Bo Lee": {1, 2, 3}, "Ada": {1}, "Ada Lovell": {2}}) == []


def test_a_guests_two_names_in_one_episode_are_merged_only_there():
    assert merges({"Ada": {1}, "Ada Lovell": {1}, "Ada Quine": {2}}) == [("Ada", "Ada Lovell", 1)]


def test_names_that_talk_to_each_other_are_two_people():
    assert merges({"Ada": {1, 2}, "Ada Lovell": {1, 2}}, talking=("Ada", "Ada Lovell")) == []


def test_a_name_that_fits_two_regulars_is_not_guessed():
    assert merges({"Ada": {1, 2}, "Ada Lovell": {3, 4}, "Ada Quine": {5, 6}}) == []


@pytest.mark.parametrize("other", ["ADA LOVELL", "Ada Lovel", "Dr. Ada Lovell", "Ada J. Lovell", "Ada Mary Lovell"])
def test_a_rarer_spelling_gives_way_to_the_commoner(other):
    assert merges({other: {1}, "Ada Lovell": {2, 3}}) == [(other, "Ada Lovell", None)]


def test_relatives_are_not_merged():
    assert merges({"Ada Lovell": {1}, "Tom Lovell": {2}, "Ada Powers": {3}}) == []
