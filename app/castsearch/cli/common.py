"""What every command needs: the archive, safe printing, and a way to end."""

import os
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from castsearch.facade import Castsearch
    from castsearch.jobs.report import Report

ID = click.IntRange(1, 2**63 - 1)


def open_archive(environment: Mapping[str, str] = os.environ, *, quiet_under_cron: bool = False) -> "Castsearch":
    """Open the archive that the settings name, until the command ends."""
    from castsearch.logs import start_logging
    from castsearch.settings import read_settings, unknown_names
    from castsearch.writable import cache_variables

    start_logging(settings := read_settings(environment))
    for name in unknown_names(environment):
        click.echo(f"{printable(name)} is not a setting, so it has no effect.", err=True)
    # Libraries read these as they are imported, and the processes that we start inherit them.
    os.environ.update(cache_variables(settings.data_dir) | settings.proxy_variables(os.environ))
    from castsearch.facade import Castsearch

    archive = Castsearch(environment=environment, progress=sys.stderr.isatty() or not quiet_under_cron)
    return click.get_current_context().with_resource(archive)


def printable(text: str) -> str:
    """A stranger's text must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def finish(report: "Report") -> None:
    """Print a report's lines, and exit with 1 if anything failed."""
    for note in report.notes:
        click.echo(printable(note))
    for failure in report.failures:
        click.echo(printable(failure), err=True)
    if report.failures:
        raise SystemExit(1)


def show_or_episode(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option("--episode", type=ID, metavar="ID", help="An episode, by id.")(command)
    return click.option("--show", metavar="NAME", help="A show, by title or id.")(command)


def require_one(show: str | None, episode: int | None) -> None:
    if (show is None) == (episode is None):
        raise click.UsageError("Give either --show or --episode. `castsearch list` names them.")
