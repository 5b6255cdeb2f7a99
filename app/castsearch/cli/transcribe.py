"""`castsearch transcribe`."""

import click

from castsearch.cli.common import finish, open_archive, require_one, show_or_episode
from castsearch.text.numbers import counted


@click.command()
@show_or_episode
@click.option("--language", metavar="CODE", help="The language that is spoken, such as de. It is remembered.")
@click.option("--model", metavar="NAME", help="A Whisper name or folder, in place of CASTSEARCH_SPEECH_MODEL.")
@click.option("--later", is_flag=True, help="Leave the work to the next sync.")
def transcribe(show: str | None, episode: int | None, language: str | None, model: str | None, later: bool) -> None:
    """Transcribe an episode or a show again.

    The old text stays searchable until the new is ready. Of a show, only episodes that were transcribed here are taken.
    """

    require_one(show, episode)
    archive = open_archive()
    if episode:
        queued = archive.queue_episode(episode, language, model)
    else:
        queued = archive.queue_show(show or "", language, model)
    if later:
        click.echo(f"{counted(len(queued), 'episode')} left for `castsearch sync`.")
    else:
        finish(archive.transcribe(queued))
