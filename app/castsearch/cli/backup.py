"""`castsearch backup` and `castsearch restore`."""

from datetime import UTC, datetime
from pathlib import Path

import click

from castsearch.cli.common import open_archive, printable
from castsearch.text.numbers import counted


@click.command()
@click.argument("target", type=click.Path(path_type=Path), default=".")
@click.option("--no-audio", is_flag=True, help="Leave out stored audio and uploads, if you copy them another way.")
def backup(target: Path, no_audio: bool) -> None:
    """Save the database, stored audio and uploads in one file, even while serving.

    TARGET is that file, or, with no extension, a folder to put a dated one in. Folders that you added are not copied,
    but their text is.
    """

    if not target.suffix and not target.exists():
        target.mkdir()
    if target.is_dir():
        target /= f"castsearch-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.zip"
    saved = open_archive(quiet_under_cron=True).backup(target, with_audio=not no_audio)
    files = counted(len(saved.modified), "stored file")
    click.echo(printable(f"Saved {counted(saved.episodes, 'episode')} and {files} in {target}"))


@click.command()
@click.argument("source", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Discard what the archive holds now.")
def restore(source: Path, replace: bool) -> None:
    """Fill the archive from a backup, even while serving. The two may use different kinds of database."""

    saved = open_archive().restore(source, replace=replace)
    click.echo(f"Restored {counted(saved.episodes, 'episode')} and {counted(len(saved.modified), 'stored file')}.")
