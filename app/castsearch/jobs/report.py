"""What a stage was asked to do, and what came of it."""

from dataclasses import dataclass, field

DEFAULT_LATEST = 10


@dataclass(frozen=True)
class AddOptions:
    show: str | None = None
    language: str | None = None  # A code such as "de", already checked.
    private: bool | None = None  # None leaves it to the source.
    latest: int | None = DEFAULT_LATEST  # How many of a new feed's episodes to transcribe; None is all.
    show_id: int | None = None  # For files: an existing show, in place of `show`.


@dataclass
class Report:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    notes: list[str] = field(default_factory=list)  # Lines that the owner should read, though nothing failed.
    failures: list[str] = field(default_factory=list)  # One line each: what failed, and why.

    def absorb(self, other: "Report") -> None:
        self.added += other.added
        self.updated += other.updated
        self.unchanged += other.unchanged
        self.notes += other.notes
        self.failures += other.failures
