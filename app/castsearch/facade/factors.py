"""The topic model as plain arrays, for notebooks."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse

from castsearch.index.snapshot import Snapshot
from castsearch.index.topic_space import TopicSpace
from castsearch.topics.model import TINY, shares


@dataclass(frozen=True, eq=False)
class TopicFactors:
    """The factors of p(t,d) = Σk p(t|k) p(d|k) p(k). Each column sums to one."""

    terms: list[str]  # Each is shown as its commonest word, in lower case.
    topic_ids: list[int]
    topic_labels: list[str]
    segment_ids: list[int]
    term_given_topic: np.ndarray  # (terms, topics)
    segment_given_topic: scipy.sparse.csr_array  # (segments, topics)
    topic_prior: np.ndarray  # (topics,)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Return each field by name, but p(d|k) in the parts that `scipy.sparse.load_npz` looks for."""
        sparse = self.segment_given_topic
        return {
            "terms": np.array(self.terms, str),
            "topic_ids": np.array(self.topic_ids, np.int64),
            "topic_labels": np.array(self.topic_labels, str),
            "segment_ids": np.array(self.segment_ids, np.int64),
            "term_given_topic": self.term_given_topic,
            "topic_prior": self.topic_prior,
            "format": np.array(b"csr"),
            "shape": np.array(sparse.shape),
            "data": sparse.data,
            "indices": sparse.indices,
            "indptr": sparse.indptr,
            "_is_array": np.array(True),
        }


def factors_of(snapshot: Snapshot, space: TopicSpace) -> TopicFactors:
    """Return the factors over what this audience may see. Until it is retrained, a model knows removed words too."""
    topics = [topic for topic in snapshot.topics if snapshot.owner or not topic.hidden]
    columns, terms = [topic.position for topic in topics], np.flatnonzero(space.is_said)
    segment_ids, rows = snapshot.catalog.rows["segment_id"], np.flatnonzero(snapshot.catalog.live_rows)
    rows = rows[np.argsort(segment_ids[rows])]
    counts = space.counts[rows][:, columns].astype(np.float64)
    counts.data /= np.maximum(counts.sum(axis=0), TINY)[counts.indices]
    return TopicFactors(
        terms=[space.model.words[term] for term in terms],
        topic_ids=[topic.id for topic in topics],
        topic_labels=[topic.label for topic in topics],
        segment_ids=segment_ids[rows].tolist(),
        term_given_topic=shares(space.model.term_topic[terms][:, columns].astype(np.float64), axis=0),
        segment_given_topic=counts,
        topic_prior=shares(space.model.topic_prior[columns].astype(np.float64)),
    )
