"""JSON whose speech lies some levels down, as in sections that hold turns that hold sentences."""

from typing import Any

from castsearch_ingest.transcripts.records import Record, layout_of
from castsearch_ingest.transcripts.speakers import speaker_name

_DEEPEST = 12


def nested_records(document: Record) -> list[dict[str, Any]]:
    """The innermost records with a text, each with the speaker and start of what holds it if it has none.

    None are returned unless most have a time or a speaker, since much JSON that is no transcript has a "text".
    """
    records = _below(document, _DEEPEST)
    telling = sum(record["start"] is not None or record["speaker"] is not None for record in records)
    return records if telling * 2 > len(records) else []


def _records(node: Any, depth: int) -> list[dict[str, Any]]:
    if isinstance(node, list) and depth:
        return [record for item in node for record in _records(item, depth - 1)]
    if not isinstance(node, dict) or not depth:
        return []
    layout = layout_of(node)
    speaker = speaker_name(node.get(layout.speaker)) if layout.speaker.lower() != "name" else None
    own = {"start": node.get(layout.start), "end": node.get(layout.end), "duration": node.get(layout.duration)}
    inner = _below(node, depth)
    if isinstance(text := node.get(layout.text), str) and not any(" " in record["text"].strip() for record in inner):
        return [{"text": text, "speaker": speaker, "words": node.get("words"), **own}]
    if inner and inner[0]["start"] is None:
        inner[0]["start"] = own["start"]
    return [record | {"speaker": record["speaker"] or speaker} for record in inner]


def _below(node: Record, depth: int) -> list[dict[str, Any]]:
    """From the one field that holds the most speech. Others hold it again, as words, or hold a summary."""
    found = (_records(value, depth - 1) for value in node.values())
    return max(found, key=lambda records: sum(len(record["text"]) for record in records), default=[])
