"""`castsearch sync`."""

import math
import os
import time
from typing import Any

import click

from castsearch.cli.common import finish, open_archive
from castsearch.cli.stopping import stopping_on_sigterm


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

    Under cron it prints nothing when all is well.
    """

    archive = open_archive(quiet_under_cron=True)
    if every is not None:
        _keep_syncing(every, ("sync",) if max_minutes is None else ("sync", "--max-minutes", str(max_minutes)))
    else:
        finish(archive.sync(max_minutes))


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
