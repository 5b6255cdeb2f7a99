"""`castsearch export`."""

from pathlib import Path

import click

from castsearch.cli.common import ID, open_archive

_FORMATS_BY_SUFFIX = {".vtt": "vtt", ".srt": "srt", ".json": "json", ".txt": "text"}


@click.command()
@click.argument("episode", type=ID)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(_FORMATS_BY_SUFFIX.values()), case_sensitive=False),
    help="By default the output file's extension decides, or else it is text.",
)
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="A file to write, not stdout.")
def export(episode: int, format_name: str | None, output: Path | None) -> None:
    """Write the transcript of the episode with this id as WebVTT, SRT, JSON or text."""

    format_name = format_name or _FORMATS_BY_SUFFIX.get(output.suffix.lower() if output else "", "text")
    content = open_archive().export(episode, format_name).text.encode()
    if output:
        output.write_bytes(content)
    else:
        click.echo(content, nl=False)
