"""Labels such as "Ada:" in the text become speakers. The whole transcript is the evidence for each one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile

from castsearch_ingest.cues import NOBODY, Cue
from castsearch_ingest.transcripts.speakers import (
    NO_NAME,
    ROLE,
    could_be_name,
    in_one_spelling,
    is_full_name,
    looks_like_long_name,
    looks_like_name,
)

LABEL = re.compile(
    r"(?:>>+ ?|[-–] ?)?(?:\[(?P<boxed>[^\[\]]{1,100})\] ?|(?P<bare>[\"“+@]?\w[^:：\n]{0,99}))"
    r"(?::(?!//)(?!(?<=\d:)\d)|：) ?"
)
_BOXED_ROLE = re.compile(r"[\[(](?P<boxed>(?:speaker|spk)[ _]?\w{1,3})[\])] ?", re.IGNORECASE)
_CREDIT = re.compile(r"interviewe[re]s?|narrator|host|guest|moderator|participant|speaker", re.IGNORECASE)
_TIGHT = re.compile(r":\d")
_NO_ABBREVIATION = r"(?i:(?<!\b[md][rs])(?<!\b(?:mrs|sen|rep|gov|gen|rev))(?<!\bprof))(?<!\b[A-Z])"
_SENTENCE_END = re.compile(rf"(?:{_NO_ABBREVIATION}\.|[!?…])[\"”]? |[。！？] ?")
_ENOUGH_CUES = 8
_LONGEST_PREAMBLE = 5  # Paragraphs before the first speaker.

_Found = dict[int, re.Match[str]]  # By the index of the cue.


def take_labels(cues: Sequence[Cue]) -> list[Cue]:
    """Moves the labels that name speakers out of the cues that have no speaker yet."""
    found = {
        index: match
        for index, cue in enumerate(cues)
        if not cue.speaker and (match := _BOXED_ROLE.match(cue.text) or LABEL.match(cue.text))
    }
    found = dict(dropwhile(lambda item: _is_header(item[1]), found.items()))
    labels = set(map(_label, found.values()))
    names = _names_among(cues, {index: match for index, match in found.items() if _is_evidence(match, labels)})
    known = {name.casefold() for name in names}
    labelled: list[Cue] = []
    for index, cue in enumerate(cues):
        match = found.get(index)
        label = _label(match) if match else ""
        if match and (label in names or (label.casefold() in known and not _runs_on(cues, index, match))):
            cue = replace(cue, text=cue.text[match.end() :], speaker=label)
        labelled += _split_at_labels(cue, known) if known and not cues[index].speaker else [cue]
    return in_one_spelling(labelled)


def _label(match: re.Match[str]) -> str:
    return (match["boxed"] or match["bare"]).strip()


def _is_header(match: re.Match[str]) -> bool:
    """Above the first turn, "Place: Leith" and "Interviewer: Ada Li" describe the recording."""
    is_credit = _CREDIT.fullmatch(_label(match)) and is_full_name(match.string[match.end() :])
    return bool(is_credit or NO_NAME.fullmatch(_label(match)))


def _is_evidence(match: re.Match[str], labels: set[str]) -> bool:
    """In "TS:1921" and "I agree. Ada:", only a speaker who is known from elsewhere is believed."""
    *sentences, last = _SENTENCE_END.split(_label(match))
    follows_speech = bool(sentences) and (last in labels or sentences[-1].rpartition(" ")[2].islower())
    return not follows_speech and not _TIGHT.match(match.string, match.end() - 1)


def _runs_on(cues: Sequence[Cue], index: int, label: re.Match[str]) -> bool:
    return index > 0 and cues[index - 1].text[-1:].isalpha() and cues[index].text[label.end() :][:1].islower()


def _split_at_labels(cue: Cue, known: set[str]) -> Iterator[Cue]:
    """A speaker who is known from other cues may also take over after any sentence."""
    text, position = cue.text, 0
    for stop in _SENTENCE_END.finditer(text) if ":" in text or "：" in text else ():
        label = LABEL.match(text, stop.end())
        if label and stop.start() >= position and _label(label).casefold() in known:
            yield replace(cue, text=text[position : stop.end()].strip())
            position, cue = label.end(), Cue("", None if cue.end is None else cue.start, cue.end, _label(label))
    yield replace(cue, text=text[position:]) if position else cue


def _names_among(cues: Sequence[Cue], found: _Found) -> set[str]:
    counts = Counter(_label(match) for match in found.values())
    spoken = sum(bool(cue.text) for cue in cues)
    # Zoom labels every cue, and there any nickname is a name.
    all_labelled = len(found) > 1 and len(found) >= 0.9 * spoken
    is_meeting = len(found) == spoken >= max(_ENOUGH_CUES, 1.5 * len(counts))
    vocabulary = set(re.findall(r"\w+", " ".join(cue.text for cue in cues))) if found else set()

    def is_name(index: int, label: str) -> bool:
        is_short = label.count(" ") < 3 and could_be_name(label)
        is_clause = counts[label] == 1 and cues[index].text.islower()
        if (is_meeting and not is_clause and not NO_NAME.fullmatch(label)) or (
            all_labelled and looks_like_long_name(label)
        ):
            return True
        if counts[label] > 1:
            is_frequent = all_labelled or counts[label] * 10 >= spoken
            return looks_like_name(label) or (is_frequent and (is_short or looks_like_long_name(label)))
        if ROLE.fullmatch(label) or (all_labelled and spoken >= _ENOUGH_CUES and is_short):
            return True
        is_ordinary_word = label.istitle() and label.lower() in vocabulary
        runs_on = _runs_on(cues, index, found[index]) and not all_labelled
        stands_out = index == 0 or cues[index].speaker == NOBODY or not (is_ordinary_word or runs_on)
        return stands_out and (looks_like_name(label) or (all_labelled and is_short))

    places = {_label(match): index for index, match in found.items()}
    names = {label for label, index in places.items() if is_name(index, label)}
    turns = [index for index, match in found.items() if _label(match) in names]
    if not turns or not _is_dialogue(cues, found, turns, spoken):
        return set()
    # On its own, a long label is as likely to be a speech's "Mr. Speaker, Members of Congress:".
    capitals = {label for label, at in places.items() if label.isupper() and _is_set_off(cues[at])}
    return names | {
        label for label in counts if (counts[label] > 1 or label in capitals) and looks_like_long_name(label)
    }


def _is_set_off(cue: Cue) -> bool:
    """Capitals mark a label only where the speech is not in capitals too."""
    return cue.speaker == NOBODY or not cue.text.isupper()


def _is_dialogue(cues: Sequence[Cue], found: _Found, turns: list[int], spoken: int) -> bool:
    """A speech has its "Fellow Citizens:" and its headings, but they are few, and do not open its first line."""
    labels = [_label(found[index]) for index in turns]
    first = cues[turns[0]]
    said_before = sum(bool(cue.text) for cue in cues[: turns[0]])
    attributed = sum(bool(cue.text and cue.speaker) for cue in cues)
    if any(ROLE.fullmatch(label) for label in labels) or (len(turns) > 1 and len(turns) * 4 >= spoken):
        return True
    if first.speaker == NOBODY or (attributed and attributed + len(turns) == spoken):
        return True
    if len(set(labels)) < len(labels):
        return first.start is not None or said_before <= _LONGEST_PREAMBLE or len(turns) * 20 >= spoken
    return not said_before and (first.start is not None or found[turns[0]].end() < len(first.text))
