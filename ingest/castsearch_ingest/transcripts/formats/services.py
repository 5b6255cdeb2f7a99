"""The JSON of speech services: one small reader for each."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from castsearch_ingest.cues import Cue, Transcript
from castsearch_ingest.errors import BadInput
from castsearch_ingest.spacing import tidy
from castsearch_ingest.transcripts.clock import milliseconds
from castsearch_ingest.transcripts.formats.captions import with_speakers
from castsearch_ingest.transcripts.front_matter import described
from castsearch_ingest.transcripts.records import Record, read_records
from castsearch_ingest.transcripts.speakers import speaker_name
from castsearch_ingest.transcripts.words import attach_punctuation, glue_tokens, interleave


def read_whisper_cpp(document: Record) -> Transcript:
    records = [
        _offsets(segment) | {"words": [_offsets(t) for t in segment.get("tokens", []) if t["text"][:2] != "[_"]}
        for segment in document["transcription"]
    ]
    return described(read_records(records, in_milliseconds=True), document.get("result", {}))


def _offsets(item: Record) -> dict[str, Any]:
    return {**item.get("offsets", {}), "text": item["text"], "speaker": item.get("speaker")}


def read_youtube(document: Record) -> Transcript:
    """In json3 an event is a caption. Its parts are timed words if a machine wrote it, and rows if a person did."""
    cues: list[Cue] = []
    for event in document["events"]:
        parts, start = event.get("segs", []), event.get("tStartMs", 0)
        times = [*(part.get("tOffsetMs", 0) for part in parts), event.get("dDurationMs")]
        spans = pairwise(None if time is None else milliseconds((start + time) / 1000) for time in times)
        words = glue_tokens(Cue(part["utf8"], *span) for part, span in zip(parts, spans, strict=True))
        cues += (replace(word, text=tidy(row)) for word in words for row in word.text.split("\n"))
    return Transcript(with_speakers(cues))


def read_deepgram(document: Record) -> Transcript:
    channels = document["results"]["channels"]
    best = [channel["alternatives"][0] for channel in channels]
    words = [
        read_records(heard.get("words") or [], in_milliseconds=False) or [Cue(heard["transcript"])] for heard in best
    ]
    return described(_from_channels(words), {"language": channels[0].get("detected_language")})


def read_assemblyai(document: Record) -> Transcript:
    if document.get("error"):
        raise BadInput(f"it holds AssemblyAI's error, not a transcript: {str(document['error'])[:200]}")
    records = (
        document.get("utterances") or document.get("words") or document.get("sentences") or document.get("paragraphs")
    )
    cues = read_records(records or [{"text": document.get("text")}], in_milliseconds=True)
    lettered = [replace(c, speaker=f"Speaker {c.speaker}") if c.speaker and len(c.speaker) == 1 else c for c in cues]
    return described(lettered, document)


def read_aws(document: Record) -> Transcript:
    results = document["results"]
    if channels := results.get("channel_labels", {}).get("channels"):
        cues = interleave([_aws_words(channel["items"], channel["channel_label"]) for channel in channels])
    else:
        cues = _aws_words(results.get("items", []), None) or [
            Cue(part["transcript"]) for part in results["transcripts"]
        ]
    turns = (results.get("speaker_labels") or {}).get("segments", [])
    return described(_assign(cues, [(turn["start_time"], turn["speaker_label"]) for turn in turns]), results)


def _aws_words(items: Sequence[Record], channel: str | None) -> list[Cue]:
    return attach_punctuation(
        Cue(
            item["alternatives"][0]["content"],
            milliseconds(item.get("start_time")),
            milliseconds(item.get("end_time")),
            speaker_name(item.get("speaker_label") or channel),
        )
        for item in items
    )


def read_rev(document: Record) -> Transcript:
    cues = []
    for monologue in document["monologues"]:
        speaker = speaker_name(
            monologue.get("speaker_info") or monologue.get("speaker_name") or monologue.get("speaker")
        )
        tokens = [
            Cue(
                element.get("value", ""),
                milliseconds(element.get("ts", element.get("timestamp"))),
                milliseconds(element.get("end_ts", element.get("end_timestamp"))),
                speaker,
            )
            for element in monologue["elements"]
        ]
        cues += glue_tokens(tokens) if any(token.text.isspace() for token in tokens) else attach_punctuation(tokens)
    return Transcript(cues)


def read_google(document: Record) -> Transcript:
    results = [result for result in document["results"] if result.get("alternatives")]
    if any("speakerTag" in word for result in results[-1:] for word in result["alternatives"][0].get("words", [])):
        results = results[-1:]  # With speakers, the last result says everything again.
    channels: dict[object, list[Cue]] = defaultdict(list)
    for result in results:
        heard = result["alternatives"][0]
        words = [
            Cue(
                word["word"],
                _google_time(word.get("startTime", word.get("startOffset"))),
                _google_time(word.get("endTime", word.get("endOffset"))),
                speaker_name(word.get("speakerTag") or word.get("speakerLabel")),
            )
            for word in heard.get("words", [])
        ]
        channels[result.get("channelTag")] += words or [Cue(heard.get("transcript", ""))]
    return described(_from_channels(list(channels.values())), results[0] if results else {})


def _google_time(value: Any) -> int | None:
    if isinstance(value, dict):
        value = float(value.get("seconds", 0)) + value.get("nanos", 0) / 1e9
    return milliseconds(value)


def read_speechmatics(document: Record) -> Transcript:
    if "results" in document:
        records = [
            {**result, **result["alternatives"][0]} for result in document["results"] if "alternatives" in result
        ]
        return described(read_records(records, in_milliseconds=False), records[0] if records else {})
    records = [{"word": word["name"], "time": word["time"], "duration": word["duration"]} for word in document["words"]]
    turns = [(turn["time"], turn["name"]) for turn in document.get("speakers") or []]
    return described(_assign(read_records(records, in_milliseconds=False), turns), document["job"])


def _from_channels(channels: Sequence[Sequence[Cue]]) -> list[Cue]:
    """Where there are several channels, each is a speaker of its own."""
    if len(channels) > 1:
        channels = [
            [replace(cue, speaker=", ".join(filter(None, (f"Channel {number}", cue.speaker)))) for cue in cues]
            for number, cues in enumerate(channels)
        ]
    return interleave(channels)


def _assign(words: list[Cue], turns: Sequence[tuple[object, object]]) -> list[Cue]:
    """Gives each word the speaker of the turn that it starts in, from pairs of start and speaker."""
    named = sorted((milliseconds(start) or 0, name) for start, label in turns if (name := speaker_name(label)))
    starts = [start for start, _ in named]
    return [
        replace(word, speaker=named[max(bisect_right(starts, word.start) - 1, 0)][1])
        if named and word.start is not None
        else word
        for word in words
    ]
