"""`castsearch sync`."""

import os
import time

import click

from castsearch.cli.common import finish, open_archive
from castsearch.cli.stopping import stopping_on_sigterm


@click.command()
@click.option("--max-minutes", type=click.FloatRange(min=0), help="Start no more slow work after this long.")
@click.option("--every", type=click.FloatRange(0, min_open=True), metavar="MINUTES", help="Stay, and sync this often.")
def sync(max_minutes: float | None, every: float | None) -> None:
    """Refresh feeds and folders, transcribe, train, find chapters and embed.

    Under cron it prints nothing when all is well.
    """

    archive = open_archive(quiet_under_cron=True)
    if every:
        _keep_syncing(every, ("sync",) if max_minutes is None else ("sync", "--max-minutes", str(max_minutes)))
    else:
        finish(archive.sync(max_minutes))


def _keep_syncing(minutes: float, command: tuple[str, ...]) -> None:
    """Each sync is a process of its own, so one that crashes takes no later one with it."""
    from castsearch.jobs.background import Background

    background = Background(os.environ, sync_minutes=0)
    with stopping_on_sigterm(status=0), background.running():
        while True:
            background.request(*command)
            time.sleep(minutes * 60)
