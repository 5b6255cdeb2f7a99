"""Train a topic model on the catalog, and fold episodes in to it."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from castsearch.archive import Archive
from castsearch.index.ads import AdTokens, read_ads
from castsearch.index.cache import current_catalog
from castsearch.index.catalog import Catalog
from castsearch.index.ranges import joined_ranges
from castsearch.jobs.progress import Progress
from castsearch.stages.ads import find_waiting_ads
from castsearch.stages.topics.options import TrainOptions
from castsearch.stages.topics.publish import Published, describe_topics, publish_topics
from castsearch.stages.topics.stage import STAGE, TrainingText, reporting_failure, training_text
from castsearch.store import listings, problems
from castsearch.store.database import Connection
from castsearch.store.derived import mixtures, models
from castsearch.store.derived.mixtures import Folded
from castsearch.text.fillers import can_carry_a_subject
from castsearch.text.words import split_words
from castsearch.topics.inference import segment_mixtures
from castsearch.topics.learning.training import STAGES, TooLittleText, train_model
from castsearch.topics.model import TopicModel
from castsearch.topics.speech import Speech
from castsearch.topics.vocabulary import Corpus, Lexicon, build_corpus

BATCH_TOKENS = 3_000_000
BATCH_SEGMENTS = 60_000


def train(archive: Archive, options: TrainOptions, progress: Progress) -> Published:
    """Train and publish a model. With too little to learn from, raise TooLittleText and keep the model in use."""
    with archive.database.lock(STAGE.name, wait=True):
        return train_holding_lock(archive, options, progress)


def train_holding_lock(archive: Archive, options: TrainOptions, progress: Progress) -> Published:
    with reporting_failure(archive, options):
        return _train(archive, options, progress)


def _train(archive: Archive, options: TrainOptions, progress: Progress) -> Published:
    find_waiting_ads(archive, progress, math.inf)
    with archive.database.read() as connection:
        text = training_text(connection, archive.settings)
        previous = _model_to_continue(connection, options, text)
        leaves_some_out = not text.owner and listings.has_private_text(connection)
    catalog = current_catalog(archive, progress, owner=text.owner)
    entries, ads = entries_of(catalog), read_ads(archive.database, catalog)
    if not len(entries):
        raise TooLittleText
    with progress.task("Training", STAGES + 2, "steps") as advance:
        corpus = corpus_of(catalog, ads)
        advance(2)
        trained = train_model(corpus, options.model, options.topics, options.seed, previous, advance)
    model, learnt = trained.model, entries["episode_id"].tolist()
    folded = list(chain.from_iterable(fold_in(model, catalog, ads, entries, progress)))
    descriptions = describe_topics(archive, catalog, ads, entries, corpus, model, folded)
    if leaves_some_out:
        everything = current_catalog(archive, progress, owner=True)
        private = entries_of(everything, list(everything.entry_of_episode.keys() - set(learnt)))
        folded += chain.from_iterable(
            fold_in(model, everything, read_ads(archive.database, everything), private, progress)
        )

    packed = models.pack(model.to_arrays())
    with archive.database.write() as connection:
        model_id = models.create(
            connection,
            packed,
            learnt,
            name=model.name,
            asked_topics=options.topics,
            seed=options.seed,
            continued=previous is not None,
            topic_count=len(model.topic_prior),
            term_count=len(model.terms),
            word_count=text.words,
            text_digest=text.digest,
            perplexity=trained.perplexity,
        )
        mixtures.save(connection, model_id, folded)
        problems.clear_stage(connection, STAGE.name)
        return publish_topics(connection, model_id, descriptions)


def _model_to_continue(connection: Connection, options: TrainOptions, text: TrainingText) -> TopicModel | None:
    """The model in use, if it has the same options. One that knows private words is no start for a public one."""
    old = models.current(connection, text.owner)
    if old is None or options != TrainOptions(old.name, old.asked_topics, old.seed):
        return None
    if old.text_digest == text.digest and not old.continued:
        return None  # The same command on the same text gives the same model.
    model = TopicModel.from_arrays(models.load(connection, old.id))
    return model if model.probabilistic else None


def fold_in_waiting(archive: Archive, progress: Progress) -> None:
    """Fold in the episodes that arrived or changed after the model in use was trained."""
    with archive.database.read() as connection:
        model_id = models.current_id(connection, owner=True)
        if model_id is None:
            return
        waiting = [episode.id for episode in mixtures.missing(connection, model_id)]
        model = TopicModel.from_arrays(models.load(connection, model_id))
    catalog = current_catalog(archive, progress, owner=True)
    for folded in fold_in(model, catalog, read_ads(archive.database, catalog), entries_of(catalog, waiting), progress):
        with archive.database.write() as connection:
            if models.current_id(connection, owner=True) != model_id:
                return  # A newer model brought its own.
            mixtures.save(connection, model_id, folded)


def fold_in(
    model: TopicModel, catalog: Catalog, ads: AdTokens, entries: np.ndarray, progress: Progress
) -> Iterator[list[Folded]]:
    rows = _model_rows(model, catalog)
    with progress.task("Assigning topics", int(entries["rows"].sum()), "segments") as advance:
        for batch, speech in batches(catalog, ads, entries):
            matrix = segment_mixtures(model, speech.translated(rows))
            bounds = pairwise(speech.passage_starts[speech.episode_starts].tolist())
            yield [
                Folded(episode_id, revision, mixtures.encode(matrix[first:last]))
                for (episode_id, revision), (first, last) in zip(
                    batch[["episode_id", "revision"]].tolist(), bounds, strict=True
                )
            ]
            advance(len(matrix))


def _model_rows(model: TopicModel, catalog: Catalog) -> np.ndarray:
    """For each of the catalog's words, its term's row in the model, or -1."""
    vocabulary, known = catalog.vocabulary, model.term_index
    rows = [
        known[term] if term in known and can_carry_a_subject(word, term.partition(":")[0]) else -1
        for word, term in zip(vocabulary.words, vocabulary.word_terms, strict=True)
    ]
    return np.where(vocabulary.is_stop_word, -1, rows).astype(np.int32)


def lexicon_of(catalog: Catalog) -> Lexicon:
    vocabulary = catalog.vocabulary
    return Lexicon(vocabulary.words, vocabulary.word_terms, vocabulary.is_stop_word, catalog.word_counts)


def entries_of(catalog: Catalog, episode_ids: Sequence[int] | None = None) -> np.ndarray:
    """Live entries in order of episode id, so that a model does not depend on how this machine's catalog grew."""
    known = catalog.entry_of_episode
    wanted = known.keys() if episode_ids is None else known.keys() & set(episode_ids)
    return catalog.entries[[known[episode_id] for episode_id in sorted(wanted)]]


