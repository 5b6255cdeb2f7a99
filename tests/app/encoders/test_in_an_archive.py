import json
import shutil

import pytest

from castsearch.encoders.choice import MULTILINGUAL_MODEL, embedding_model
from castsearch.settings import read_settings
from castsearch.stages import embed
from castsearch.store.derived import vectors
from tests.app.searching import hits, site_after, write_turns

EPISODES = {
    "clinic": "The physician examined her patient at the hospital and prescribed medicine for the fever.",
    "kitchen": "Knead the dough, let it rise overnight and bake the loaf in a very hot oven.",
    "harbour": "We dropped anchor in the bay and waited for the tide to turn before sailing on.",
}


@pytest.fixture
def show(tmp_path):
    for name, text in EPISODES.items():
        write_turns(tmp_path / "show" / f"{name}.json", text)
    return tmp_path / "show"


@pytest.fixture
def environment(environment):
    return environment | {"CASTSEARCH_RERANKING_MODEL": "none"}


def close_to(site, q):
    return [hit["episode"]["title"] for hit in hits(site, q, "best") if hit["reasons"][0]["kind"] == "meaning"]


def test_under_e5_only_what_is_close_in_meaning_is_listed(tmp_path, show):
    with site_after(tmp_path, ("add", show), ("sync",), embedding_model="intfloat/e5-small-v2") as site:
        assert close_to(site, "dinosaur") == close_to(site, "violin") == []
        assert close_to(site, "medical doctor") == ["clinic"]


def test_a_changed_folder_is_embedded_again_and_a_moved_one_is_not(
    castsearch, environment, write_model, show, monkeypatch
):
    save, saved = embed.vectors.save, []
    monkeypatch.setattr(embed.vectors, "save", lambda *arguments: saved.append(save(*arguments)))
    environment["CASTSEARCH_EMBEDDING_MODEL"] = str(folder := write_model())
    castsearch("add", show)
    castsearch("sync")
    write_model(width=128)

    assert "harbour" in castsearch("search", "anchor").stdout
    castsearch("sync")
    assert len(saved) == 6
    environment["CASTSEARCH_EMBEDDING_MODEL"] = str(shutil.move(folder, folder.with_name("moved")))
    castsearch("sync")
    assert (len(saved), json.loads(castsearch("status", "--json").stdout)["episodes_to_embed"]) == (6, 0)


def test_an_unusable_model_is_reported_once_and_search_goes_on(castsearch, environment, write_model, show):
    (write_model() / "model.safetensors").write_text("Not weights.")
    environment["CASTSEARCH_EMBEDDING_MODEL"] = str(show.with_name("model"))
    castsearch("add", show)

    assert castsearch("sync").output.count("cannot be used") == 1
    assert "cannot be used" in castsearch("status").stdout
    assert "harbour" in castsearch("search", "anchor").stdout


def test_an_archive_that_is_mostly_not_english_gets_a_multilingual_model(castsearch, archive, show, tmp_path):
    def chosen(**variables):
        with archive.database.read() as connection:
            return embedding_model(connection, read_settings(variables))

    def add_german(name, words):
        castsearch("add", write_turns(tmp_path / name / "Folge.json", f"{name} " * words), "--language", "de")

    castsearch("add", show)
    english = chosen()
    add_german("Hafen", 50)

    assert (english, chosen()) == ("Xenova/all-MiniLM-L6-v2", MULTILINGUAL_MODEL)
    assert (chosen(CASTSEARCH_EMBEDDING_MODEL=english), chosen(CASTSEARCH_EMBEDDING_MODEL="none")) == (english, None)
    with archive.database.write() as connection:
        vectors.save(connection, 1, 1, english, "0", b"")
    assert chosen() == english
    add_german("Ofen", 50)
    assert chosen() == MULTILINGUAL_MODEL
