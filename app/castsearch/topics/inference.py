"""Folding in: the topics of text that the model may never have seen, with the model held fixed."""

import numpy as np

from castsearch.topics.kernels import share_out
from castsearch.topics.learning import em, lsi
from castsearch.topics.model import TopicModel
from castsearch.topics.speech import Speech, count_matrix
from castsearch.topics.threads import in_threads, shards

LEAST_COUNT = 0.25  # Smaller expected counts are not stored,
LEAST_SHARE = 0.02  # nor those that are less than this share of their segment.
LEAST_TERMS = 4  # A cosine ignores length, so a shorter turn in a conversation would head every list.


def segment_mixtures(model: TopicModel, speech: Speech) -> np.ndarray:
    """n(d) p(k|d) for each segment, or its unit vector under lsi and ica. The tokens are rows of the model."""
    lengths = np.diff(speech.segment_starts)
    sizes = np.diff(speech.passage_starts)
    if not model.probabilistic:
        counts = count_matrix(speech.tokens, speech.segment_starts, len(model.terms))
        vectors = lsi.document_vectors(counts, model.term_topic)
        vectors[(lengths < LEAST_TERMS) & np.repeat(sizes > 1, sizes)] = 0
        return vectors

    # A turn may be too short to have a subject of its own, so its passage decides what its words are about.
    passage_topic = em.padded(passage_topics(model, speech.tokens, speech.passage_offsets))
    term_topic, passages = em.padded(model.term_topic), np.repeat(np.arange(len(sizes)), sizes)

    def mix(rows: slice) -> np.ndarray:
        mixtures = np.empty((len(lengths[rows]), term_topic.shape[1]), np.float32)
        starts = speech.segment_starts[rows.start : rows.stop + 1]
        share_out(speech.tokens, starts, passages[rows], term_topic, passage_topic, mixtures)
        mixtures *= mixtures >= np.maximum(LEAST_COUNT, LEAST_SHARE * lengths[rows], dtype=np.float32)[:, None]
        return mixtures[:, : len(model.topic_prior)]

    return np.concatenate(in_threads(mix, shards(speech.segment_starts)))


def passage_topics(model: TopicModel, tokens: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """p(k|d) for each run of tokens, under a probabilistic model."""
    counts = count_matrix(tokens, starts, len(model.terms))
    return em.fold_in(counts, model.term_topic, model.topic_prior, em.PRIORS[model.name])
