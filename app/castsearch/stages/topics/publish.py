"""Give a model's topics their keywords, labels and lasting ids, and retire the topics that it lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from castsearch.archive import Archive
from castsearch.index.ads import AdTokens
from castsearch.index.cache import update_indexes
from castsearch.index.catalog import Catalog
from castsearch.index.topic_space import best_first
from castsearch.jobs.progress import Progress
from castsearch.store import listings
from castsearch.store.database import Connection
from castsearch.store.derived import mixtures, models, topics
from castsearch.store.derived.topics import StoredTopic
from castsearch.text.languages import DEFAULT_LANGUAGE, is_stop_word, renewed_term
from castsearch.text.words import fold, split_words
from castsearch.topics import labels, matching
from castsearch.topics.keywords import choose_keywords, leading_terms, salience
from castsearch.topics.matching import SIGNATURE_TERMS
from castsearch.topics.model import TopicModel, shares
from castsearch.topics.phrases import Phrase, TermWeight, phrases
from castsearch.topics.small_talk import is_small_talk
from castsearch.topics.vocabulary import Corpus

TYPICAL_SEGMENTS = 60
_LABEL_KEYWORDS = 3


@dataclass(frozen=True)
class Description:
    keywords: list[str]
    keyword_weights: list[float]
    signature: dict[str, float]
    share: float
    small_talk: bool
    phrases: list[Phrase]  # To make a label from.


@dataclass(frozen=True)
class Published:
    """How the topics changed."""

    kept: int
    new: int
    retired: int


def describe_topics(
    archive: Archive,
    catalog: Catalog,
    ads: AdTokens,
    entries: np.ndarray,
    corpus: Corpus,
    model: TopicModel,
    folded: Sequence[mixtures.Folded],
) -> list[Description]:
    """`entries` are the episodes that the model learnt from, and `folded` their mixtures."""
    episode_starts = np.append(0, np.cumsum(entries["rows"]))
    shape = (episode_starts[-1], len(model.topic_prior))
    matrix = csr_array(tuple(mixtures.decode(*(each.data for each in folded))), shape=shape)
    small_talk = is_small_talk(model, matrix, episode_starts)
    texts = _typical_texts(archive, catalog, ads, entries, matrix)
    scores = salience(model)
    exclusivity = shares(scores)
    keywords, leading = choose_keywords(scores, corpus.subject_counts), leading_terms(scores, SIGNATURE_TERMS)
    return [
        Description(
            keywords=[model.words[term] for term in keywords[topic]],
            keyword_weights=[float(f"{weight:.4g}") for weight in model.term_topic[keywords[topic], topic]],
            signature={model.terms[term]: float(f"{scores[term, topic]:.3g}") for term in leading[topic]},
            share=float(model.topic_prior[topic]),
            small_talk=bool(small_talk[topic]),
            phrases=phrases(
                {
                    model.terms[term]: TermWeight(model.words[term], scores[term, topic], exclusivity[term, topic])
                    for term in leading[topic]
                },
                text,
            ),
        )
        for topic, text in enumerate(texts)
    ]


def _typical_texts(
    archive: Archive, catalog: Catalog, ads: AdTokens, entries: np.ndarray, matrix: csr_array
) -> list[list[tuple[int, str]]]:
    """Each topic's strongest segments. Different episodes come first, so that no one guest's habits name a topic."""
    episode_of_row = np.repeat(np.arange(len(entries)), entries["rows"])
    catalog_shift = entries["first_row"] + entries["rows"] - np.cumsum(entries["rows"])
    by_topic, chosen = matrix.tocsc(), []
    for topic in range(matrix.shape[1]):
        held = slice(by_topic.indptr[topic], by_topic.indptr[topic + 1])
        rows = by_topic.indices[held][best_first(by_topic.data[held], 4 * TYPICAL_SEGMENTS)]
        rows = rows[ads.row_lengths[rows + catalog_shift[episode_of_row[rows]]] == 0]
        repeats = np.ones(len(rows), bool)
        repeats[np.unique(episode_of_row[rows], return_index=True)[1]] = False
        rows = rows[np.argsort(repeats, kind="stable")[:TYPICAL_SEGMENTS]]
        chosen.append(catalog.rows["segment_id"][rows + catalog_shift[episode_of_row[rows]]].tolist())
    with archive.database.read() as connection:
        found = [listings.segments_in_context(connection, ids, owner=True) for ids in chosen]
    return [[(segment.episode_id, segment.text) for _, segment in sorted(rows.items())] for rows in found]


def publish_topics(connection: Connection, model_id: int, descriptions: Sequence[Description]) -> Published:
    topics.take_back_edits(connection)
    old = topics.remembered(connection)
    signatures = [_renewed(row.signature) for row in old], [_renewed(each.signature) for each in descriptions]
    similarity = matching.similarities(*signatures)
    matched = matching.match(similarity, [row.retired is not None for row in old])
    ancestors = [old[matched[at]] if at in matched else None for at in range(len(descriptions))]
    columns = [
        (None if ancestor is None else ancestor.id, _fields(description, label))
        for description, ancestor, label in zip(descriptions, ancestors, _labels(descriptions, ancestors), strict=True)
    ]
    ids = topics.assign(connection, model_id, columns)
    leaving = [at for at, row in enumerate(old) if row.retired is None and row.id not in ids]
    for at in leaving:
        nearest = similarity[at].argmax()
        topics.retire(connection, old[at].id, ids[nearest] if similarity[at, nearest] >= matching.RELATED else None)
    _carry_edits_over(connection, model_id)
    return Published(kept=len(matched), new=len(ids) - len(matched), retired=len(leaving))


def _carry_edits_over(connection: Connection, model_id: int) -> None:
    """Lend the label and hiding of each retired topic to the topic most like it, unless that has edits already."""
    edited, present = topics.retired_with_edits(connection), topics.of_model(connection, model_id)
    if not edited:
        return
    is_public = models.current_id(connection, owner=False) is not None
    similarity = matching.similarities([each.signature for each in edited], [each.signature for each in present])
    taken = {each.id for each in present if each.owner_label or each.owner_hidden is not None}
    for at in np.argsort(-similarity.max(axis=1), kind="stable"):
        topic, heir = edited[at], present[similarity[at].argmax()]
        # A label may name what is private or removed now, so it is not shown in a new place.
        may_tell = (
            is_public and not topic.owner_hidden and models.learnt_withdrawn_text(connection, topic.model_id, False)
        )
        if similarity[at].max() >= matching.HEIR and heir.id not in taken and not may_tell:
            topics.lend_edits(connection, topic, heir.id)
            taken.add(heir.id)


def _renewed(signature: matching.Signature) -> matching.Signature:
    """Bring a signature's terms to one spelling, so that an older model's topics keep their ids."""
    return {renewed_term(term, term.partition(":")[2]): weight for term, weight in signature.items()}


def _labels(descriptions: Sequence[Description], ancestors: Sequence[StoredTopic | None]) -> list[str]:
    """A topic keeps its automatic label for as long as that fits."""
    chosen: dict[int, str] = {}
    for at, (description, ancestor) in enumerate(zip(descriptions, ancestors, strict=True)):
        if ancestor is None or ancestor.automatic_label in chosen.values():
            continue
        if labels.still_fits(ancestor.automatic_label, description.phrases):
            chosen[at] = ancestor.automatic_label
    for at, description in enumerate(descriptions):
        if at not in chosen:
            chosen[at] = labels.label_from(description.phrases, set(chosen.values()))
    return [chosen[at] for at in range(len(descriptions))]


def _fields(description: Description, label: str) -> dict[str, Any]:
    return {
        "automatic_label": label,
        "automatically_hidden": description.small_talk,
        "keywords": description.keywords,
        "keyword_weights": description.keyword_weights,
        "share": description.share,
        "signature": description.signature,
    }


def drop_unsaid_keywords(archive: Archive) -> None:
    """Take words that nobody says any more out of the model and the topics, retired ones too, since their pages stay.

    A topic with no keyword left is hidden. One that visitors may see keeps only what is said in public.
    """
    with archive.database.read() as connection:
        if not topics.remembered(connection, limit=1):
            return
    caches = update_indexes(archive, Progress(on_screen=False, data_dir=archive.settings.data_dir))
    spoken = [_said_in(cache.open()[0]) for cache in caches]
    with archive.database.write() as connection:
        _blank_unsaid_terms(connection, *spoken[-1])
        private = models.private_ids(connection)
        for topic in topics.remembered(connection, limit=None):
            said, said_terms = spoken[-1 if topic.model_id in private else 0]
            signature = {term: weight for term, weight in topic.signature.items() if term in said_terms}
            if signature != topic.signature:
                topics.edit(connection, topic.id, signature=signature)
            kept = [_is_said(keyword, said) for keyword in topic.keywords]
            keywords = list(compress(topic.keywords, kept))
            label = topic.automatic_label
            if not _is_said(label, said):
                label = ", ".join(keywords[:_LABEL_KEYWORDS]) or "Removed"
            if (keywords, label) != (topic.keywords, topic.automatic_label):
                hidden = topic.automatically_hidden or not keywords
                weights = topic.keyword_weights and list(compress(topic.keyword_weights, kept))
                fields = {"keywords": keywords, "keyword_weights": weights, "automatic_label": label}
                topics.edit(connection, topic.id, **fields, automatically_hidden=hidden)


def _said_in(catalog: Catalog) -> tuple[set[str], set[str]]:
    """Return the folded words that are said, and their terms."""
    return (
        set(compress(catalog.vocabulary.folded, catalog.word_counts.tolist())),
        set(compress(catalog.vocabulary.terms, catalog.term_counts.tolist())),
    )


def _blank_unsaid_terms(connection: Connection, said: set[str], said_terms: set[str]) -> None:
    """Their rows stay, with no name, until the next training."""
    if (model_id := models.current_id(connection, owner=True)) is None:
        return
    model = TopicModel.from_arrays(models.load(connection, model_id))
    terms = [term if term in said_terms else term.partition(":")[0] + ":" for term in model.terms]
    words = [
        word if fold(word) in said else term.partition(":")[2] for word, term in zip(model.words, terms, strict=True)
    ]
    if (terms, words) != (model.terms, model.words):
        models.rewrite(connection, model_id, models.pack(replace(model, terms=terms, words=words).to_arrays()))


def _is_said(text: str, said: set[str]) -> bool:
    # A label has joining words of its own, and a lone unspaced character is held by the pair before it.
    words = (word for word in split_words(text) if len(word) > 1 and not is_stop_word(word, DEFAULT_LANGUAGE))
    return all(fold(word) in said for word in words)
