"""Commands that list, edit and remove shows and episodes."""

from typing import Any

import click

from castsearch.cli.common import ID, open_archive, printable, require_one, show_or_episode
from castsearch.text.numbers import counted


@click.command("list")
@click.argument("show", required=False)
def list_(show: str | None) -> None:
    """List the shows, or one show's episodes, with their ids."""

    archive = open_archive()
    if not show:
        lines = [
            f"{each.id:>6}  {each.title} ({counted(each.episodes, 'episode')}{', private' * each.private})"
            for each in archive.shows()
        ]
    else:
        lines = [
            f"{each.id:>6}  {each.published.date().isoformat() if each.published else 'undated':10}  {each.title}"
            + " (private)" * each.private
            + " (not searchable)" * (not each.segments)
            for each in archive.episodes(show)
        ]
    click.echo("\n".join(map(printable, lines)) or "Nothing here yet.")


@click.command()
@show_or_episode
@click.option("--title")
@click.option("--date", "published", metavar="DATE", help='An episode\'s date; "" makes it unknown.')
@click.option("--description", metavar="TEXT")
@click.option("--link", metavar="URL", help="Its page.")
@click.option("--artwork-url", metavar="URL")
@click.option("--audio-url", metavar="URL", help="An episode's recording, to play.")
@click.option("--video-url", metavar="URL", help="An episode's video on YouTube or Vimeo.")
@click.option("--language", metavar="CODE")
@click.option("--private/--public", default=None)
@click.option("--keep-audio/--no-keep-audio", default=None, help="Whether to store all of a show's audio.")
def edit(show: str | None, episode: int | None, **options: Any) -> None:
    """Change a show's or an episode's title, date, description, links, language or privacy. "" clears a field."""

    require_one(show, episode)
    changes = {name: value for name, value in options.items() if value is not None}
    if not changes:
        raise click.UsageError("Say what to change.")
    if wrong := changes.keys() & ({"keep_audio"} if episode else {"published", "audio_url", "video_url"}):
        option = min(wrong).replace("published", "date").replace("_", "-")
        raise click.UsageError(f"--{option} is for {'a show' if episode else 'an episode'}.")
    archive = open_archive()
    if episode:
        archive.edit_episode(episode, **changes)
    else:
        archive.edit_show(show or "", **changes)
    click.echo("Saved.")


@click.command()
@show_or_episode
def remove(show: str | None, episode: int | None) -> None:
    """Remove a show or an episode. Syncs will not bring it back, and your own files are left alone."""

    require_one(show, episode)
    archive = open_archive()
    title = archive.remove_episode(episode) if episode else archive.remove_show(show or "")
    click.echo(printable(f"Removed “{title}”."))


@click.command()
def retry() -> None:
    """Have the next sync try again whatever has failed or is backing off."""

    click.echo(f"The next sync will try {counted(open_archive().retry(), 'item')} again.")


@click.command()
@click.argument("kind", type=click.Choice(["topic", "correction", "speaker"]))
@click.argument("edit_id", metavar="ID", type=ID)
def dismiss(kind: str, edit_id: int) -> None:
    """Give up an edit that `status` lists as no longer applying."""
    open_archive().dismiss(kind, edit_id)
    click.echo("Dismissed.")
