"""What every command needs: the archive, a progress display, and a way to end."""

import os
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from castsearch.archive import Archive
    from castsearch.jobs.progress import Progress
    from castsearch.jobs.report import Report

ID = click.IntRange(1, 2**63 - 1)


def open_default_archive() -> "Archive":
    return open_archive_in(os.environ)


def open_archive_in(environment: Mapping[str, str]) -> "Archive":
    from castsearch.archive import open_archive
    from castsearch.logs import start_logging
    from castsearch.settings import read_settings

    settings = read_settings(environment)
    start_logging(settings)
    archive = open_archive(settings)
    click.get_current_context().call_on_close(archive.database.close)
    return archive


def progress_for(archive: "Archive", *, quiet_under_cron: bool = False) -> "Progress":
    from castsearch.jobs.progress import Progress

    return Progress(on_screen=sys.stderr.isatty() or not quiet_under_cron, data_dir=archive.settings.data_dir)


def printable(text: str) -> str:
    """A stranger's text must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def finish(report: "Report") -> None:
    """Print a report's lines, and exit with 1 if anything failed."""
    for note in report.notes:
        click.echo(printable(note))
    for failure in report.failures:
        click.echo(printable(failure), err=True)
    if report.failures:
        raise SystemExit(1)


def checked_language(_context: click.Context, _option: click.Parameter, tag: str | None) -> str | None:
    from castsearch.text.languages import language_code

    if tag is not None and language_code(tag) is None:
        raise click.BadParameter(f"{tag!r} is not a language code such as en, de or pt-BR")
    return language_code(tag)


def show_or_episode(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option("--episode", type=ID, metavar="ID", help="An episode, by id.")(command)
    return click.option("--show", metavar="NAME", help="A show, by title or id.")(command)


def require_one(show: str | None, episode: int | None) -> None:
    if (show is None) == (episode is None):
        raise click.UsageError("Give either --show or --episode. `castsearch list` names them.")
