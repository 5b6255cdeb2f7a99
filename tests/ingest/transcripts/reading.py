import json

from castsearch_ingest.segments import cut_into_segments
from castsearch_ingest.time_map import time_at
from castsearch_ingest.transcripts import read_transcript


def srt(*texts):
    return "".join(f"{n}\n00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{text}\n\n" for n, text in enumerate(texts, 1))


def segments_of(content, hint=""):
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    return cut_into_segments(read_transcript(text if isinstance(text, bytes) else text.encode(), hint).cues)


def turns(content, hint=""):
    return [(segment.speaker, segment.start, segment.text) for segment in segments_of(content, hint)]


def time_of(word, content):
    segment = next(segment for segment in segments_of(content) if word in segment.text)
    return time_at(segment.text, segment.time_map, segment.text.index(word))


def details_of(content, hint=""):
    return read_transcript(content if isinstance(content, bytes) else content.encode(), hint).details


def chapters_of(details):
    return [(chapter.start, chapter.title) for chapter in details.chapters]
