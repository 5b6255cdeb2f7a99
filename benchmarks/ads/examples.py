"""Episodes whose ads are known.

A set is a folder with `episodes/`. Its ads are known in one of three ways: `ads.json` lists the [start, end] seconds of
each by file name; or a cue that matches a pattern is one; or it has none.
"""

import json
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path

from castsearch_ingest.cues import Cue
from castsearch_ingest.segments import Segment, cut_into_segments
from castsearch_ingest.transcripts import read_transcript

WRITTEN = Path(__file__).with_name("written.txt")
WORD_MS = 400
SURROUNDING_CUES = 40

Times = tuple[int, int]  # Milliseconds.


@dataclass(frozen=True)
class Example:
    name: str
    cues: list[Cue]
    ads: list[Times] | None  # None where nobody has marked them.
    rough: bool = False  # Whole cues were marked, so a read starts somewhere in the first and ends in the last.

    @property
    def segments(self) -> list[Segment]:
        return cut_into_segments(self.cues)


def load_set(folder: Path, ad_cue: str | None = None) -> list[Example]:
    marks = json.loads((folder / "ads.json").read_bytes()) if (folder / "ads.json").exists() else None
    examples = []
    for path in sorted((folder / "episodes" if (folder / "episodes").exists() else folder).rglob("*.*")):
        cues = list(read_transcript(path.read_bytes(), path.name).cues)
        if marks is not None:
            ads = [(int(1000 * a), int(1000 * b)) for a, b in marks[path.stem]] if path.stem in marks else None
        else:
            ads = [(cue.start, cue.end) for cue in cues if ad_cue and re.search(ad_cue, cue.text[:100], re.IGNORECASE)]
        examples.append(Example(path.stem, cues, ads, rough=marks is not None))
    return examples


def written_reads() -> list[str]:
    return [part.strip() for part in WRITTEN.read_text().split("\n\n") if not part.startswith("#")]


def spliced(hosts: Sequence[Example], copies: int) -> list[Example]:
    """Each written read, set into speech that has no ads. Some are in the speaker's own turn."""
    rng, made = random.Random(0), []
    for number, read in enumerate(written_reads()):
        for _ in range(copies):
            cues = rng.choice(hosts).cues
            at = rng.randrange(len(cues) // 5, 4 * len(cues) // 5)
            reader = rng.choice([cues[at - 1].speaker, cues[at].speaker, "Announcer"])
            before, inside, after = re.fullmatch(r"(?:\{(.*?)\})?(.*?)(?:\{(.*?)\})?", read).groups()
            turns = [Cue(text.strip(), speaker=[reader, "Second"][n % 2]) for n, text in enumerate(inside.split("|"))]
            lead, tail = ([Cue(text, speaker=reader)] if text else [] for text in (before, after))
            opening = [*cues[max(at - SURROUNDING_CUES, 0) : at], *lead]
            timed = _timed([*opening, *turns, *tail, *cues[at : at + SURROUNDING_CUES]])
            ad = timed[len(opening)].start, timed[len(opening) + len(turns) - 1].end
            made.append(Example(f"written-{number}", timed, [ad]))
    return made


def _timed(cues: Sequence[Cue]) -> list[Cue]:
    edges = pairwise([0, *accumulate(WORD_MS * len(cue.text.split()) for cue in cues)])
    return [replace(cue, start=start, end=end) for cue, (start, end) in zip(cues, edges, strict=True)]


def without_speakers(example: Example) -> Example:
    return replace(example, cues=[replace(cue, speaker=None) for cue in example.cues])


def as_bare_captions(example: Example) -> Example:
    """No speakers, capitals or punctuation, and addresses in words, as automatic captions have it."""

    def bare(text: str) -> str:
        text = re.sub(r"\(?https?://\S+", "", text.lower())
        return " ".join(re.findall(r"[\w'’%$]+", re.sub(r"\.(?=[a-z]{2})", " dot ", text).replace("/", " slash ")))

    return replace(
        example, cues=[replace(cue, text=bare(cue.text), speaker=None) for cue in example.cues if bare(cue.text)]
    )
