"""`castsearch chapters` and `castsearch summary`."""

from typing import TYPE_CHECKING, Any

import click

from castsearch.cli.common import ID, open_archive, printable
from castsearch.text.clock import clock, read_time

if TYPE_CHECKING:
    from castsearch.facade.records import Chapter, Quote

_NUMBER = click.IntRange(1)


@click.command()
@click.argument("episode_id", metavar="EPISODE", type=ID)
@click.option("--json", "as_json", is_flag=True, help="Print a Podcasting 2.0 chapters file.")
@click.option("--gists", is_flag=True, help="Print each chapter's gist under it.")
@click.option("--rename", type=(_NUMBER, str), metavar="NUMBER TITLE", help="Give a chapter another title.")
@click.option("--move", type=(_NUMBER, str), metavar="NUMBER START", help="Start a chapter elsewhere.")
@click.option("--add", type=(str, str), metavar="START TITLE", help="Add a chapter.")
@click.option("--delete", type=_NUMBER, metavar="NUMBER", help="Join a chapter to the one before it.")
@click.option("--reset", is_flag=True, help="Drop every edit to the chapters.")
def chapters(episode_id: int, as_json: bool, gists: bool, **edits: Any) -> None:
    """List the chapters of the episode with this id, after making one edit if any is given.

    A START is a time, such as 12:30, or a number of words, such as w1500.
    """
    if sum(map(bool, edits.values())) > 1:
        raise click.UsageError("Make one edit at a time, since an edit may renumber the chapters.")
    archive = open_archive()
    if edits["rename"]:
        archive.edit_chapter(episode_id, edits["rename"][0], title=edits["rename"][1])
    elif edits["move"]:
        archive.edit_chapter(episode_id, edits["move"][0], **_start(edits["move"][1]))
    elif edits["add"]:
        archive.add_chapter(episode_id, edits["add"][1], **_start(edits["add"][0]))
    elif edits["delete"]:
        archive.delete_chapter(episode_id, edits["delete"])
    elif edits["reset"]:
        archive.reset_chapters(episode_id)
    if as_json:
        click.echo(archive.export_chapters(episode_id), nl=False)
        return
    found = archive.chapters(episode_id)
    for chapter in found:
        click.echo(f"{chapter.number:>3}{_place(chapter):>11}  {printable(chapter.title)}")
        if gists and chapter.gist:
            click.echo(f"{'':16}{printable(chapter.gist.text)}")
    if not found and not edits["delete"]:
        click.echo("No chapters yet. `castsearch sync` finds them once there is a transcript.", err=True)


@click.command()
@click.argument("episode_id", metavar="EPISODE", type=ID)
def summary(episode_id: int) -> None:
    """Print the sentences that best tell what the episode with this id is about."""
    found = open_archive().summary(episode_id)
    for quote in found:
        click.echo(printable(f"{_place(quote):>10}  {f'{quote.speaker}: ' if quote.speaker else ''}{quote.text}"))
    if not found:
        click.echo("No summary yet. `castsearch sync` makes one from a transcript's whole sentences.", err=True)


def _place(said: "Chapter | Quote") -> str:
    return f"word {said.word_offset}" if said.start is None else clock(said.start)


def _start(text: str) -> dict[str, Any]:
    if text[:1] == "w" and text[1:].isdecimal() and len(text) < 12:
        return {"word_offset": int(text[1:])}
    return {"start": read_time(text)}
