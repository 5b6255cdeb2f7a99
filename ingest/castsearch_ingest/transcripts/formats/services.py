"""The JSON of speech services: one small reader for each."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from castsearch_ingest.cues import Cue, Transcript
from castsearch_ingest.errors import BadInput
from castsearch_ingest.spacing import tidy
from castsearch_ingest.transcripts.clock import milliseconds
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


def google_results(node: Any, depth: int = 6) -> list[Record]:
    """The list of results, wherever an operation, a batch or Video Intelligence has wrapped it."""
    if isinstance(node, list) and any(isinstance(item, dict) and "alternatives" in item for item in node):
        return node
    inner = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    found = [results for value in inner if depth and (results := google_results(value, depth - 1))]
    if any(results != found[0] for results in found):
        raise BadInput("it holds Google's transcripts of several recordings; save each in a file of its own")
    return found[0] if found else []


def read_google(document: Record) -> Transcript:
    """Its REST API writes `startTime`, and its client libraries `start_time`."""
    if not (listed := google_results(document)) and document.get("error"):
        raise BadInput(f"it holds Google's error, not a transcript: {tidy(str(document['error']))[:200]}")
    results = [_without_case(result) for result in listed if result.get("alternatives")]
    heard = [_google_words(result["alternatives"][0]) for result in results]
    if heard and heard[-1] and heard[-1][0].speaker and (heard[-1][0].start or 0) <= (heard[0][0].start or 0):
        results, heard = results[-1:], heard[-1:]  # With speakers, the last result says everything again.
    channels: dict[object, list[Cue]] = defaultdict(list)
    for result, words in zip(results, heard, strict=True):
        channels[result.get("channeltag")] += words
    return described(_from_channels(list(channels.values())), results[0] if results else {})


def _google_words(alternative: Record) -> list[Cue]:
    words = [
        Cue(
            word["word"],
            _google_time(word.get("starttime", word.get("startoffset"))),
            _google_time(word.get("endtime", word.get("endoffset"))),
            speaker_name(word.get("speakertag") or word.get("speakerlabel")),
        )
        for word in map(_without_case, alternative.get("words", []))
    ]
    return words or [Cue(alternative.get("transcript", ""))]


def _without_case(record: Record) -> Record:
    return {key.replace("_", "").lower(): value for key, value in record.items()}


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
