"""Put any embedding model's cosines on the scale of the one that the ranking's weights were fitted with.

Models differ widely: unrelated texts have a cosine near 0 under one, and near 0.75 under another. So each model is
shown the same few subjects and remarks. What the subjects' vectors share is taken from every query's, and what the
remarks' share from every passage's. Their products are then mapped by the line through two means: that of a subject
with its own remark, and that with the others.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

REFERENCE = "80f4ac48976a8863"  # Of Xenova/all-MiniLM-L6-v2.
_REFERENCE_UNRELATED, _REFERENCE_RELATED = 0.037, 0.383

_REMARKS = {
    "dentist": "I had put off having that tooth seen for a year, and in the end she had to drill it and fit a crown.",
    "inflation": "Prices in the shops keep going up faster than wages, so the central bank raised its rates again.",
    "marathon": "I ran the first twenty miles too fast, hit the wall, and more or less walked to the finish line.",
    "volcano": "The mountain had been smoking for weeks before it erupted and the lava came down to the village.",
    "divorce": "After twelve years of marriage we separated, and the lawyers argued about custody of the children.",
    "database": "The query was slow because the table had no index, so we added one and moved the reads to a replica.",
    "election": "Turnout was high, the ballots were counted twice, and the candidate won by about four hundred votes.",
    "jazz": "He played saxophone in a quartet, and they would improvise over the same few chords for half the night.",
    "farming": "We sow the wheat in autumn, keep the cattle on the low fields, and pray for a dry week at harvest.",
    "burglary": "Somebody broke in through the back window, stole her jewellery, and was never caught.",
    "astronomy": "On a clear night the telescope shows you the rings of Saturn and a few faint and distant galaxies.",
    "cooking": "Fry the onions slowly in butter, add the garlic and the stock, and let the sauce simmer for an hour.",
    "religion": "My grandmother went to church every Sunday, said her prayers, and never doubted her faith in God.",
    "air travel": "Our flight was delayed, we missed the connection, and the airline sent our luggage somewhere else.",
    "education": "The teacher had forty pupils in her classroom, and still nearly all of them passed their exams.",
    "war": "The soldiers held the bridge under artillery fire for three days until the enemy army finally retreated.",
}


@dataclass(frozen=True, eq=False)
class Calibration:
    slope: float = 1.0
    offset: float = 0.0
    query_centre: np.ndarray | None = None
    passage_centre: np.ndarray | None = None

    def centred(self, query: np.ndarray) -> np.ndarray:
        return query if self.query_centre is None else query - self.query_centre

    def scaled(self, products: np.ndarray, centred_query: np.ndarray) -> np.ndarray:
        """Map a centred query's products with passages' unit vectors."""
        shared = 0 if self.passage_centre is None else centred_query @ self.passage_centre
        return self.slope * (products - shared) + self.offset


def calibrate(
    fingerprint: str, encode_query: Callable[[str], np.ndarray], encode_passage: Callable[[str, str], np.ndarray]
) -> Calibration:
    if fingerprint == REFERENCE:
        return Calibration()
    queries = np.array([encode_query(subject) for subject in _REMARKS])
    passages = np.array([encode_passage(remark, "en") for remark in _REMARKS.values()])
    centres = queries.mean(axis=0), passages.mean(axis=0)
    cosines, is_own = (queries - centres[0]) @ (passages - centres[1]).T, np.eye(len(queries), dtype=bool)
    unrelated, related = float(cosines[~is_own].mean()), float(cosines[is_own].mean())
    # A model that cannot tell the subjects apart gets no say.
    slope = (_REFERENCE_RELATED - _REFERENCE_UNRELATED) / (related - unrelated) if related > unrelated + 0.01 else 0.0
    return Calibration(slope, _REFERENCE_UNRELATED - slope * unrelated, *centres)
