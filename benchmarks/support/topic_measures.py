"""What the two topic benchmarks share: a scratch archive, and topic quality."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from castsearch.archive import open_archive
from castsearch.index.ads import read_ads
from castsearch.index.cache import current_catalog
from castsearch.jobs.progress import Progress
from castsearch.settings import read_settings
from castsearch.stages.topics.train import corpus_of
from castsearch.store.derived import models, topics
from castsearch.topics.keywords import KEYWORDS, choose_keywords, leading_terms, npmi_among, relevance
from castsearch.topics.model import TopicModel
from castsearch.topics.vocabulary import Corpus


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float


class Scratch:
    """An archive in a folder, driven through the command line."""

    def __init__(self, folder: Path) -> None:
        self.settings = {"CASTSEARCH_DATA_DIR": str(folder), "CASTSEARCH_DATABASE_URL": ""}
        self.archive = open_archive(read_settings(self.settings))

    def run(self, *arguments: object) -> Run:
        command, start = [sys.executable, "-m", "castsearch", *map(str, arguments)], time.perf_counter()
        process = subprocess.Popen(command, env=os.environ | self.settings, stdout=sys.stderr)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"castsearch {arguments[0]} failed")
        return Run(time.perf_counter() - start, usage.ru_maxrss / 1024)

    def corpus(self) -> Corpus:
        catalog = current_catalog(self.archive, Progress(), owner=True)
        return corpus_of(catalog, read_ads(self.archive.database, catalog))

    def published(self) -> tuple[TopicModel, list, float | None]:
        """The model in use, its topics (hidden ones too) and its perplexity."""
        with self.archive.database.read() as connection:
            figures = models.current(connection, owner=True)
            model = TopicModel.from_arrays(models.load(connection, figures.id))
            return model, topics.of_model(connection, figures.id), figures.perplexity


@dataclass(frozen=True)
class Quality:
    npmi: float
    distinct: float

    @property
    def value(self) -> float:
        return self.npmi * self.distinct

    def __str__(self) -> str:
        return f"{self.npmi:.3f} × {self.distinct:.2f} = {self.value:.3f}"


def quality(keywords: np.ndarray, reference: csr_array) -> Quality:
    """The mean NPMI over pairs of each topic's keywords, and the share of all keywords that are distinct."""
    first, second = np.triu_indices(keywords.shape[1], 1)
    npmi = npmi_among(keywords, reference)[:, first, second].mean()
    return Quality(float(npmi), len(np.unique(keywords)) / keywords.size)


def three_qualities(term_topic: np.ndarray, topic_prior: np.ndarray, reference: csr_array) -> list[Quality]:
    """With the top ten taken by p(t|k), by relevance, and as Castsearch chooses keywords."""
    scores = relevance(term_topic, topic_prior)
    choices = leading_terms(term_topic, KEYWORDS), leading_terms(scores, KEYWORDS), choose_keywords(scores, reference)
    return [quality(keywords, reference) for keywords in choices]
