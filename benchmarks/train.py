"""Time `castsearch train` beside scikit-learn's KL-NMF and tomotopy's LDA, and compare their topics.

    python -m benchmarks.train EPISODES [--topics 70]

The peers are fitted to Castsearch's own count matrix, so all have the same documents and vocabulary, and that matrix
is the reference for NPMI. It is smaller than the one that CountVectorizer makes, which favours the peers' times.
"""

import argparse
import shutil
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np
import sqlalchemy as sa
import tomotopy
from scipy.sparse import csr_array
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer
from threadpoolctl import threadpool_limits

from benchmarks.support.serving import print_table
from benchmarks.support.topic_measures import Quality, Scratch, three_qualities
from castsearch.store import segments
from castsearch.topics.learning import em, lsi
from castsearch.topics.learning.clusters import cluster_counts
from castsearch.topics.learning.training import CLUSTERED_DOCUMENTS
from castsearch.topics.model import shares

MOST_PASSES = 150
TOMOTOPY_STEP = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", type=Path, help="a folder of transcripts, or a data folder that already holds them")
    parser.add_argument("--topics", type=int, default=70)
    parser.add_argument("--tomotopy-iterations", type=int, default=300, help="it stops sooner at equal quality")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        loaded = (options.source / "castsearch.db").exists()
        if loaded:
            shutil.copytree(options.source, folder, dirs_exist_ok=True)
        scratch = Scratch(Path(folder))
        if not loaded:
            scratch.run("add", options.source)
        compare(scratch, options.topics, options.tomotopy_iterations)


def compare(scratch: Scratch, topics: int, tomotopy_iterations: int) -> None:
    scratch.run("train", "--topics", topics, "--fresh")  # Compiles the kernels, which an installation does once.
    plsi, lda = (run_castsearch(scratch, name, topics) for name in ("plsi", "lda"))
    counts = scratch.corpus().subject_counts
    print(f"{counts.shape[0]:,} documents × {counts.shape[1]:,} terms, {counts.nnz:,} non-zeros, K = {topics}\n")
    ours = [(run, three_qualities(*factors, counts)) for run, factors in (plsi, lda)]
    counting = time_count_vectorizer(scratch)
    fitting, target, factors = fit_scikit_learn(counts, topics)
    nmf = three_qualities(*factors, counts)
    sampling, iterations, sampled = fit_tomotopy(counts, topics, ours[1][1][-1], tomotopy_iterations)
    print_table(
        ["Trainer", "Seconds", "Peak MB", "Quality: top p(t\\|k)", "by relevance", "Castsearch's keywords"],
        [
            ["`castsearch train`", f"{ours[0][0].seconds:.1f}", f"{ours[0][0].megabytes:.0f}", *ours[0][1]],
            ["CountVectorizer + KL-NMF", f"{counting:.1f} + {fitting:.1f}", "", *nmf],
            ["`castsearch train --model lda`", f"{ours[1][0].seconds:.1f}", f"{ours[1][0].megabytes:.0f}", *ours[1][1]],
            [f"tomotopy, {iterations} iterations", f"{sampling:.1f}", "", *sampled],
        ],
    )
    seconds, passes, reached = race_to_likelihood(counts, topics, target)
    print_table(
        ["With the prior off", "Seconds", "Log-likelihood a word"],
        [
            [f"Castsearch, start and {passes} passes", f"{seconds:.1f}", f"{reached:.4f}"],
            ["KL-NMF", f"{fitting:.1f}", f"{target:.4f}"],
        ],
    )
    print(f"plsi: {(counting + fitting) / ours[0][0].seconds:.1f} times as fast as scikit-learn")
    print(f"lda: {sampling / ours[1][0].seconds:.1f} times as fast as tomotopy", end="")
    print(", to equal quality" if sampled[-1].value >= ours[1][1][-1].value else ", which stopped short of its quality")
    print(f"likelihood: {fitting / seconds:.1f} times as soon" if reached >= target else "likelihood: not reached")


def run_castsearch(scratch: Scratch, name: str, topics: int) -> tuple:
    run = scratch.run("train", "--model", name, "--topics", topics, "--fresh")
    model, _, _ = scratch.published()
    return run, (model.term_topic[: model.subject_terms], model.topic_prior)


def time_count_vectorizer(scratch: Scratch) -> float:
    with scratch.archive.database.read() as connection:
        texts = list(connection.scalars(sa.select(segments.table.c.text)))
    start = time.perf_counter()
    CountVectorizer(stop_words="english", min_df=5).fit_transform(texts)
    return time.perf_counter() - start


def fit_scikit_learn(counts: csr_array, topics: int) -> tuple[float, float, tuple[np.ndarray, np.ndarray]]:
    start = time.perf_counter()
    nmf = NMF(topics, beta_loss="kullback-leibler", solver="mu", init="nndsvda", random_state=0)
    mixtures = nmf.fit_transform(counts.copy()) * nmf.components_.sum(axis=1)
    seconds, term_topic = time.perf_counter() - start, shares(nmf.components_.T, axis=0)
    return seconds, em.log_likelihood(counts, term_topic, shares(mixtures)), (term_topic, shares(mixtures.sum(axis=0)))


def race_to_likelihood(counts: csr_array, topics: int, target: float) -> tuple[float, int, float]:
    """The trainer from the bare matrix, LSI and clustering included. Measuring the likelihood is not timed."""
    next(em.iterate(counts[:100], counts[:100].toarray()[:2].T + 1, em.NO_PRIOR))  # Loads the kernels.
    rng, start, seconds = np.random.default_rng(0), time.perf_counter(), 0.0
    with threadpool_limits(1):
        sample = counts[rng.permutation(counts.shape[0])[:CLUSTERED_DOCUMENTS]]
        clusters = cluster_counts(sample, lsi.document_vectors(sample, lsi.learn_lsi_terms(counts, rng)), topics, rng)
        for passes, (term_topic, mixtures) in enumerate(
            islice(em.iterate(counts, clusters, em.NO_PRIOR), MOST_PASSES), 1
        ):
            seconds += time.perf_counter() - start
            reached = em.log_likelihood(counts, term_topic, shares(mixtures))
            if reached >= target:
                return seconds, passes, reached
            start = time.perf_counter()
    return seconds, MOST_PASSES, reached


def fit_tomotopy(counts: csr_array, topics: int, goal: Quality, most: int) -> tuple[float, int, list[Quality]]:
    """Only the sampling is timed, on every core."""
    lda = tomotopy.LDAModel(k=topics, seed=0)
    words = np.repeat(counts.indices, counts.data.astype(int)).astype(str)
    for document in np.split(words, np.cumsum(counts.sum(axis=1).astype(int))[:-1]):
        lda.add_doc(document.tolist())
    seconds = 0.0
    while True:
        start = time.perf_counter()
        lda.train(TOMOTOPY_STEP, workers=0)
        seconds += time.perf_counter() - start
        term_topic = np.zeros((counts.shape[1], topics), np.float32)
        term_topic[list(map(int, lda.used_vocabs))] = np.transpose([lda.get_topic_word_dist(k) for k in range(topics)])
        found = three_qualities(term_topic, shares(lda.get_count_by_topics().astype(np.float32)), counts)
        if found[-1].value >= goal.value or lda.global_step >= most:
            return seconds, lda.global_step, found


if __name__ == "__main__":
    main()
