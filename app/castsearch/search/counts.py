"""Count the segments that say a query, in all and by show and speaker."""

from collections import Counter

import tantivy

from castsearch.index.snapshot import Snapshot
from castsearch.search import matching
from castsearch.search.answer import Count, Counts, EpisodeMatch, SpeakerCount
from castsearch.search.filters import Scope
from castsearch.search.listing import HitList
from castsearch.search.mentions import mentions_of
from castsearch.search.query import Query
from castsearch.store import speakers

_MOST_LABELS = 50


def count_hits(scope: Scope, query: Query, hits: HitList) -> Counts:
    """A menu's numbers ignore that menu's own filter, so that a second show or speaker can be chosen."""
    snapshot, ranking, says = scope.snapshot, hits.ranking, mentions_of(scope.snapshot, query).query
    shows = matching.count_by(
        snapshot.searcher, scope.filtered_but_for("show", says), "show", len(snapshot.show_titles)
    )
    said = scope.filtered(says)
    total = matching.count_matches(snapshot.searcher, said) if "show" in scope.filters else sum(shows.values())
    sayers = len(matching.rows_matching(snapshot, said, ranking.rows)) if total else 0
    related = len(ranking.rows) - sayers
    return Counts(
        total=total,
        related=related,
        listed=related + (sayers if ranking.rest is None else total) + len(hits.last()),
        left_out=hits.left_out,
        ads=len(hits.ad_mentions()),
        shows=[
            Count(show, snapshot.show_titles[show], count)
            for show, count in shows.items()
            if show in snapshot.show_titles
        ],
        speakers=_by_speaker(scope, says),
    )


def _by_speaker(scope: Scope, says: tantivy.Query) -> list[SpeakerCount]:
    """Names that differ only in case or accents are one speaker to the filter, so they are counted as one.

    A label such as "Speaker 1" is another person in each episode, so it is counted in each apart, after the names.
    """
    snapshot, names = scope.snapshot, scope.snapshot.catalog.speakers
    said = scope.filtered_but_for("speaker", says)
    named, labels, shown = Counter[str](), list[int](), dict[str, str]()
    for speaker, count in matching.count_by(snapshot.searcher, said, "speaker", len(names) + 1).items():
        if 0 <= speaker < len(names):
            name = shown.setdefault(snapshot.folded_speakers[speaker], names[speaker])
            if snapshot.catalog.has_a_name[speaker]:
                named[name] += count
            else:
                labels.append(speaker)
    counts = [SpeakerCount(None, name, count) for name, count in named.most_common()]
    return counts + _by_label(snapshot, said, labels, shown) if labels else counts


def _by_label(snapshot: Snapshot, said: tantivy.Query, labels: list[int], shown: dict[str, str]) -> list[SpeakerCount]:
    found = Counter[tuple[int, str]]()
    for label in labels[:_MOST_LABELS]:
        theirs = said.and_must_match(matching.one_of("speaker", [label]))
        for episode, count in matching.count_by(snapshot.searcher, theirs, "episode", _MOST_LABELS).items():
            found[episode, shown[snapshot.folded_speakers[label]]] += count
    most = sorted(found, key=lambda each: (-found[each], each))[:_MOST_LABELS]
    with snapshot.database.connect() as connection:
        titles = speakers.episode_titles(connection, {episode for episode, _ in most}, snapshot.owner)
    return [
        SpeakerCount(None, name, found[at, name], EpisodeMatch(at, titles[at])) for at, name in most if at in titles
    ]
