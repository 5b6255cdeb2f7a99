"""One long episode as each tool would write it, and how long it takes to read and cut into segments."""

import json
import time
from html import escape

from benchmarks.support.archives import podcast_json
from castsearch_ingest.segments import cut_into_segments
from castsearch_ingest.transcripts import read_transcript


def clock(seconds, mark="."):
    return f"{int(seconds // 3600):02}:{int(seconds // 60 % 60):02}:{seconds % 60:06.3f}".replace(".", mark)


def pieces(cues, size):
    """The same cues, cut to at most `size` words each."""
    for start, end, speaker, text in cues:
        words = text.split()
        pace = (end - start) / len(words)
        for at in range(0, len(words), size):
            said = words[at : at + size]
            yield round(start + at * pace, 3), round(start + (at + len(said)) * pace, 3), speaker, " ".join(said)


def written(cues):
    lines, words = list(pieces(cues, 8)), list(pieces(cues, 1))
    number = {speaker: at for at, speaker in enumerate(dict.fromkeys(cue[2] for cue in cues))}
    earlier = ["", *(line[3] for line in lines)]

    def each(template, cues, joint="\n"):
        return joint.join(template(*cue) for cue in cues)

    def timed_words(start, end, speaker, text):
        return [{"word": f" {t}", "start": a, "end": b} for a, b, _, t in pieces([(start, end, speaker, text)], 1)]

    yield "WebVTT", "vtt", "WEBVTT\n\n" + each(lambda a, b, s, t: f"{clock(a)} --> {clock(b)}\n<v {s}>{t}\n", lines)
    rolling = [(a, b, last, t) for (a, b, _, t), last in zip(lines, earlier, strict=False)]
    rolled = each(lambda a, b, last, t: f"{clock(a)} --> {clock(b)}\n{last or ' '}\n{t}\n", rolling)
    yield "WebVTT, rolling", "vtt", f"WEBVTT\nKind: captions\n\n{rolled}"
    numbered = [(n, *line) for n, line in enumerate(lines, 1)]
    yield "SRT", "srt", each(lambda n, a, b, s, t: f"{n}\n{clock(a, ',')} --> {clock(b, ',')}\n{s}: {t}\n", numbered)
    yield "Podcasting 2.0 JSON", "json", podcast_json(words)
    cited = each(lambda a, _, s, t: f"<cite>{s}:</cite><time>{clock(a)[:8]}</time><p>{escape(t)}</p>", cues)
    yield "Podcasting 2.0 HTML", "html", cited
    whisper = [{"start": line[0], "end": line[1], "text": line[3], "words": timed_words(*line)} for line in lines]
    yield "Whisper JSON", "json", json.dumps({"segments": whisper, "language": "en"})
    rows = each(lambda a, b, _, t: f"{a * 1000:.0f}\t{b * 1000:.0f}\t{t}", lines)
    yield "Whisper TSV", "tsv", f"start\tend\ttext\n{rows}"
    spans = [{"offsets": {"from": round(a * 1000), "to": round(b * 1000)}, "text": t} for a, b, _, t in lines]
    yield "whisper.cpp JSON", "json", json.dumps({"transcription": spans})
    heard = [{"word": t, "punctuated_word": t, "start": a, "end": b, "speaker": number[s]} for a, b, s, t in words]
    yield "Deepgram", "json", json.dumps({"results": {"channels": [{"alternatives": [{"words": heard}]}]}})
    heard = [{"text": t, "start": round(a * 1000), "end": round(b * 1000), "speaker": s} for a, b, s, t in words]
    yield "AssemblyAI", "json", json.dumps({"audio_url": "", "status": "completed", "text": "", "words": heard})
    heard = [
        {"type": "pronunciation", "start_time": str(a), "end_time": str(b), "alternatives": [{"content": t}]}
        for a, b, _, t in words
    ]
    yield "AWS Transcribe", "json", json.dumps({"results": {"transcripts": [], "items": heard}})
    turns = [
        {
            "speaker": number[cue[2]],
            "elements": [{"type": "text", "value": t, "ts": a, "end_ts": b} for a, b, _, t in pieces([cue], 1)],
        }
        for cue in cues
    ]
    yield "Rev", "json", json.dumps({"monologues": turns})
    body = each(lambda a, b, _, t: f'<p begin="{clock(a)}" end="{clock(b)}">{escape(t)}</p>', lines)
    yield "TTML", "ttml", f'<tt xmlns="http://www.w3.org/ns/ttml"><body><div>{body}</div></body></tt>'
    yield "CTM", "ctm", each(lambda a, b, _, t: f"talk 1 {a} {b - a:.3f} {t}", words)
    yield "STM", "stm", each(lambda a, b, s, t: f"talk 1 speaker{number[s]} {a} {b} {t}", lines)
    yield "Text", "txt", each(lambda a, _, s, t: f"[{clock(a)[:8]}] {s}: {t}\n", cues)
    yield "Markdown", "md", each(lambda _, __, s, t: f"**{s}:** {t}\n", cues)


def time_formats(cues):
    said = sum(len(cue[3].split()) for cue in cues)
    for name, extension, text in written(cues):
        began = time.perf_counter()
        parts = cut_into_segments(read_transcript(text.encode(), f"long.{extension}").cues)
        seconds = time.perf_counter() - began
        if abs((found := sum(len(part.text.split()) for part in parts)) - said) > said / 50:
            raise SystemExit(f"{name}: {found:,} words were read, of {said:,}")
        yield name, seconds
