"""`castsearch feeds`."""

import click

from castsearch.cli.common import ID, open_archive, printable
from castsearch.text.numbers import counted


@click.group()
def feeds() -> None:
    """List, export and stop following feeds. `castsearch add` subscribes."""


@feeds.command("list")
def list_() -> None:
    """List the feeds that are followed, with the last failure of each."""

    for feed in open_archive().feeds():
        remarks = [feed.url, "private" if feed.private else "", f"failing: {feed.problem}" if feed.problem else ""]
        click.echo(printable(f"{feed.id:>5}  {feed.title}  ({', '.join(filter(None, remarks))})"))


@feeds.command()
@click.option("--with-secrets", is_flag=True, help="Include private feeds, and those whose address holds a secret.")
def export(with_secrets: bool) -> None:
    """Print the feeds as OPML, for a podcast app or another archive."""

    document, left_out = open_archive().export_opml(with_secrets=with_secrets)
    click.echo(document, nl=False)
    if left_out:
        click.echo(f"Left out {counted(left_out, 'feed')} as private or secret; --with-secrets includes all.", err=True)


@feeds.command()
def imports() -> None:
    """Print the reports of the last ten OPML imports."""

    for each in open_archive().imports():
        counts = f"{counted(each.feeds, 'feed')}, {counted(each.episodes, 'episode')}"
        click.echo(printable(f"{each.imported:%Y-%m-%d %H:%M} UTC  {each.name}: {counts}"))
        for line in each.failures + each.notes:
            click.echo(printable(f"  {line}"))


@feeds.command()
@click.argument("show_id", type=ID)
def unfollow(show_id: int) -> None:
    """Stop refreshing a feed, and keep its episodes."""

    click.echo(printable(f"No longer following {open_archive().unfollow(show_id)}. Its episodes stay."))


@feeds.command("use-transcript")
@click.argument("episode_id", type=ID)
def use_transcript(episode_id: int) -> None:
    """Replace an episode's transcript with the one its publisher offers."""

    archive = open_archive()
    archive.use_publisher_transcript(episode_id)
    archive.update_index()
    click.echo(f"Episode {episode_id} now has its publisher's transcript.")
