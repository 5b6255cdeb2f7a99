"""The owner's forms on a show, an episode or a topic."""

from fastapi import APIRouter, Response

from castsearch.text.clock import read_time
from castsearch.text.numbers import counted
from castsearch.web.answers import Id
from castsearch.web.api.episodes import EpisodeChanges
from castsearch.web.api.shows import ShowChanges
from castsearch.web.api.topics import TopicEdit
from castsearch.web.rendering.forms import Posted, Submission

router = APIRouter()


@router.post("/shows/{show_id}/edit")
def change_show(posted: Posted, show_id: Id) -> Response:
    posted.archive.edit_show(show_id, **posted.changes(ShowChanges))
    return posted.done("The show is saved.")


@router.post("/shows/{show_id}/unfollow")
def unfollow_show(posted: Posted, show_id: Id) -> Response:
    return posted.done(f"“{posted.archive.unfollow(show_id)}” is no longer followed. Its episodes stay.")


@router.post("/shows/{show_id}/follow")
def follow_show(posted: Posted, show_id: Id) -> Response:
    return posted.done(f"“{posted.archive.follow_again(show_id)}” is followed again.")


@router.post("/shows/{show_id}/backlog")
def take_backlog(posted: Posted, show_id: Id) -> Response:
    return posted.done(f"All of “{posted.archive.follow_again(show_id, whole_backlog=True)}” will be transcribed.")


@router.post("/shows/{show_id}/transcribe")
def transcribe_show(posted: Posted, show_id: Id) -> Response:
    return _queued(posted, posted.archive.queue_show(show_id, posted.text("language") or None))


@router.post("/shows/{show_id}/remove")
def delete_show(posted: Posted, show_id: Id) -> Response:
    return posted.done(f"“{posted.archive.remove_show(show_id)}” is removed.", to="/library")


@router.post("/episodes/{episode_id}/edit")
def change_episode(posted: Posted, episode_id: Id) -> Response:
    posted.archive.edit_episode(episode_id, **posted.changes(EpisodeChanges))
    return posted.done("The episode is saved.")


@router.post("/episodes/{episode_id}/speakers")
def rename_speaker(posted: Posted, episode_id: Id) -> Response:
    old, new, everywhere = posted.text("old"), posted.text("new"), posted.ticked("whole_show")
    count = posted.archive.rename_speaker(episode_id, old, new, whole_show=everywhere)
    return posted.done(f"{old} is now {new}, in {counted(count, 'segment')}.")


@router.post("/speaker-edits/{edit_id}/undo")
def undo_speaker_edit(posted: Posted, edit_id: Id) -> Response:
    return posted.done(f"Undone: {posted.archive.undo_speaker_edit(edit_id).description}.")


@router.post("/library/lapsed/{edit_id}/dismiss")
def dismiss_edit(posted: Posted, edit_id: Id) -> Response:
    posted.archive.dismiss(posted.text("kind"), edit_id)
    return posted.done("The edit is dismissed.")


@router.post("/episodes/{episode_id}/ads")
def mark_ad(posted: Posted, episode_id: Id) -> Response:
    start, end = (read_time(posted.text(name) or "0") for name in ("start", "end"))
    is_ad, in_words = not posted.ticked("speech"), posted.text("unit") == "words"
    posted.archive.mark_ad(episode_id, start, end, is_ad=is_ad, unit="words" if in_words else "seconds")
    return posted.done("That stretch is set aside as an ad." if is_ad else "That stretch is ordinary speech again.")


@router.post("/episodes/{episode_id}/transcribe")
def transcribe_episode(posted: Posted, episode_id: Id) -> Response:
    return _queued(posted, posted.archive.queue_episode(episode_id, posted.text("language") or None))


@router.post("/episodes/{episode_id}/publisher-transcript")
def take_publisher_transcript(posted: Posted, episode_id: Id) -> Response:
    posted.archive.use_publisher_transcript(episode_id)
    return posted.done("The episode now has its publisher’s transcript.")


@router.post("/episodes/{episode_id}/remove")
def delete_episode(posted: Posted, episode_id: Id) -> Response:
    return posted.done(f"“{posted.archive.remove_episode(episode_id)}” is removed.")


@router.post("/segments/{segment_id}/correct")
def correct_segment(posted: Posted, segment_id: Id) -> Response:
    if posted.text("speaker") != posted.text("was_speaker"):
        posted.archive.set_speaker(segment_id, posted.text("speaker"))
    posted.archive.correct_segment(segment_id, posted.text("text"))
    return posted.done("The correction is saved, and can be searched.")


@router.post("/topics/{topic_id}/edit")
def change_topic(posted: Posted, topic_id: Id) -> Response:
    posted.archive.edit_topic(topic_id, **posted.changes(TopicEdit))
    return posted.done("The topic is saved.")


def _queued(posted: Submission, episode_ids: list[int]) -> Response:
    return posted.done(
        f"{counted(len(episode_ids), 'episode')} will be transcribed. The present text stays until then."
    )
