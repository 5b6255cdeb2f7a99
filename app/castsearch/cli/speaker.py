"""`castsearch speaker`."""

import click

from castsearch.cli.common import ID, open_archive, plural, printable


@click.group()
def speaker() -> None:
    """Change who speaks, or undo such a change."""


@speaker.command()
@click.argument("episode", type=ID)
@click.argument("old")
@click.argument("new")
@click.option("--whole-show", is_flag=True, help="In every episode of its show, later ones too.")
def rename(episode: int, old: str, new: str, whole_show: bool) -> None:
    """Rename a speaker in the episode with this id."""
    click.echo(
        f"Renamed in {plural(open_archive().rename_speaker(episode, old, new, whole_show=whole_show), 'segment')}."
    )


@speaker.command("set")
@click.argument("segment", type=ID)
@click.argument("name")
def set_(segment: int, name: str) -> None:
    """Give the segment with this id to another speaker."""
    open_archive().set_speaker(segment, name)
    click.echo("Saved.")


@speaker.command()
@click.argument("episode", type=ID)
def edits(episode: int) -> None:
    """List the edits that can be undone in an episode, with their ids."""
    lines = [f"{each.id:>6}  {each.description}" for each in open_archive().speaker_edits(episode)]
    click.echo("\n".join(map(printable, lines)) or "No edits to undo.")


@speaker.command()
@click.argument("edit", type=ID)
def undo(edit: int) -> None:
    """Undo the edit with this id."""
    click.echo(printable(f"Undone: {open_archive().undo_speaker_edit(edit).description}."))
