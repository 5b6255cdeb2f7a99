import shutil

from castsearch.index.writer import Indexer
from tests.subjects import write_show


def test_the_owners_index_starts_as_a_copy_of_the_visitors_and_finds_what_a_rebuilt_one_does(
    facade, tmp_path, monkeypatch
):
    def found(view):
        hits = view.search("harbour OR flour OR comet", mode="keyword", limit=100).hits
        return sorted((hit.episode.title, hit.segment_id) for hit in hits)

    def put(indexer, episode, *text):
        indexed.append(episode.private)
        real_put(indexer, episode, *text)

    facade.add(write_show(tmp_path / "Open", ["sailing", "baking"], episodes=2))
    public, indexed, real_put = found(facade), [], Indexer.put
    monkeypatch.setattr(Indexer, "put", put)

    facade.add(write_show(tmp_path / "Closed", ["astronomy"], episodes=1), private=True)
    everything = found(facade)

    assert set(indexed) == {True}
    assert {title for title, _ in set(everything) - set(public)} == {"astronomy-0"}
    assert found(facade.as_visitor()) == public
    shutil.rmtree(facade.settings.cache_dir)
    facade.update_index()
    assert found(facade) == everything
