"""`castsearch held` and `castsearch removed`."""

from typing import TYPE_CHECKING

import click

from castsearch.cli.common import ID, finish, open_archive, printable

if TYPE_CHECKING:
    from castsearch.manage.held import Decision


@click.command()
@click.argument("decision", type=click.Choice(["publish", "merge", "drop"]), required=False)
@click.argument("episode_ids", metavar="[EPISODE]...", type=ID, nargs=-1)
def held(decision: "Decision | None", episode_ids: tuple[int, ...]) -> None:
    """List the episodes that are held from visitors, or publish, merge or drop some.

    `merge` gives the episode that it repeats this one's text and source. Its privacy and corrections stay.
    """
    if decision and not episode_ids:
        raise click.UsageError(f"Say which episodes to {decision}. `castsearch held` lists them.")
    archive = open_archive()
    if decision is None:
        lines = [f"{each.id:>6}  {each.show}: {each.title}: {each.reason}" for each in archive.held()]
        click.echo("\n".join(map(printable, lines)) or "Nothing is held.")
        return
    for episode_id in episode_ids:
        click.echo(printable(archive.decide(episode_id, decision)))
    archive.update_index()


@click.command()
@click.option("--restore", "episode_id", type=ID, metavar="ID", help="Bring this episode back.")
def removed(episode_id: int | None) -> None:
    """List the episodes that were removed, or bring one back from its feed or its file."""
    archive = open_archive()
    if episode_id is None:
        lines = [
            f"{each.id:>6}  {each.show}: {each.title}" + " (its file is gone)" * (not each.restorable)
            for each in archive.removed_episodes()
        ]
        click.echo("\n".join(map(printable, lines)) or "No episode was removed.")
        return
    report = archive.restore_episode(episode_id)
    archive.update_index()
    click.echo(f"Episode {episode_id} is back.")
    finish(report)
