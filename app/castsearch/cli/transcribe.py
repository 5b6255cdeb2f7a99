"""`castsearch transcribe`."""

import math

import click

from castsearch.cli.common import finish, open_default_archive, plural, progress_for, require_one, show_or_episode


@click.command()
@show_or_episode
@click.option("--language", metavar="CODE", help="The language that is spoken, such as de. It is remembered.")
@click.option("--model", metavar="NAME", help="A Whisper name or folder, in place of CASTSEARCH_SPEECH_MODEL.")
@click.option("--later", is_flag=True, help="Leave the work to the next sync.")
def transcribe(show: str | None, episode: int | None, language: str | None, model: str | None, later: bool) -> None:
    """Transcribe an episode or a show again.

    The old text stays searchable until the new is ready. Of a show, only episodes that were transcribed here are taken.
    """
    from castsearch.manage.edit import find_show, queue_episode, queue_show
    from castsearch.stages.audio import AudioRun, save_new_audio
    from castsearch.stages.transcribe import prepare_to_transcribe, transcribe_waiting
    from castsearch.store.derived import recordings

    require_one(show, episode)
    archive = open_default_archive()
    if episode:
        queued = set(queue_episode(archive, episode, language, model))
    else:
        queued = set(queue_show(archive, find_show(archive, show or ""), language, model))
    run = AudioRun(archive, progress_for(archive), only=queued)
    if not later:
        prepare_to_transcribe(archive)
        save_new_audio(run, math.inf)
        transcribe_waiting(run, math.inf)
    with archive.database.read() as connection:
        left = len(queued & set(recordings.waiting_ids(connection)))
    if left < len(queued):
        run.report.notes.append(f"Transcribed {plural(len(queued) - left, 'episode')}.")
    if left:
        run.report.notes.append(f"{plural(left, 'episode')} left for `castsearch sync`.")
    finish(run.report)
