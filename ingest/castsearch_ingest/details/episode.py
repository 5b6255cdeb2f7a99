"""The one order of precedence among everything that describes an episode."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePath

from castsearch_ingest.cues import Transcript
from castsearch_ingest.details.file_names import (
    date_ending,
    is_generic,
    opens_with_date,
    read_name,
    split_subtitle_suffix,
)
from castsearch_ingest.details.record import Details, merge
from castsearch_ingest.details.recordings import Recording
from castsearch_ingest.details.side_files import Role, SideFile


def describe(
    stem: str,
    transcripts: Mapping[str, Transcript],
    side_files: Iterable[SideFile] = (),
    recording: Recording | None = None,
    *,
    folder: str = "",
) -> Details:
    """Each detail from the best source that has it.

    `stem` is what the names of the episode's files share. `transcripts` are by file name, the one to be indexed first.
    `folder` is the name of the episode's own folder, if it has one.
    """
    sides = list(side_files)
    by_role = {role: [side.details for side in sides if side.role is role] for role in Role}
    bare, language = split_subtitle_suffix(stem)
    if recording and not is_generic(bare):
        bare, language = stem, None
    names = [folder, bare] if folder and is_generic(bare) else [bare, folder]
    suffixes = [split_subtitle_suffix(PurePath(name).stem)[1] for name in transcripts if PurePath(name).stem != stem]
    recording = recording or Recording()
    stated = merge(
        *(Details(published=read_name(name).published) for name in names[:1] if opens_with_date(name)),
        *by_role[Role.CHAPTERS],
        *(transcript.front_matter for transcript in transcripts.values()),
        *by_role[Role.NOTES],
        *(transcript.details for transcript in transcripts.values()),
        *(Details(language=tag) for tag in (*suffixes, language)),  # Captions need not be in the video's language.
        *by_role[Role.METADATA],
        *by_role[Role.DESCRIPTION],
        recording.tags,
    )
    details = merge(
        stated, *map(read_name, names), Details(published=date_ending(stated.title or "")), recording.created
    )
    if stated.link and not stated.video_url:
        details = replace(details, video_url=None)  # Then the id in the name is another site's.
    return details
