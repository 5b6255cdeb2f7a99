"""What `add` understood of its sources, whether or not it was new."""

from dataclasses import dataclass, field

from castsearch.jobs.report import Report
from castsearch.store.sources.summary import Summary


@dataclass
class Added(Report):
    summary: Summary = field(default_factory=Summary)
    episode_ids: set[int] = field(default_factory=set)
    passed_over: dict[str, str] = field(default_factory=dict)  # Why each file gave nothing, by path.

    def absorb(self, other: Report) -> None:
        super().absorb(other)
        if isinstance(other, Added):
            self.episode_ids |= other.episode_ids
            self.passed_over |= other.passed_over
