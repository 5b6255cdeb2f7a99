"""Commands that list, edit and remove shows and episodes."""

from typing import Any

import click

from castsearch.cli.common import open_default_archive, plural, printable, require_one, show_or_episode


@click.command("list")
@click.argument("show", required=False)
def list_(show: str | None) -> None:
    """List the shows, or one show's episodes, with their ids."""
    from castsearch.manage.edit import find_show
    from castsearch.store import listings

    archive = open_default_archive()
    show_id = find_show(archive, show) if show else None
    with archive.database.read() as connection:
        if show_id is None:
            lines = [
                f"{row.id:>6}  {row.title} ({plural(row.episode_count, 'episode')}{', private' * row.private})"
                for row in listings.shows_with_counts(connection, owner=True)
            ]
        else:
            lines = [
                f"{row.id:>6}  {row.published.date().isoformat() if row.published else 'undated':10}  {row.title}"
                + " (private)" * row.is_private
                + " (not searchable)" * (not row.segment_count)
                for row in listings.newest_episodes(connection, True, None, show_id=show_id)
            ]
    click.echo("\n".join(map(printable, lines)) or "Nothing here yet.")


@click.command()
@show_or_episode
@click.option("--title")
@click.option("--date", "published", metavar="DATE", help='An episode\'s date; "" makes it unknown.')
@click.option("--language", metavar="CODE")
@click.option("--private/--public", default=None)
@click.option("--keep-audio/--no-keep-audio", default=None, help="Whether to store all of a show's audio.")
def edit(show: str | None, episode: int | None, **options: Any) -> None:
    """Change a show's or an episode's title, date, language or privacy."""
    from castsearch.manage.edit import edit_episode, edit_show, find_show

    require_one(show, episode)
    changes = {name: value for name, value in options.items() if value is not None}
    if not changes:
        raise click.UsageError("Say what to change.")
    if ("keep_audio" if episode else "published") in changes:
        raise click.UsageError("--keep-audio is for a show." if episode else "--date is for an episode.")
    archive = open_default_archive()
    if episode:
        edit_episode(archive, episode, changes)
    else:
        edit_show(archive, find_show(archive, show or ""), changes)
    click.echo("Saved.")


@click.command()
@show_or_episode
def remove(show: str | None, episode: int | None) -> None:
    """Remove a show or an episode. Syncs will not bring it back, and your own files are left alone."""
    from castsearch.manage.edit import find_show
    from castsearch.manage.remove import remove_episode, remove_show

    require_one(show, episode)
    archive = open_default_archive()
    title = remove_episode(archive, episode) if episode else remove_show(archive, find_show(archive, show or ""))
    click.echo(printable(f"Removed “{title}”."))


@click.command()
def retry() -> None:
    """Have the next sync try again whatever has failed or is backing off."""
    from castsearch.store import problems

    with open_default_archive().database.write() as connection:
        count = problems.retry(connection)
    click.echo(f"The next sync will try {plural(count, 'item')} again.")
