import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castsearch.stages.topics.options import MODEL_NAMES
from castsearch.topics.keywords import choose_keywords, salience
from castsearch.topics.learning.training import TooLittleText, train_model
from castsearch.topics.model import TopicModel
from tests.subjects import FOUR, SUBJECTS, conversation, corpus_from, subject_of


def corpus_on(subjects, *extra):
    return corpus_from([conversation(name, number) for name in subjects for number in range(5)] + list(extra))


def subjects_found(model, corpus):
    keywords = choose_keywords(salience(model), corpus.subject_counts)
    return [subject_of([model.words[term] for term in terms]) for terms in keywords]


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_every_model_recovers_planted_subjects(name):
    corpus = corpus_on(FOUR)

    trained = train_model(corpus, name, 4, seed=0)

    assert set(subjects_found(trained.model, corpus)) == set(FOUR)
    assert (trained.perplexity is None) == (name in ("lsi", "ica"))


@pytest.mark.parametrize("count", [2, 3, 5, 6])
def test_the_number_of_topics_follows_the_number_of_subjects(count):
    assert len(train_model(corpus_on(list(SUBJECTS)[:count]), "plsi", None, seed=0).model.topic_prior) == count


def test_held_out_perplexity_is_that_of_one_subjects_words():
    assert 12 < train_model(corpus_on(FOUR), "plsi", 4, seed=0).perplexity < 16  # Each has 14 words, of 56 in all.


def test_the_factors_are_distributions_and_a_query_follows_bayes_rule():
    model = train_model(corpus_on(FOUR), "plsi", 4, seed=0).model
    rows = [model.words.index(word) for word in ("harbour", "flour", "oven", "oven")]
    joint = model.term_topic[rows[:3]] * model.topic_prior

    np.testing.assert_allclose([*model.term_topic.sum(axis=0), model.topic_prior.sum()], 1, rtol=1e-4)
    np.testing.assert_allclose(model.query_topics(rows), (joint / joint.sum(axis=1)[:, None]).mean(axis=0), rtol=1e-5)
    np.testing.assert_allclose(sorted(model.query_topics(rows)), [0, 0, 1 / 3, 2 / 3], atol=0.01)


def test_a_word_said_once_belongs_to_the_topic_of_its_passage():
    corpus = corpus_on(FOUR, [conversation("sailing", 9)[0] + " A spinnaker."])
    model = train_model(corpus, "plsi", 4, seed=0).model

    topics = model.query_topics([model.words.index("spinnaker")])

    assert topics[subjects_found(model, corpus).index("sailing")] > 0.95


def test_a_seed_repeats_a_model_exactly_and_another_does_not():
    first, again, other = (
        train_model(corpus_on(FOUR), "plsi", 7, seed).model.term_topic.tobytes() for seed in (1, 1, 2)
    )

    assert first == again != other


def test_a_new_subject_displaces_a_redundant_topic_when_the_number_is_fixed():
    previous = train_model(corpus_on(FOUR[:3]), "plsi", 4, seed=0).model
    grown = corpus_on(FOUR)

    assert set(subjects_found(train_model(grown, "plsi", 4, 0, previous).model, grown)) == set(FOUR)


def test_a_model_survives_being_stored_as_arrays():
    model = train_model(corpus_on(FOUR), "lda", 4, seed=0).model

    np.testing.assert_equal(vars(TopicModel.from_arrays(model.to_arrays())), vars(model))


WORDS = st.sampled_from([*SUBJECTS["opera"], *SUBJECTS["baking"][:4], "yeah", "the", "hello"])
PASSAGES = st.lists(WORDS, min_size=1, max_size=30).map(" ".join)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(PASSAGES, min_size=1, max_size=2), min_size=1, max_size=6)
    | st.lists(st.lists(PASSAGES, min_size=1, max_size=2), min_size=9, max_size=14),
    st.integers(1, 9),
    st.sampled_from(MODEL_NAMES),
    st.sampled_from([None, 2, 500]),
)
def test_any_small_archive_gives_a_finite_model_or_a_clear_refusal(episodes, copies, name, topics):
    corpus = corpus_from(episodes * copies)
    with contextlib.suppress(TooLittleText):
        trained = train_model(corpus, name, topics, seed=0)
        model = trained.model
        assert all(np.isfinite(part).all() for part in (model.term_topic, model.topic_prior, model.lsi_terms))
        assert np.isfinite(trained.perplexity or 1)
        assert choose_keywords(salience(model), corpus.subject_counts).shape == (len(model.topic_prior), 10)
