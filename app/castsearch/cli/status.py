"""`castsearch status`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from castsearch.cli.common import open_archive, printable
from castsearch.text.numbers import counted

if TYPE_CHECKING:
    from castsearch.manage.status import Status


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the API's answer.")
def status(as_json: bool) -> None:
    """Show counts, the topic model, and what is waiting or has failed."""
    from castsearch.search.answer import to_json

    found = open_archive().status()
    click.echo(to_json(found) if as_json else "\n".join(map(printable, _lines(found))))


def _lines(found: "Status") -> Iterator[str]:
    episodes = f"{counted(found.episodes, 'episode')} ({found.searchable_episodes:,} searchable)"
    yield f"{counted(found.shows, 'show')}, {episodes}"
    yield f"{counted(found.segments, 'segment')}, {counted(found.words, 'word')}, {found.hours:,} hours"
    if model := found.model:
        yield f"Topics: {model.topics} by {model.name}, trained {model.trained:%Y-%m-%d %H:%M} UTC"
    else:
        yield "Topics: none yet. `castsearch sync` learns them once the archive has enough text."
    for stage in found.pending:
        yield f"{stage.label}: {counted(stage.episodes, 'episode')} waiting for `castsearch sync`"
    if activity := found.activity:
        yield f"Now: {activity['label']}" + (
            f", {activity['done'] / activity['total']:.0%}" if activity["total"] else ""
        )
    if found.held:
        yield from ("", "Held from visitors (see `castsearch held --help`):")
        yield from (f"  [episode {each.id}] {each.show}: {each.title}: {each.reason}" for each in found.held)
    if found.not_searchable:
        yield from ("", "Not searchable:")
        yield from (
            f"  {each.show}: {counted(each.episodes, 'episode')}: {each.reason}" for each in found.not_searchable
        )
    if found.problems:
        yield from (
            "",
            f"Problems ({found.failed:,} failed, {found.waiting:,} waiting; see `castsearch retry`):",
        )
    for each in found.problems:
        retry = f" (next try {each.retry_at:%Y-%m-%d %H:%M} UTC)" if each.retry_at else ""
        yield f"  {each.state} [{each.stage}] {each.name}: {each.reason}{retry}"
    if found.lapsed:
        yield from ("", "Edits that no longer apply (see `castsearch dismiss`):")
        yield from (f"  [{edit.kind} {edit.id}] {edit.name}: {edit.reason}" for edit in found.lapsed)