def corpus_of(catalog: Catalog, ads: AdTokens) -> Corpus:
    entries = entries_of(catalog)
    names = [frozenset(split_words(name)) for name in catalog.speakers]
    speakers = []
    for first, count in entries[["first_row", "rows"]].tolist():
        numbers = set(catalog.rows["speaker"][first : first + count].tolist()) - {-1}
        speakers.append(frozenset().union(*(names[number] for number in numbers)))
    return build_corpus((speech for _, speech in batches(catalog, ads, entries)), lexicon_of(catalog), speakers)


def batches(catalog: Catalog, ads: AdTokens, entries: np.ndarray) -> Iterator[tuple[np.ndarray, Speech]]:
    """Runs of entries with their speech, as word ids and without ads. Each is small enough to copy."""
    starts, ends = (
        catalog.token_bounds[rows] for rows in (entries["first_row"], entries["first_row"] + entries["rows"])
    )
    load = np.cumsum(np.maximum((ends - starts) / BATCH_TOKENS, entries["rows"] / BATCH_SEGMENTS)).astype(int)
    for batch in np.split(np.arange(len(entries)), np.flatnonzero(np.diff(load)) + 1) if len(entries) else []:
        chosen = entries[batch]
        rows = joined_ranges(chosen["first_row"], chosen["rows"])
        passages = joined_ranges(chosen["first_passage"], chosen["passages"])
        speech = Speech(
            np.concatenate([run for at in batch for run in ads.speech_between(starts[at], ends[at])]).view(np.int32),
            _starts(catalog.row_lengths[rows] - ads.row_lengths[rows]),
            _starts(catalog.passage_bounds[passages + 1] - catalog.passage_bounds[passages]),
            _starts(chosen["passages"]),
        )
        yield chosen, speech


def _starts(sizes: np.ndarray) -> np.ndarray:
    return np.append(0, np.cumsum(sizes, dtype=np.int64))
