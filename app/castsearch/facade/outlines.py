"""Present an episode's chapters and summary, each with its place in the text.

A chapter's topic is never stored. It is read from the asker's snapshot, so it follows retraining, renaming and
hiding, and a visitor gets none from a private model.
"""

import numpy as np

from castsearch.chapters.places import Place, Text
from castsearch.facade.records import Chapter, Quote, TopicRef
from castsearch.index.snapshot import Snapshot
from castsearch.search.answer import seconds
from castsearch.store.listings import ListedEpisode
from castsearch.transcripts.chapters import EpisodeOutline


def list_chapters(outline: EpisodeOutline, episode: ListedEpisode, snapshot: Snapshot | None) -> list[Chapter]:
    """Without a snapshot, no chapter has a topic."""
    text = outline.text
    words = sorted({text.word_offset(each.place) for each in outline.chapters if each.place}) if text else []
    topics = {}
    if text and words and snapshot:
        word_bounds = np.array([*(each.word_offset for each in text.segments), episode.word_count])
        topics = dict(zip(words, _main_topics(snapshot, episode, word_bounds, words), strict=True))
    listed = []
    for number, (each, gist) in enumerate(zip(outline.chapters, outline.gists(), strict=True), 1):
        start, title, origin = seconds(each.start), each.stored.title, each.stored.origin
        if text and each.place:
            word, segment = text.word_offset(each.place), text.segments[each.place.position]
            quote = _quote(text, *gist) if gist else None
            listed.append(
                Chapter(number, start, title, quote, word, segment.id, each.place.offset, topics.get(word), origin)
            )
        else:
            listed.append(Chapter(number, start, title, None, None, None, None, None, origin))
    return listed


def list_summary(outline: EpisodeOutline) -> list[Quote]:
    return [_quote(outline.text, *each) for each in outline.summary()] if outline.text else []


def _quote(text: Text, place: Place, said: str) -> Quote:
    segment = text.segments[place.position]
    following = len(segment.text) - len(segment.text[place.offset + len(said) :].lstrip())
    start, end = (seconds(text.time(each)) for each in (place, Place(place.position, following)))
    return Quote(said, segment.speaker, start, end, text.word_offset(place), segment.id)


def _main_topics(
    snapshot: Snapshot, episode: ListedEpisode, word_bounds: np.ndarray, words: list[int]
) -> list[TopicRef | None]:
    """The shown topic with most of each chapter's words. A segment that two chapters share is shared in proportion."""
    catalog, entry = snapshot.catalog, snapshot.catalog.entry_of_episode.get(episode.id)
    if snapshot.space is None or entry is None or catalog.entries["rows"][entry] != len(word_bounds) - 1:
        return [None] * len(words)
    first = catalog.entries["first_row"][entry]
    mixtures = snapshot.space.counts[first : first + len(word_bounds) - 1].toarray()
    if not snapshot.space.model.probabilistic:
        mixtures *= np.diff(word_bounds)[:, None]
    edges = [*words, word_bounds[-1]]
    sums = np.diff([np.interp(edges, word_bounds, np.append(0, own.cumsum(dtype=float))) for own in mixtures.T])
    sums[[topic.hidden for topic in snapshot.topics]] = 0
    best = [snapshot.topics[position] for position in sums.argmax(axis=0)]
    return [
        TopicRef(topic.id, topic.label) if most > 0 else None
        for topic, most in zip(best, sums.max(axis=0), strict=True)
    ]
