"""Words kept back from training, which tell when a model has stopped learning and started memorising."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from castsearch.topics.learning import em
from castsearch.topics.threads import rows_of

SHARE = 0.1
DOCUMENTS = 12_000  # Words are kept back from this many at most.


@dataclass(frozen=True)
class Split:
    training: csr_array
    held_out: csr_array  # Its rows are the first of `training`.

    def score(self, term_topic: np.ndarray, topic_prior: np.ndarray, prior: em.Prior) -> float:
        """The log-likelihood of a held-out word, given the rest of its document. Perplexity is exp(-score).

        Documents are folded in afresh, as new text would be, so the score follows p(t|k) alone.
        """
        rest = rows_of(self.training, slice(0, self.held_out.shape[0]))
        return em.log_likelihood(self.held_out, term_topic, em.fold_in(rest, term_topic, topic_prior, prior))


def split(counts: csr_array, rng: np.random.Generator) -> Split:
    """Keep back a tenth of the words of the first documents, which the caller has shuffled."""
    training, held_out = counts.copy(), counts[:DOCUMENTS].copy()
    held_out.data = rng.binomial(held_out.data.astype(np.int64), SHARE).astype(np.float32)
    held_out.data[0] = max(held_out.data[0], 1)  # A tiny archive must have one to score.
    training.data[: held_out.nnz] -= held_out.data
    held_out.eliminate_zeros()
    training.eliminate_zeros()
    return Split(training, held_out)
