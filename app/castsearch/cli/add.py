"""`castsearch add`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import click

from castsearch.cli.common import finish, open_archive, printable
from castsearch.jobs.report import DEFAULT_LATEST
from castsearch.text.numbers import counted

if TYPE_CHECKING:
    from castsearch.sources.added import Added

_MOST_NAMED = 3


def _checked_latest(_context: click.Context, _option: click.Parameter, value: str | None) -> int | str | None:
    if value is None:
        return None
    if value.lower() != "all" and not (value.isascii() and value.isdigit()):
        raise click.BadParameter(f"{value!r} is neither a number nor `all`")
    return "all" if value.lower() == "all" else int(value)


@click.command()
@click.argument("sources", nargs=-1, required=True)
@click.option("--show", metavar="NAME", help="The show that these files belong to, or a title for a feed.")
@click.option("--language", metavar="CODE", help="The language spoken, such as en or de.")
@click.option("--private/--public", default=None, help="Whether the show is visible only with the token.")
@click.option(
    "--latest",
    metavar="N|all",
    callback=_checked_latest,
    help=f"How many of a new feed's episodes to transcribe.  [default: {DEFAULT_LATEST}]",
)
@click.option("--dry-run", is_flag=True, help="Say what would be understood, and store nothing.")
def add(sources: tuple[str, ...], dry_run: bool, **options: Any) -> None:
    """Add feed URLs, OPML files, transcripts, audio files and folders."""
    from castsearch.facade.adding import NothingAdded
    from castsearch.sources.added import Added

    options = {name: value for name, value in options.items() if value is not None}
    try:
        report = open_archive().add(*sources, dry_run=dry_run, **options)
    except NothingAdded as error:
        report = Added()
        report.absorb(error.report)
    failed = f", {len(report.failures):,} failed" if report.failures else ""
    counts = f"Added {counted(report.added, 'episode')}; {report.updated:,} updated, {report.unchanged:,} unchanged"
    click.echo(f"{'A dry run: nothing was stored' if dry_run else counts}{failed}.")
    try:
        finish(report)
    finally:
        for line in _understood(report):
            click.echo(printable(line))


def _understood(report: "Added") -> Iterator[str]:
    found = report.summary
    if found.episodes:
        shows = f"{counted(len(found.shows), 'show')}: {_some(found.shows)}"
        yield f"Found {counted(found.episodes, 'episode')} in {shows}."
        having = {
            "a transcript": found.with_text,
            "a date": found.with_date,
            "times": found.with_times,
            "speakers": found.with_speakers,
            "something to play": found.playable,
        }
        yield f"  {', '.join(f'{count:,} with {what}' for what, count in having.items())}."
    by_reason = defaultdict(list)
    for path, reason in report.passed_over.items():
        by_reason[reason].append(PurePath(path).name)
    for reason, names in by_reason.items():
        yield f"Passed over {counted(len(names), 'file')} ({_some(names)}): {reason}."


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
