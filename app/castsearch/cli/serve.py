"""Commands that serve the pages, the API and assistants."""

import contextlib
import os
import socket
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

import click

from castsearch.cli.common import open_archive
from castsearch.cli.stopping import stopping_on_sigterm

if TYPE_CHECKING:
    from castsearch.facade import Castsearch

_host = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
_port = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)


@click.command()
@_host
@_port
@click.option("--workers", type=click.IntRange(1, 256), default=1, show_default=True, help="Web processes to run.")
def serve(host: str, port: int, workers: int) -> None:
    """Serve the pages and the API, and sync on an interval."""
    _serve(os.environ, _listen(host, port), workers)


@click.command()
@_host
@_port
def demo(host: str, port: int) -> None:
    """Build a sample archive in a folder of its own, and serve it."""
    from castsearch.cli.demo import build_demo, demo_environment

    environment, listener = demo_environment(os.environ), _listen(host, port)
    build_demo(open_archive(environment))
    _serve(environment, listener, sync_now=True)


@click.command()
@click.option("--private", is_flag=True, help="Include private shows. The assistant may send their words elsewhere.")
def mcp(private: bool) -> None:
    """Let an assistant search and read the archive, as an MCP server on stdin and stdout."""
    archive = open_archive(quiet_under_cron=True)
    if sys.stdin.isatty():
        click.echo("Waiting for an MCP client. This command belongs in its settings; Ctrl-D ends it.", err=True)
    from castsearch.assistant.server import serve_stdio

    serve_stdio(archive, private=private)


@click.command()
@click.option("--new", is_flag=True, help="Replace it first, which signs every browser out.")
def token(new: bool) -> None:
    """Print the token that every write needs."""
    archive = open_archive()
    click.echo(archive.change_token() if new else archive.token())


def _listen(host: str, port: int) -> socket.socket:
    """Before any slow work, so that a port in use is reported at once."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    # On Windows SO_REUSEADDR would take over a port in use. Elsewhere it only lets a restart have its port back.
    listener.setsockopt(socket.SOL_SOCKET, getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR), 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        raise click.ClickException(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from error
    return listener


def _serve(
    environment: Mapping[str, str], listener: socket.socket, workers: int = 1, *, sync_now: bool = False
) -> None:
    with listener, stopping_on_sigterm(status=0), contextlib.suppress(KeyboardInterrupt):
        from castsearch.web.server import run_server

        # Before any worker starts: a bad setting is then one line, and a first index shows progress and can be stopped.
        archive = open_archive(environment)
        with contextlib.suppress(OSError):  # The server says why, and tries again.
            archive.update_index()
        listener.listen()  # Whoever follows the link at once is kept waiting, not turned away.
        _announce(archive, *listener.getsockname()[:2])
        archive.close()
        run_server(environment, listener, workers, sync_now)


def _announce(archive: "Castsearch", host: str, port: int) -> None:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    own = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    address = archive.settings.public_url or own
    click.echo(f"Castsearch is at {address}", err=True)
    if address != own:
        click.echo(f"Have your proxy pass requests to {own}", err=True)
    if sys.stderr.isatty():  # Never into a log.
        click.echo(f"Sign in as the owner, once: {address}/sign-in?key={archive.sign_in_key()}", err=True)
