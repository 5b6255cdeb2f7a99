import numpy as np
from scipy.sparse import csr_array

from castsearch.topics.learning import lsi
from castsearch.topics.learning.components import components
from castsearch.topics.model import unit_rows

# The index terms of the nine titles in Deerwester, Dumais, Furnas, Landauer and Harshman (1990): c1 to c5, m1 to m4.
TITLES = [
    "human interface computer",
    "survey user computer system response time",
    "eps user interface system",
    "system human system eps",
    "user response time",
    "trees",
    "graph trees",
    "graph minors trees",
    "graph minors survey",
]
TERMS = sorted({term for title in TITLES for term in title.split()})


def counts_of(*texts):
    return csr_array(np.array([[text.split().count(term) for term in TERMS] for text in texts], np.float32))


def test_human_computer_interaction_is_near_c1_to_c5_and_none_of_m1_to_m4():
    axes = lsi.principal_axes(counts_of(*TITLES), 2, np.random.default_rng(0))

    cosines = unit_rows(counts_of(*TITLES) @ axes) @ unit_rows(counts_of("human computer interaction") @ axes)[0]

    assert (cosines > 0.9).tolist() == [True] * 5 + [False] * 4


def test_the_lsi_model_with_its_term_weights_keeps_that_result():
    loadings, _ = components(counts_of(*TITLES), "lsi", 2, seed=0)
    query = lsi.document_vectors(counts_of("human computer interaction"), loadings)[0]

    cosines = lsi.document_vectors(counts_of(*TITLES), loadings) @ query

    assert (cosines > 0.9).tolist() == [True] * 5 + [False] * 4


def test_the_axes_are_the_leading_singular_vectors_in_order():
    rng = np.random.default_rng(1)
    dense = (rng.random((300, 8)) ** 4 @ rng.random((8, 120)) ** 4 + rng.poisson(0.01, (300, 120))).astype(np.float32)

    axes = lsi.principal_axes(csr_array(dense), 5, rng)

    np.testing.assert_allclose(np.abs(np.linalg.svd(dense)[2][:5] @ axes), np.eye(5), atol=0.01)


def test_a_matrix_of_low_rank_gets_only_the_dimensions_that_it_has():
    vectors = lsi.learn_lsi_terms(counts_of(*TITLES[:3] * 4), np.random.default_rng(0))

    assert vectors.shape == (len(TERMS), 3)
    assert np.isfinite(vectors).all()
