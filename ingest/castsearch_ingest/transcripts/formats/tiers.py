"""ELAN and Praat's TextGrid. Each keeps annotations in tiers, of which only some hold what was said."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from castsearch_ingest.cues import NOBODY, Cue, Transcript
from castsearch_ingest.errors import BadInput
from castsearch_ingest.transcripts.clock import milliseconds
from castsearch_ingest.transcripts.speakers import speaker_name
from castsearch_ingest.transcripts.words import interleave

TEXTGRID = re.compile(r'\s*File type\s*=\s*"ooTextFile[^"]*"\s+(?:Object class\s*=\s*)?"TextGrid"')

# The words in a tier's name that say what it holds. Any others name its speaker.
_SPEECH = re.compile(
    r"words?|utterances?|utt|phrases?|sentences?|ort(?:ho(?:graphy)?)?|transcript(?:ion)?|te?xt|tx|speech|default"
    r"|segments?|tier|silences",
    re.IGNORECASE,
)
_ANALYSIS = re.compile(
    r"phon(?:e|eme|etic)?s?|ipa|kan|mas|syllables?|tones?|gloss(?:es)?|gls|morph(?:eme)?s?|pos|translations?|ft|mb|ge"
    r"|notes?|comments?|gestures?|gaze|noises?|events?|ref|segnum",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W_]+")
_NOT_A_WORD = re.compile(r"sil|sp|spn|silent|sounding|<[^<>]*>|\W*")


@dataclass(frozen=True, slots=True)
class _Tier:
    name: str
    participant: str
    cues: list[Cue]


def read_textgrid(text: str) -> Transcript:
    from praatio.utilities.errors import PraatioException
    from praatio.utilities.textgrid_io import parseTextgridStr

    first, _, rest = text.lstrip().partition("\n")
    second, _, body = rest.lstrip().partition("\n")
    try:  # The library finds the header's fields by their line numbers.
        tiers = parseTextgridStr(f"{first}\n{second}\n\n{body.strip()}\n")["tiers"]
        return _spoken(
            _Tier(tier["name"], "", [Cue(said, _ms(start), _ms(end)) for start, end, said in tier["entries"]])
            for tier in tiers
            if tier["class"] == "IntervalTier"
        )
    except (PraatioException, LookupError, ValueError) as error:
        raise BadInput("it is a TextGrid, but is damaged or cut short") from error


def _ms(seconds: str) -> int | None:
    return milliseconds(float(seconds))


def read_elan(root: Any) -> Transcript:
    slots = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE", "") for slot in root.iterfind("TIME_ORDER/TIME_SLOT")}
    times = {name: milliseconds(float(value) / 1000) for name, value in slots.items() if value.isdecimal()}
    spans = {
        note.get("ANNOTATION_ID"): (times.get(note.get("TIME_SLOT_REF1")), times.get(note.get("TIME_SLOT_REF2")))
        for note in root.iter("ALIGNABLE_ANNOTATION")
    }
    by_name = {tier.get("TIER_ID", ""): tier for tier in root.iterfind("TIER")}
    tiers = []
    for name, tier in by_name.items():
        parent = tier.get("PARENT_REF")
        # A dependent tier analyses its parent's text, unless the parent only numbers the utterances.
        if parent is None or (parent in by_name and _is_analysis(parent) and not by_name[parent].get("PARENT_REF")):
            cues = [
                Cue(note.findtext("ANNOTATION_VALUE", ""), *span)
                for note in tier.iterfind("ANNOTATION/*")
                if (span := spans.get(note.get("ANNOTATION_REF") or note.get("ANNOTATION_ID")))
            ]
            tiers.append(_Tier(name, tier.get("PARTICIPANT", "").strip(), cues))
    return _spoken(tiers)


def _is_analysis(name: str) -> bool:
    return name == "MAU" or any(map(_ANALYSIS.fullmatch, _WORD.findall(name)))


def _spoken(tiers: Iterable[_Tier]) -> Transcript:
    """One tier for each speaker: the fullest, since a tier of words repeats that of the utterances."""
    by_speaker: dict[str, list[Cue]] = {}
    for tier in (tier for tier in tiers if not _is_analysis(tier.name)):
        named = _WORD.sub(lambda word: "" if _SPEECH.fullmatch(word[0]) else word[0], tier.name.removesuffix("-MAU"))
        speaker = speaker_name(tier.participant or named.strip(" -_@.:()")) or NOBODY
        cues = [
            replace(cue, speaker=speaker or None) for cue in tier.cues if not _NOT_A_WORD.fullmatch(cue.text.strip())
        ]
        by_speaker[speaker] = max(by_speaker.get(speaker, []), cues, key=lambda cues: sum(len(c.text) for c in cues))
    channels = [
        [replace(cue, speaker=NOBODY) for cue in cues] if not speaker and len(by_speaker) > 1 else cues
        for speaker, cues in by_speaker.items()
    ]
    if any(" " in cue.text.strip() for cues in channels for cue in cues):
        return Transcript(sorted((cue for cues in channels for cue in cues), key=lambda cue: cue.start or 0))
    return Transcript(interleave(channels))
