from itertools import islice

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import digamma, softmax
from sklearn.decomposition import NMF

from castsearch.topics import threads
from castsearch.topics.learning import em
from castsearch.topics.model import shares


def problem(seed, topics, documents=60, terms=41):
    rng = np.random.default_rng(seed)
    truth = rng.dirichlet([0.3] * topics, documents) @ rng.dirichlet([0.2] * terms, topics)
    dense = rng.poisson(40 * truth).astype(np.float32)
    term_topic = shares(rng.random((terms, topics), np.float32) + 0.1, axis=0)
    return dense, term_topic, rng.random((documents, topics), np.float32) + 0.1


def responsibilities(dense, term_topic, weights):
    """n(d,t) p(k|d,t), built in full."""
    joint = weights[:, None, :].astype(float) * term_topic[None]
    return dense[:, :, None] * joint / np.maximum(joint.sum(axis=2, keepdims=True), 1e-300)


@pytest.mark.parametrize("topics", [2, 7, 8, 19])
def test_with_the_prior_off_the_kernel_is_textbook_em(topics):
    dense, term_topic, mixtures = problem(topics, topics)
    term_given_topic, document_given_topic = term_topic.astype(float), shares(mixtures.astype(float), axis=0)
    topic_prior = shares(mixtures.sum(axis=0).astype(float))
    for _ in range(10):
        expected = responsibilities(dense, term_given_topic, document_given_topic * topic_prior)
        term_given_topic = expected.sum(axis=0) / expected.sum(axis=(0, 1))
        document_given_topic = expected.sum(axis=1) / expected.sum(axis=(0, 1))
        topic_prior = expected.sum(axis=(0, 1)) / dense.sum()
        term_topic = em.term_probabilities(
            em.expect(csr_array(dense), term_topic, mixtures, em.NO_PRIOR, 1), em.NO_PRIOR
        )

    np.testing.assert_allclose(term_topic, term_given_topic, atol=1e-5)
    np.testing.assert_allclose(shares(mixtures, axis=0), document_given_topic, atol=1e-5)
    np.testing.assert_allclose(shares(mixtures.sum(axis=0)), topic_prior, atol=1e-5)


def test_each_plain_pass_raises_the_likelihood():
    dense, term_topic, mixtures = problem(1, 5)
    counts, scores = csr_array(dense), []
    for _ in range(20):
        term_topic = em.term_probabilities(em.expect(counts, term_topic, mixtures, em.NO_PRIOR, 1), em.NO_PRIOR)
        scores.append(em.log_likelihood(counts, term_topic, shares(mixtures)))

    assert (np.diff(scores) > 0).all()
    assert scores[-1] == pytest.approx((dense * np.log(shares(mixtures) @ term_topic.T)).sum() / dense.sum(), abs=1e-4)


def test_forty_passes_reach_the_likelihood_of_converged_kl_nmf():
    dense, start, _ = problem(2, 4, documents=200)
    nmf = NMF(4, beta_loss="kullback-leibler", solver="mu", init="nndsvda", max_iter=1000, random_state=0)
    theirs = (dense * np.log(shares(nmf.fit_transform(dense) @ nmf.components_) + 1e-12)).sum() / dense.sum()

    term_topic, mixtures = next(islice(em.iterate(csr_array(dense), start, em.NO_PRIOR), 39, None))

    assert em.log_likelihood(csr_array(dense), term_topic, shares(mixtures)) > theirs - 1e-3


def test_lda_takes_the_variational_step():
    dense, term_topic, mixtures = problem(3, 6)
    prior = em.PRIORS["lda"]
    expected = responsibilities(dense, term_topic, np.exp(digamma(mixtures + prior.alpha)))

    found = em.expect(csr_array(dense), term_topic, mixtures, prior, 1)

    np.testing.assert_allclose(found, expected.sum(axis=0), rtol=2e-3)
    np.testing.assert_allclose(mixtures, expected.sum(axis=1), rtol=2e-3)


def test_the_mixture_of_unigrams_is_naive_bayes():
    dense, term_topic, _ = problem(4, 3)
    topic_prior = np.array([0.7, 0.2, 0.1], np.float32)

    found = em.fold_in(csr_array(dense), term_topic, topic_prior, em.PRIORS["unigrams"])

    np.testing.assert_allclose(found, softmax(dense @ np.log(term_topic) + np.log(topic_prior), axis=1), atol=1e-4)


def test_the_default_prior_leaves_a_document_fewer_topics():
    dense, start, _ = problem(5, 12)

    def topics_in_use(prior):
        return (next(islice(em.iterate(csr_array(dense), start, prior), 5, None))[1] > 0.2).sum()

    assert topics_in_use(em.PRIORS["plsi"]) < 0.9 * topics_in_use(em.NO_PRIOR)


def test_the_result_is_the_same_on_any_number_of_cores(monkeypatch):
    dense, start, _ = problem(6, 9, documents=500)
    monkeypatch.setattr(threads, "ENTRIES_PER_SHARD", 100)
    results = []
    for cores in (1, 3, 8):
        monkeypatch.setattr("os.cpu_count", lambda cores=cores: cores)
        results.append(next(islice(em.iterate(csr_array(dense), start, em.PRIORS["plsi"]), 4, None))[0].tobytes())

    assert len(threads.shards(csr_array(dense).indptr)) == threads.MAX_SHARDS
    assert len(set(results)) == 1
