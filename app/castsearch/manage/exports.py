"""An episode's transcript as a file."""

from dataclasses import dataclass

from castsearch.sources.folders.names import safe_name
from castsearch.store import listings, segments
from castsearch.store.database import Connection
from castsearch_ingest.errors import NotFound
from castsearch_ingest.segments import Segment
from castsearch_ingest.transcripts.export import FORMATS, Export


@dataclass(frozen=True)
class ExportedFile:
    name: str
    media_type: str
    text: str


def export_episode(connection: Connection, episode_id: int, format_name: str, owner: bool) -> ExportedFile:
    """Write the transcript in a format, with the owner's corrections and speaker names."""
    episode = listings.episode(connection, episode_id, owner)
    if episode is None:
        raise NotFound(f"There is no episode {episode_id}.")
    parts = [
        Segment(row.text, row.speaker, row.start, row.end, row.time_map, row.continues)
        for row in segments.of_episode(connection, episode_id)
    ]
    if not parts:
        raise NotFound(f"Episode {episode_id} has no transcript yet.")
    chosen = FORMATS[format_name]
    text = chosen.write(Export(parts, episode.title, episode.published, episode.spoken_language))
    return ExportedFile(f"{safe_name(episode.title)}.{chosen.extension}", chosen.media_type, text)
