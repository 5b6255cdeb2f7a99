"""`castsearch speaker`."""

import shlex
from typing import TYPE_CHECKING

import click

from castsearch.cli.common import ID, open_archive, printable
from castsearch.text.clock import clock
from castsearch.text.numbers import counted

if TYPE_CHECKING:
    from castsearch.speakers.suggestions import SpeakerSuggestion


@click.group()
def speaker() -> None:
    """See who speaks, change it, or undo such a change."""


@speaker.command("list")
@click.option("--show", metavar="NAME", help="List a show's hosts and guests. Give its title or id.")
def list_(show: str | None) -> None:
    """List the speakers who have a name, those in most episodes first."""
    archive = open_archive()
    if show is None:
        lines = [f"{counted(each.episodes, 'episode'):>14}  {each.name}" for each in archive.speakers()]
    else:
        people = archive.people_of_show(show)
        lines = [f"{counted(each.episodes, 'episode'):>14}  {each.role or '':5}  {each.name}" for each in people]
    click.echo("\n".join(map(printable, lines)) or "No speaker has a name.")


@speaker.command("show")
@click.argument("name")
def show_(name: str) -> None:
    """Print a speaker's speaking time, main topics, typical segments and episodes."""
    found = open_archive().speaker(name, segments=3)
    time = f", speaks for {clock(found.speaking_time)}" if found.speaking_time else ""
    lines = [f"{found.name}: {counted(found.episodes, 'episode')}, {counted(found.words, 'word')}{time}"]
    sections = {
        "Topics": [f"{each.share:>6.0%}  {each.label}" for each in found.topics],
        "Typical segments": [f"{hit.episode.id:>6}  {hit.snippet.text}" for hit in found.typical_segments],
        "Episodes": [f"{each.episode.id:>6}  {each.episode.title}" for each in found.appearances],
    }
    lines += [line for heading, own in sections.items() if own for line in ("", heading, *own)]
    click.echo("\n".join(map(printable, lines)))


@speaker.command()
@click.option("--episode", type=ID, metavar="ID", help="Only those for one episode.")
def suggestions(episode: int | None) -> None:
    """List names to merge, and names for unnamed voices, each with the command that confirms it."""
    archive = open_archive()
    pages = [archive.speaker_suggestions(episode_id=episode)]
    while pages[-1].next_cursor:
        pages.append(archive.speaker_suggestions(pages[-1].next_cursor))
    lines = [line for page in pages for each in page.items for line in _described(each)]
    click.echo("\n".join(map(printable, lines)) or "There is nothing to suggest.")


def _described(each: "SpeakerSuggestion") -> list[str]:
    place = f"all of {each.show_title}" if each.whole_show else each.episode_title
    arguments = shlex.join([*["--whole-show"] * each.whole_show, "--", str(each.episode_id), each.old, each.new])
    return [f"{each.old} may be {each.new}, in {place}. {each.reason}", f"    castsearch speaker rename {arguments}"]


@speaker.command()
@click.argument("episode", type=ID)
@click.argument("old")
@click.argument("new")
def dismiss(episode: int, old: str, new: str) -> None:
    """Turn a suggestion down, so that it is not made again."""
    open_archive().dismiss_speaker_suggestion(episode, old, new)
    click.echo("Dismissed.")


@speaker.command()
@click.argument("episode", type=ID)
@click.argument("old")
@click.argument("new")
@click.option("--whole-show", is_flag=True, help="In every episode of its show, later ones too.")
def rename(episode: int, old: str, new: str, whole_show: bool) -> None:
    """Rename a speaker in the episode with this id."""
    click.echo(
        f"Renamed in {counted(open_archive().rename_speaker(episode, old, new, whole_show=whole_show), 'segment')}."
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
