"""`castsearch add`."""

from typing import Any

import click

from castsearch.cli.common import finish, open_archive, plural
from castsearch.jobs.report import DEFAULT_LATEST


def _checked_latest(_context: click.Context, _option: click.Parameter, value: str) -> int | str:
    if value.lower() != "all" and not (value.isascii() and value.isdigit()):
        raise click.BadParameter(f"{value!r} is neither a number nor `all`")
    return "all" if value.lower() == "all" else int(value)


@click.command()
@click.argument("sources", nargs=-1, required=True)
@click.option("--show", metavar="NAME", help="The show that these episodes belong to.")
@click.option("--language", metavar="CODE", help="The language spoken, such as en or de.")
@click.option("--private/--public", default=None, help="Whether the show is visible only with the token.")
@click.option(
    "--latest",
    metavar="N|all",
    default=str(DEFAULT_LATEST),
    show_default=True,
    callback=_checked_latest,
    help="How many of a new feed's episodes to transcribe.",
)
def add(sources: tuple[str, ...], **options: Any) -> None:
    """Add feed URLs, OPML files, transcripts, audio files and folders."""
    from castsearch.facade.adding import NothingAdded

    try:
        report = open_archive().add(*sources, **options)
    except NothingAdded as error:
        report = error.report
    failed = f", {len(report.failures):,} failed" if report.failures else ""
    click.echo(
        f"Added {plural(report.added, 'episode')}; {report.updated:,} updated, {report.unchanged:,} unchanged{failed}."
    )
    finish(report)
