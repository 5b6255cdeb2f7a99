"""Tells the JSON formats apart by their keys."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from castsearch_ingest.cues import Transcript
from castsearch_ingest.errors import BadInput
from castsearch_ingest.transcripts.formats import services, youtube
from castsearch_ingest.transcripts.formats.nested import nested_records
from castsearch_ingest.transcripts.front_matter import described
from castsearch_ingest.transcripts.kinds import NotATranscript, UnknownFormat
from castsearch_ingest.transcripts.records import Record, layout_of, read_records
from castsearch_ingest.transcripts.speakers import speaker_name
from castsearch_ingest.transcripts.text.plain_text import read_text

_LISTS = ("segments", "utterances", "chunks", "cues", "sentences", "transcript", "transcripts", "words", "results")
_ABOUT = ("chapters", "comments")  # They have times and texts, but are no speech.
_GOOGLE = ("results", "response", "result", "annotationresults", "annotation_results")


def read_json(text: str) -> Transcript:
    try:
        document = json.loads(text, strict=False, parse_constant=lambda _: None)  # WhisperX writes NaN.
    except json.JSONDecodeError as error:
        raise BadInput(f"the JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise BadInput("the JSON is past the limits of about 900 levels of depth and 4,300 digits") from error
    document = (
        {"segments": document} if isinstance(document, list) else {key.lower(): document[key] for key in document}
    )
    name, reader = _format_of(document)
    try:
        return reader(document)
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        cause = (
            f"the field {error} is missing" if isinstance(error, KeyError) else "a field holds the wrong kind of value"
        )
        raise BadInput(f"it looks like {name} JSON, but {cause}") from error


def _format_of(document: Record) -> tuple[str, Callable[[Record], Transcript]]:
    results = document.get("results")
    if "monologues" in document:
        return "Rev", services.read_rev
    if isinstance(document.get("transcription"), list):
        return "whisper.cpp", services.read_whisper_cpp
    if isinstance(results, dict) and "channels" in results:
        return "Deepgram", services.read_deepgram
    if isinstance(results, dict) and ("transcripts" in results or "items" in results):
        return "AWS Transcribe", services.read_aws
    if "wiremagic" in document:
        return "YouTube", youtube.read_json3
    if "job" in document and "format" in document:
        return "Speechmatics", services.read_speechmatics
    if ("done" in document and "name" in document) or services.google_results([document.get(key) for key in _GOOGLE]):
        return "Google Speech-to-Text", services.read_google
    if document.keys() & {"audio_url", "acoustic_model", "audio_duration"} and "segments" not in document:
        return "AssemblyAI", services.read_assemblyai
    return "Podcasting 2.0 or Whisper", _read_segments


def _read_segments(document: Record) -> Transcript:
    records = next((document[key] for key in _LISTS if _holds_speech(document.get(key))), None)
    if records is None:
        return _read_without_segments(document)
    words = document.get("words")
    if records is not words and _holds_speech(words) and not any("words" in record for record in records):
        records = _with_their_words(records, document["words"])
    cues = read_records(records)
    if isinstance(names := document.get("speakers"), dict):
        cues = [replace(cue, speaker=speaker_name(names.get(cue.speaker)) or cue.speaker) for cue in cues]
    return described(cues, document)


def _holds_speech(value: Any) -> bool:
    records = (item for item in value[:20] if isinstance(item, dict)) if isinstance(value, list) else ()
    return any(not isinstance(record.get(layout_of(record).text, []), list | dict) for record in records)


def _with_their_words(segments: list[Record], words: list[Record]) -> list[Record]:
    """OpenAI's API lists the timed words beside the segments, not inside them."""
    if not all(isinstance(item.get("start"), int | float) for item in (*segments, *words)):
        return segments
    waiting = words[::-1]
    nested: list[Record] = []
    for segment, following in zip(segments, [*segments[1:], None], strict=True):
        own = []
        while waiting and (following is None or waiting[-1]["start"] < following["start"]):
            own.append(waiting.pop())
        nested.append({**segment, "words": own})
    return nested


def _read_without_segments(document: Record) -> Transcript:
    if records := nested_records({key: value for key, value in document.items() if key not in _ABOUT}):
        inner = document.get("transcript")
        return described(read_records(records), {**(inner if isinstance(inner, dict) else {}), **document})
    if isinstance(text := document.get("text", document.get("transcript")), str):
        return described(read_text(text), document)
    if "chapters" in document:
        raise NotATranscript("it is a list of chapters, not a transcript")
    if document.get("segments") == []:
        return Transcript([])
    raise UnknownFormat("it is JSON, but in no transcript format that Castsearch knows")
