"""The owner's edits to shows, episodes and topics. No sync or retraining undoes them."""

from collections.abc import Mapping, Sequence
from typing import Any

from castsearch.archive import Archive
from castsearch.sources.details import OWN_FILES
from castsearch.stages.audio import SAVING, TRANSCRIBING, recording_path
from castsearch.store import episodes, problems, shows
from castsearch.store.database import Connection
from castsearch.store.derived import recordings, spans, topics
from castsearch.store.episodes import Episode
from castsearch.store.listings import existing_episode, existing_show
from castsearch.store.sources import holds
from castsearch.text.dates import read_period
from castsearch.text.languages import checked_language
from castsearch_ingest.details.videos import video_page
from castsearch_ingest.errors import BadInput, CastsearchError, NotFound
from castsearch_ingest.feeds.links import web_link
from castsearch_ingest.files import delete

LONGEST_LABEL = 120
_LINKS = {"link": "page", "artwork_url": "artwork", "audio_url": "audio", "video_url": "video"}


def edit_show(archive: Archive, show_id: int, changes: Mapping[str, Any]) -> None:
    """Change a show's title, description, links, language, private or keep_audio."""
    with archive.database.write() as connection:
        existing_show(connection, show_id)
        shows.update(connection, show_id, by_owner=True, **_checked(changes))


def edit_episode(archive: Archive, episode_id: int, changes: Mapping[str, Any]) -> None:
    """Change an episode's title, published, description, links, language or private. An empty one is unknown."""
    with archive.database.write() as connection:
        episode = existing_episode(connection, episode_id)
        if changes.get("private") is False and existing_show(connection, episode.show_id).private:
            raise BadInput("The episode's show is private, so make the show public first")
        episodes.update(connection, episode_id, by_owner=True, **_checked(changes))
        if episode.audio_url and changes.get("audio_url") not in (None, "", episode.audio_url):
            problems.clear(connection, SAVING, str(episode_id))
            if not episode.audio_path and episode.transcript_origin != "speech":  # Our own times fit only our copy.
                recordings.forget(connection, episode_id)
                delete(recording_path(archive.settings, episode_id))
        if changes.get("private") is False:
            holds.end(connection, episode_id, holds.PUBLISHED)


def _checked(changes: Mapping[str, Any]) -> dict[str, Any]:
    checked = dict(changes)
    if "title" in changes:
        checked["title"] = " ".join(changes["title"].split())
        if not checked["title"]:
            raise BadInput("A title cannot be empty")
    if "published" in changes:
        checked["published"] = read_period(changes["published"])[0] if changes["published"] else None
    if "language" in changes:
        checked["language"] = checked_language(changes["language"])
    if "description" in changes:
        checked["description"] = "\n".join((changes["description"] or "").strip().splitlines()) or None
    for name in _LINKS.keys() & changes.keys():
        checked[name] = _checked_link(name, (changes[name] or "").strip())
    if "audio_url" in changes:
        checked["audio_is_secret"] = OWN_FILES.audio_is_secret(checked["audio_url"])
    return checked


def _checked_link(name: str, typed: str) -> str | None:
    if not typed:
        return None
    link = video_page(typed) if name == "video_url" else web_link(typed, "")
    if name == "video_url" and not link:
        raise BadInput("The video's link must be to one video on YouTube or Vimeo. Give a file as the audio link.")
    if not (link and link.isprintable()):
        raise BadInput(f"The {_LINKS[name]}'s link must start with http:// or https://")
    if name == "audio_url" and video_page(link):
        raise BadInput("That is a video's page, and no file to play. Give it as the video link.")
    if name != "audio_url" and OWN_FILES.link(link) is None:
        raise BadInput(f"The {_LINKS[name]}'s link holds a password or token, which every visitor would see")
    return link


def edit_topic(archive: Archive, topic_id: int, *, label: str | None = None, hidden: bool | None = None) -> None:
    """Label or hide a topic. None leaves a field as it is. An empty label brings back the automatic one."""
    fields: dict[str, str | bool | None] = {} if hidden is None else {"owner_hidden": hidden}
    if label is not None:
        label = " ".join(label.split())
        if len(label) > LONGEST_LABEL:
            raise BadInput(f"A label can have {LONGEST_LABEL} characters at most, and this one has {len(label)}")
        fields["owner_label"] = label or None
    with archive.database.write() as connection:
        if topics.get(connection, topic_id, owner=True) is None:
            raise NotFound(f"There is no topic {topic_id}")
        if fields:
            topics.own_edits(connection, topic_id)
            topics.edit(connection, topic_id, **fields)


def queue_episode(archive: Archive, episode_id: int, language: str | None, model: str | None) -> list[int]:
    """Queue an episode for transcription, even when its text is the publisher's."""
    code = _language_to_hear(archive, language)
    with archive.database.write() as connection:
        if not _has_audio(existing_episode(connection, episode_id)):
            raise BadInput(f"Episode {episode_id} has no audio to transcribe.")
        if code:
            episodes.update(connection, episode_id, by_owner=True, language=code)
        return _queue(connection, [episode_id], model)


def queue_show(archive: Archive, show_id: int, language: str | None, model: str | None) -> list[int]:
    """Queue for transcription those episodes of a show that we have transcribed, or were going to."""
    code = _language_to_hear(archive, language)
    with archive.database.write() as connection:
        existing_show(connection, show_id)
        rows = [episodes.get(connection, episode_id) for episode_id in episodes.ids_of_show(connection, show_id)]
        ours = [row.id for row in rows if row and _has_audio(row) and _is_ours(row)]
        if not ours:
            raise BadInput(f"No episode of show {show_id} was transcribed here. Ask for its episodes one by one.")
        if code:
            shows.update(connection, show_id, by_owner=True, language=code)
        return _queue(connection, ours, model)


def _language_to_hear(archive: Archive, language: str | None) -> str | None:
    if archive.settings.speech_model is None:
        raise CastsearchError("Transcription is turned off, since CASTSEARCH_SPEECH_MODEL is none.")
    return checked_language(language)


def _has_audio(episode: Episode) -> bool:
    return bool(episode.has_recording or episode.audio_path or episode.audio_url)


def _is_ours(episode: Episode) -> bool:
    return episode.transcript_origin == "speech" or episode.wants_transcription or episode.transcribe_again


def _queue(connection: Connection, episode_ids: Sequence[int], model: str | None) -> list[int]:
    for episode_id in episode_ids:
        episodes.update(connection, episode_id, transcribe_again=True, speech_model=model)
        spans.forget(connection, episode_id)
        for stage in (SAVING, TRANSCRIBING):
            problems.clear(connection, stage, str(episode_id))
    return list(episode_ids)
