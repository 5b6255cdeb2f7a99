"""`castsearch chapters`."""

import click

from castsearch.cli.common import ID, open_default_archive, printable


@click.command()
@click.argument("episode_id", metavar="EPISODE", type=ID)
@click.option("--json", "as_json", is_flag=True, help="Print a Podcasting 2.0 chapters file.")
def chapters(episode_id: int, as_json: bool) -> None:
    """List the chapters of the episode with this id."""
    from castsearch.manage.listings import chapters_of, export_chapters
    from castsearch.store.listings import existing_episode
    from castsearch.text.clock import clock

    with open_default_archive().database.read() as connection:
        episode = existing_episode(connection, episode_id)
        if as_json:
            click.echo(export_chapters(connection, episode), nl=False)
            return
        found = chapters_of(connection, episode)
    for chapter in found:
        place = f"word {chapter.word_offset}" if chapter.start is None else clock(chapter.start / 1000)
        click.echo(f"{place:>10}  {printable(chapter.title)}")
    if not found:
        click.echo("No chapters yet. `castsearch sync` finds them once there is a transcript.", err=True)
