"""`castsearch chapters`."""

import click

from castsearch.cli.common import ID, open_archive, printable


@click.command()
@click.argument("episode_id", metavar="EPISODE", type=ID)
@click.option("--json", "as_json", is_flag=True, help="Print a Podcasting 2.0 chapters file.")
def chapters(episode_id: int, as_json: bool) -> None:
    """List the chapters of the episode with this id."""
    from castsearch.text.clock import clock

    archive = open_archive()
    if as_json:
        click.echo(archive.export_chapters(episode_id), nl=False)
        return
    found = archive.chapters(episode_id)
    for chapter in found:
        place = f"word {chapter.word_offset}" if chapter.start is None else clock(chapter.start / 1000)
        click.echo(f"{place:>10}  {printable(chapter.title)}")
    if not found:
        click.echo("No chapters yet. `castsearch sync` finds them once there is a transcript.", err=True)
