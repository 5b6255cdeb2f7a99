"""Speakers with no colon: "Q.", "Ada - ", "[Ada]", a name on its own line. Prose has these too, but not in turns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from castsearch_ingest.cues import Cue
from castsearch_ingest.transcripts.speakers import ROLE, stands_as_name
from castsearch_ingest.transcripts.text.labels import LABEL

_QUESTION_OR_ANSWER = re.compile(r"(?P<name>[QA](?=\.)|(?i:question|answer))[.:](?:\s|$)")
_DASH = re.compile(r"(?P<name>\w[^\t]{0,39}?) [-–—] (?=\S)")
_TAB = re.compile(r"(?P<name>\w[^\t]{0,39})\t(?=\S)")
_BRACKETS = re.compile(r"(?:[-–] ?)?[\[【](?P<name>[^\[\]【】]{1,40})[\]】](?! ?[:：]) ?")
_OWN_LINE = re.compile(r"(?=.{0,59}[\w)]$)(?![a-z]|[^(]* [a-z]{4})(?P<name>.+)")
_SHAPES = (_QUESTION_OR_ANSWER, _DASH, _TAB, _BRACKETS, _OWN_LINE)
_WORD_OR_SOUND = re.compile(
    r"""yes|yeah|no|well|ok(?:ay)?|right|oh|ah|u[hm]|h?m+|now|sure|thanks|hello|hi|i|we|you|it|\w{3,6}day
    |(?:(?:pre|post)-?)?(?:chorus|verse|bridge|hook|refrain|intro|outro|interlude|instrumental)\b.*
    |introduction|overview|background|methods?|results|discussion|ingredients|directions|instructions|pros?|cons?
    |news|weather|sports?|vo|sot|sfx
    |.*\b(?:music|applause|laugh(?:s|ter|ing)|cheer(?:s|ing)|sighs?|coughs?|inaudible|crosstalk|silence|noise|pause
    |(?:whisper|shout|scream|gasp|groan|chuckle?|sing|speak|knock|slam|ring|beep|bark|play)(?:s|m?ing)
    |thunder|footsteps|gunshots?|static|indistinct|unintelligible|foreign)\b.*|(?:in\ )?(?:engl|span)ish
    |musi(?:k|que|ca)|música|rires|risas|lachen|applaus|applaudissements|aplausos
    |音[楽乐樂]|拍手|掌声|笑声?|음악|박수|웃음""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSED = re.compile(r"[.!?…。！？؟।][\"”’)]?$")


def take_loose_labels(cues: Sequence[Cue]) -> list[Cue]:
    """Only one shape is taken, and only if it marks more turns than the usual labels do."""
    turns = max((_turns(shape, cues) for shape in _SHAPES), key=len)
    labelled = list(cues)
    if turns and len(turns) > sum(map(_has_speaker, cues)):
        for index, match in turns.items():
            labelled[index] = replace(cues[index], text=match.string[match.end() :], speaker=match["name"])
    return labelled


def _has_speaker(cue: Cue) -> bool:
    label = LABEL.match(cue.text)
    return bool(cue.speaker or (label and stands_as_name((label["boxed"] or label["bare"]).strip())))


def _turns(shape: re.Pattern[str], cues: Sequence[Cue]) -> dict[int, re.Match[str]]:
    filled = [index for index, cue in enumerate(cues) if cue.text or cue.start is not None]
    found = {
        index: match
        for index, following in pairwise([*filled, -1])
        if not cues[index].speaker
        and (match := shape.match(cues[index].text))
        and (match.end() < len(match.string) or (following > 0 and _introduces(cues[index], cues[following])))
        and (
            not cues[following].text.startswith("B. ")  # Then "A." opens a list.
            if shape is _QUESTION_OR_ANSWER
            else (stands_as_name(match["name"]) and not _WORD_OR_SOUND.fullmatch(match["name"]))
        )
    }
    counts = Counter(match["name"].casefold() for match in found.values())
    spoken = sum(bool(cue.text) for cue in cues) - sum(match.end() == len(match.string) for match in found.values())
    all_labelled = len(found) >= 0.9 * spoken and len(counts) * 3 <= len(found) * 2
    turns = {
        index: match
        for index, match in found.items()
        if all_labelled or counts[match["name"].casefold()] > 1 or ROLE.fullmatch(match["name"])
    }
    changes = sum(before["name"] != after["name"] for before, after in pairwise(turns.values()))
    if changes < 2 or len(turns) * 10 < spoken:
        return {}
    return {} if shape in (_DASH, _OWN_LINE) and _is_written_matter(cues, turns) else turns


def _is_written_matter(cues: Sequence[Cue], turns: dict[int, re.Match[str]]) -> bool:
    """Headings and terms are ordinary words, a definition opens in lower case, and a refrain cuts into a sentence."""
    names = {match["name"].lower() for match in turns.values()}
    if any(map(ROLE.fullmatch, names)):
        return False
    vocabulary = {word for cue in cues for word in re.findall(r"\w+", cue.text) if word.islower()}
    run_on = sum(match.string[match.end() :][:1].islower() for match in turns.values())
    filled = (index for index, cue in enumerate(cues) if cue.text)
    cut_in = sum(index in turns and not _CLOSED.search(cues[above].text[-2:]) for above, index in pairwise(filled))
    ordinary = sum(vocabulary.issuperset(name.split()) for name in names)
    return ordinary * 2 > len(names) or max(run_on, cut_in) * 2 > len(turns)


def _introduces(name: Cue, following: Cue) -> bool:
    """Whether the line below a name opens a speech, as the next line of a list or of a sentence does not."""
    return following.start == name.start and not following.text[:1].islower() and not stands_as_name(following.text)
