"""`castsearch alerts`."""

import click

from castsearch.cli.common import ID, open_archive, printable


@click.group()
def alerts() -> None:
    """Be told of new mentions by e-mail, chat or webhook, after each sync."""


@alerts.command()
@click.argument("query")
@click.option(
    "--to",
    "address",
    prompt="Apprise address",
    hide_input=True,
    metavar="ADDRESS",
    help="Such as mailtos://user:password@example.org. You are asked if you leave it out.",
)
@click.option("--show", multiple=True, metavar="NAME", help="Only this show, by title or id.")
@click.option("--speaker", multiple=True, metavar="NAME", help="Only this speaker.")
@click.option("--private", is_flag=True, help="Also quote private episodes.")
def add(query: str, address: str, show: tuple[str, ...], speaker: tuple[str, ...], private: bool) -> None:
    """Save a search, and be sent its mentions in episodes that arrive from now on."""
    alert = open_archive().add_alert(query, address, show=show, speaker=speaker, private=private)
    click.echo(f"Saved alert {alert.id}, by {alert.service}. `castsearch alerts test {alert.id}` tries the address.")


@alerts.command("list")
def list_() -> None:
    """List the saved searches, with the last failure of each."""
    for alert in open_archive().alerts():
        filters = [*(f"show {each}" for each in alert.shows), *alert.speakers, "private too" * alert.private]
        remarks = [*filters, f"by {alert.service}", f"failing: {alert.problem}" if alert.problem else ""]
        click.echo(printable(f"{alert.id:>5}  {alert.query}  ({', '.join(filter(None, remarks))})"))


@alerts.command()
@click.argument("alert_id", type=ID)
def test(alert_id: int) -> None:
    """Send a trial message to an alert's address."""
    open_archive().test_alert(alert_id)
    click.echo("The message was delivered.")


@alerts.command()
@click.argument("alert_id", type=ID)
def remove(alert_id: int) -> None:
    """Delete an alert and its address."""
    open_archive().remove_alert(alert_id)
    click.echo(f"Removed alert {alert_id}.")
