"""`castsearch sync`."""

import math
import os
import sys
import time
from typing import TYPE_CHECKING, Any

import click

from castsearch.cli.common import finish, open_archive, printable
from castsearch.cli.stopping import stopping_on_sigterm

if TYPE_CHECKING:
    from castsearch.jobs.report import Report


class _Minutes(click.FloatRange):
    def convert(self, value: Any, parameter: click.Parameter | None, context: click.Context | None) -> float:
        if not math.isfinite(minutes := super().convert(value, parameter, context)):
            self.fail(f"{value!r} is not a number of minutes.", parameter, context)
        return minutes


_MINUTES = _Minutes(min=0)


@click.command()
@click.option("--max-minutes", type=_MINUTES, help="Start no more slow work after this long.")
@click.option("--every", type=_MINUTES, metavar="MINUTES", help="Stay, and sync this often; 0 is never.")
def sync(max_minutes: float | None, every: float | None) -> None:
    """Refresh feeds and folders, transcribe, train, find chapters and embed.

    When nothing else waits, it transcribes audio again with a better model.
    Under cron it prints nothing when all is well.
    """

    archive = open_archive(quiet_under_cron=True)
    if every is not None:
        _keep_syncing(every, ("sync",) if max_minutes is None else ("sync", "--max-minutes", str(max_minutes)))
    else:
        finish(archive.sync(max_minutes, on_idle=_say_caught_up if sys.stderr.isatty() else None))


def _say_caught_up(report: "Report") -> None:
    """Print now what would otherwise wait for hours, and be lost to Ctrl-C."""
    for line in (*report.notes, *report.failures):
        click.echo(printable(line), err=True)
    report.notes.clear()
    click.echo("The archive is up to date. A better model now transcribes the audio again.", err=True)
    click.echo("You can search meanwhile, or stop with Ctrl-C: the next sync goes on from there.", err=True)


def _keep_syncing(minutes: float, command: tuple[str, ...]) -> None:
    """Each sync is a process of its own, so one that crashes takes no later one with it."""
    from castsearch.jobs.background import Background

    background = Background(os.environ, sync_minutes=0)
    with stopping_on_sigterm(status=0), background.running():
        while minutes:
            background.request(*command)
            time.sleep(minutes * 60)
        click.echo("Scheduled syncs are turned off.", err=True)
        while True:  # Whatever keeps this command running would only start it again.
            time.sleep(3600)
