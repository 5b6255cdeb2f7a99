import io
import tracemalloc
from urllib.request import urlopen

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from click.testing import CliRunner

from castsearch import Castsearch
from castsearch.cli.main import main
from castsearch.facade import exporting
from castsearch.manage.tables import npz_pieces
from castsearch.web.app import create_app
from tests.ads import READ, chat
from tests.assisting import ODD_TEXT, SECRETS
from tests.conftest import OWNER
from tests.servers import served
from tests.subjects import write_episode


@pytest.fixture(scope="module")
def archive(mixed_archive):
    with Castsearch(environment=mixed_archive.whole) as opened:
        yield opened


@pytest.fixture(scope="module")
def api(mixed_archive):
    with served(create_app(mixed_archive.whole)) as address:
        yield f"{address}/api/v1/export"


@pytest.fixture
def export(mixed_archive):
    def run(*arguments, status=0):
        result = CliRunner().invoke(main, ["export", *map(str, arguments)], env=mixed_archive.whole)
        assert result.exit_code == status, result.output
        return result

    return run


def test_pandas_reads_every_segment_with_its_metadata(archive, export, tmp_path):
    export("segments", "-o", tmp_path / "segments.jsonl")
    table = pd.read_json(tmp_path / "segments.jsonl", lines=True)

    stored = [each for episode_id in range(1, 16) for each in archive.segments(episode_id)]
    assert table[["segment_id", "speaker", "text"]].values.tolist() == [
        [e.segment_id, e.speaker, e.text] for e in stored
    ]
    assert table.iloc[1].drop(["text", "words", "word_offset", "ad"]).to_dict() == {
        "segment_id": 2,
        "show_id": 1,
        "show": "Talk",
        "episode_id": 1,
        "episode": "2024-01-01 Talk 1",
        "language": "en",
        "published": "2024-01-01T00:00:00Z",
        "private": False,
        "position": 1,
        "start": 30,
        "end": 59,
        "margin": 0,
        "speaker": "Tobias Wrenfield",
        "ad_words": 0,
        "url": "/episodes/1?t=30#moment",
    }
    assert table.words.tolist() == [len(text.split()) + ("東京" in text) for text in table.text]
    assert table[table.ad.notna()][["position", "ad", "ad_words"]].values.tolist() == [
        [10, "sponsor", len(READ.split())]
    ]
    assert set(table[table.private].episode_id) == {14, 15}
    assert pd.DataFrame(archive.every_segment()).text.equals(table.text)


def test_the_csv_has_the_same_rows_and_no_formula(export, tmp_path):
    export("segments", "--show", "notes", "-o", tmp_path / "notes.csv")
    table = pd.read_csv(tmp_path / "notes.csv")

    assert table.text.tolist() == ["The walrus slept.", f"'{ODD_TEXT}", "Indeed."]
    assert table.start.isna().all() and table.url[1] == "/episodes/13?w=3#moment"
    assert list(table) == list(pd.read_json(io.StringIO(export("segments").stdout), lines=True))


def test_numpy_and_scipy_read_the_factors_with_no_pickle(archive, export, tmp_path):
    export("factors", "-o", tmp_path / "factors.npz")
    factors = archive.topic_factors()

    with np.load(tmp_path / "factors.npz", allow_pickle=False) as file:
        for name in ("terms", "topic_ids", "topic_labels", "segment_ids", "term_given_topic", "topic_prior"):
            assert np.array_equal(file[name], getattr(factors, name)), name
    sparse = scipy.sparse.load_npz(tmp_path / "factors.npz")
    assert isinstance(sparse, scipy.sparse.csr_array) and (sparse != factors.segment_given_topic).nnz == 0
    assert factors.segment_ids == [each.segment_id for each in archive.every_segment()]


def test_a_keywords_weight_is_its_probability_in_the_topic(archive):
    factors = archive.topic_factors()

    for topic in archive.topics():
        column = factors.term_given_topic[:, factors.topic_ids.index(topic.id)]
        expected = [column[factors.terms.index(word)] for word in topic.keywords]
        assert topic.keyword_weights == pytest.approx(expected, 1e-3) and len(expected) == 10


def test_a_visitor_gets_only_what_is_public(api, export, mixed_archive):
    with Castsearch(environment=mixed_archive.public) as public:
        segment_ids, factors = [each.segment_id for each in public.every_segment()], public.topic_factors()

    visitors, owners = (pd.read_json(f"{api}/segments", lines=True, storage_options=each) for each in ({}, OWNER))

    assert visitors.segment_id.tolist() == pd.read_csv(f"{api}/segments?format=csv").segment_id.tolist() == segment_ids
    assert visitors.url[0] == api.replace("/api/v1/export", "/episodes/1?t=0#moment")
    assert SECRETS.search(owners.to_csv()) and not SECRETS.search(export("segments", "--public").stdout)
    with urlopen(f"{api}/factors") as answer:
        downloaded = answer.read()
    for content in (downloaded, export("factors", "--public").stdout_bytes):
        with np.load(io.BytesIO(content)) as file:
            assert (file["segment_ids"].tolist(), file["terms"].tolist()) == (segment_ids, factors.terms)
        assert np.allclose(scipy.sparse.load_npz(io.BytesIO(content)).toarray(), factors.segment_given_topic.toarray())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["segmnts"], "not an episode's id, `segments` or `factors`"),
        (["segments", "--format", "vtt"], "use jsonl, csv"),
        (["segments", "-o", "segments.parquet"], "Name the file .jsonl or .csv"),
        (["1", "--show", "Talk"], "only with `segments`"),
        (["segments", "--show", "Clandestine", "--public", "-o", "kept.csv"], "There is no show"),
    ],
)
def test_a_mistake_is_named_and_writes_no_file(export, arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    assert cause in export(*arguments, status=2).output
    assert not any(tmp_path.iterdir())


def test_episodes_are_read_as_they_are_needed_so_one_made_private_meanwhile_is_left_out(facade, tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "_WORDS_AT_ONCE", 1)
    for number in range(3):
        write_episode(tmp_path / "Talk" / f"{number}.json", chat(number, 2))
    facade.add(tmp_path / "Talk")

    rows = facade.as_visitor().every_segment()
    first = next(rows)
    facade.edit_episode(2, private=True)

    assert [each.episode_id for each in (first, *rows)] == [1, 1, 3, 3]


def test_arrays_are_written_without_a_second_copy():
    large = np.ones((2_000, 1_000))
    tracemalloc.start()
    size = sum(map(len, npz_pieces({"large": large})))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert peak < large.nbytes / 3 < size / 3


def test_empty_and_transposed_arrays_come_back_as_they_were():
    arrays = {"none": np.array([], str), "flat": np.zeros((5, 0)), "turned": np.arange(6).reshape(2, 3).T}

    with np.load(io.BytesIO(b"".join(npz_pieces(arrays)))) as file:
        assert all(np.array_equal(file[name], array) for name, array in arrays.items())
