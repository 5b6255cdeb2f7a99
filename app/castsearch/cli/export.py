"""`castsearch export`."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from castsearch.cli.common import ID, open_archive

_TRANSCRIPT_FORMATS = {".txt": "text", ".vtt": "vtt", ".srt": "srt", ".json": "json"}
# By the output file's suffix. The first is the default.
_FORMATS = {"segments": {".jsonl": "jsonl", ".csv": "csv"}, "factors": {".npz": "npz"}}


def _subject(context: click.Context, parameter: click.Parameter, given: str) -> int | str:
    if given not in _FORMATS and not given.isdecimal():
        raise click.BadParameter(f"{given!r} is not an episode's id, `segments` or `factors`.")
    return given if given in _FORMATS else ID(given, parameter, context)


@click.command()
@click.argument("subject", metavar="EPISODE|segments|factors", callback=_subject)
@click.option(
    "--format",
    "format_name",
    type=click.Choice([name for each in (_TRANSCRIPT_FORMATS, *_FORMATS.values()) for name in each.values()], False),
    help="By default the output file's extension decides, or else it is text, jsonl or npz.",
)
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="A file to write, not stdout.")
@click.option("--show", metavar="NAME", help="Only this show's segments, by title or id.")
@click.option("--public", is_flag=True, help="Leave out what is private, as for a visitor.")
def export(subject: int | str, format_name: str | None, output: Path | None, show: str | None, public: bool) -> None:
    """Write an episode's transcript, or the archive's segments or topic factors.

    \b
    EPISODE   The transcript of the episode with this id, as WebVTT, SRT, JSON or text.
    segments  Every segment with its episode and show, as JSON Lines or CSV, for pandas.
    factors   p(t|k), p(d|k) and p(k) as an .npz file, for NumPy and SciPy.
    """
    formats, suffix = _FORMATS.get(str(subject), _TRANSCRIPT_FORMATS), output.suffix.lower() if output else ""
    if suffix and not format_name and subject in _FORMATS and suffix not in formats:
        raise click.UsageError(f"The {subject} are not written as {suffix}. Name the file {' or '.join(formats)}.")
    format_name = format_name or formats.get(suffix) or next(iter(formats.values()))
    if format_name not in formats.values():
        raise click.UsageError(f"That cannot be written as {format_name}: use {', '.join(formats.values())}.")
    if show is not None and subject != "segments":
        raise click.UsageError("--show goes only with `segments`.")
    if subject == "factors" and not output and sys.stdout.isatty():
        raise click.UsageError("The factors are not text. Give a file: --output factors.npz")
    archive = open_archive().as_visitor() if public else open_archive()
    pieces: Iterable[bytes]
    if isinstance(subject, int):
        pieces = [archive.export(subject, format_name).text.encode()]
    elif subject == "factors":
        pieces = archive.export_factors()
    else:
        origin = archive.settings.public_origin
        pieces = archive.export_segments("csv" if format_name == "csv" else "jsonl", show, origin=origin)
    with click.open_file(output or "-", "wb") as file:
        file.writelines(pieces)
