"""`castsearch spelling`."""

import click

from castsearch.cli.common import ID, open_archive, printable
from castsearch.text.numbers import counted

_EXAMPLES = 10


@click.group()
def spelling() -> None:
    """Correct a misheard word in every transcript, or undo that."""


@spelling.command()
@click.argument("old")
@click.argument("new")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def correct(old: str, new: str, yes: bool) -> None:
    """Show where OLD is written, then replace it with NEW, in later episodes too."""
    archive = open_archive()
    found = archive.preview_spelling(old, new)
    for each in found.examples[:_EXAMPLES]:
        click.echo(printable(f"{each.title}: {each.before}[{each.old} → {found.new}]{each.after}"))
    click.echo(f"{counted(found.places, 'place')} in {counted(found.episodes, 'episode')}.")
    if yes or click.confirm("Correct them, and any in later episodes?", abort=True):
        done = archive.correct_spelling(old, new)
        click.echo(f"Corrected {counted(done.segments, 'segment')}. To undo it: castsearch spelling undo {done.id}")


@spelling.command("list")
def list_() -> None:
    """List the corrected spellings, with their ids."""
    lines = [printable(f"{each.id:>6}  {each.old} → {each.new}") for each in open_archive().corrected_spellings()]
    click.echo("\n".join(lines) or "No spelling has been corrected.")


@spelling.command()
@click.argument("spelling_id", metavar="ID", type=ID)
def undo(spelling_id: int) -> None:
    """Put back what the correction with this id replaced."""
    done = open_archive().undo_spelling(spelling_id)
    click.echo(printable(f"“{done.old}” is back in {counted(done.segments, 'segment')}."))
