"""How many hits a search has, in all and by show and speaker."""

import numpy as np

from castsearch.index.snapshot import Snapshot
from castsearch.search import matching
from castsearch.search.answer import Count, Counts
from castsearch.search.ranking import Ranking

_MOST_COUNTS = 20


def count_hits(snapshot: Snapshot, ranking: Ranking, listed: np.ndarray) -> Counts:
    """Count the hits. A show or speaker with only related ones gets 0, so that it can still be chosen."""
    catalog, titles, names = snapshot.catalog, snapshot.show_titles, snapshot.catalog.speakers
    query = ranking.query_for(listed if ranking.sure is None else ranking.sure)

    def by(field: str, most: int, of_listed: np.ndarray) -> dict[int, int]:
        counts = matching.count_by(snapshot.searcher, query, field, most + 1)
        return counts | {value: 0 for value in of_listed.tolist() if value not in counts}

    shows = by("show", len(titles), catalog.entries["show_id"][catalog.rows["entry"][listed]])
    speakers = by("speaker", _MOST_COUNTS, catalog.rows["speaker"][listed])
    by_show = [Count(show, titles[show], count) for show, count in shows.items() if show in titles]
    by_speaker = [Count(None, names[each], count) for each, count in speakers.items() if 0 <= each < len(names)]
    related = 0
    if ranking.sure is not None and len(listed):
        related = matching.count_matches(snapshot.searcher, matching.rows_query(listed).and_must_not_match(query))
    return Counts(sum(each.count for each in by_show), related, by_show[:_MOST_COUNTS], by_speaker[:_MOST_COUNTS])
