"""Correct a spelling in every transcript, those that arrive later too, and undo that."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from castsearch.archive import Archive
from castsearch.store import corrections, listings, respellings, segments
from castsearch.store.database import Connection
from castsearch.store.respellings import Respelling
from castsearch.text.words import is_unspaced
from castsearch.transcripts.corrections import corrected_texts, rewrite_segments
from castsearch_ingest.errors import BadInput, NotFound

LONGEST_SPELLING = 200
MOST_EXAMPLES = 50
_CONTEXT = 70  # Characters to each side.


@dataclass(frozen=True)
class Example:
    episode_id: int
    title: str
    segment_id: int
    before: str
    old: str
    after: str


@dataclass(frozen=True)
class RespellingPreview:
    """What correcting a spelling changes."""

    old: str
    new: str
    places: int
    segments: int
    episodes: int
    examples: list[Example]  # From as many episodes as there is room for.


def preview(archive: Archive, old: str, new: str) -> RespellingPreview:
    old, new = _checked(old, new)
    with archive.database.read() as connection:
        found = list(_places(connection, old, new))
        firsts = {episode_id: at for at, (_, episode_id, _) in reversed(list(enumerate(found)))}
        chosen = sorted(range(len(found)), key=lambda at: firsts[found[at][1]] != at)[:MOST_EXAMPLES]
        shown = listings.segments_in_context(connection, [found[at][0] for at in chosen], True)
    examples = [
        _example(episode_id, shown[segment_id].title, segment_id, matches[0])
        for segment_id, episode_id, matches in map(found.__getitem__, sorted(chosen))
        if segment_id in shown
    ]
    return RespellingPreview(old, new, sum(len(matches) for *_, matches in found), len(found), len(firsts), examples)


def respell(archive: Archive, old: str, new: str) -> tuple[Respelling, int]:
    """Keep the correction and apply it, and return it with the number of segments that it changed.

    Each episode is saved by itself, so after an interruption the same call finishes the work.
    """
    old, new = _checked(old, new)
    with archive.database.write() as connection:
        same = [each for each in respellings.every(connection) if each.old.lower() == old.lower()]
        if same and same[0].new != new:
            raise BadInput(f"“{same[0].old}” is already corrected to “{same[0].new}”. Undo that first.")
        respelling = same[0] if same else respellings.add(connection, old, new)
    with archive.database.read() as connection:
        episode_ids = {episode_id for _, episode_id, _ in _places(connection, old, new)}
    changed = 0
    for episode_id in sorted(episode_ids):
        with archive.database.write() as connection:
            changed += _apply(connection, episode_id, [respelling])
    return respelling, changed


def apply_respellings(connection: Connection, episode_id: int) -> None:
    """Apply every correction to an episode whose text has just been stored."""
    if not (kept := respellings.every(connection)):
        return
    respellings.forget(connection, episode_id)
    edits = corrections.of_episode(connection, episode_id)
    typed = [f"{each.before}{each.new}".replace("\n", "").strip() for each in edits if each.new]
    # Where the owner typed the old spelling in, it is right. A correction made beside the new one fits only now.
    if _apply(connection, episode_id, kept, typed) and (lapsed := [each for each in edits if each.lapsed]):
        stored = segments.of_episode(connection, episode_id)
        texts = zip(stored, corrected_texts(connection, lapsed, [each.text for each in stored]), strict=True)
        rewrite_segments(
            connection, episode_id, {segment: text for segment, text in texts if text not in ("", segment.text)}
        )


def undo(archive: Archive, respelling_id: int) -> tuple[Respelling, int]:
    """Drop a correction and put back what it replaced. Return it, with the number of segments that changed."""
    with archive.database.write() as connection:
        respelling = next((each for each in respellings.every(connection) if each.id == respelling_id), None)
        if respelling is None:
            raise NotFound(f"There is no corrected spelling {respelling_id}")
        changed = 0
        for episode_id, places in groupby(
            respellings.places_of(connection, respelling_id), lambda each: each.episode_id
        ):
            stored = {segment.id: segment for segment in segments.of_episode(connection, episode_id)}
            restored = {
                stored[each.segment_id]: text
                for each in places
                if each.segment_id in stored
                and (text := _restored(stored[each.segment_id].text, respelling.new, each.replaced))
            }
            if restored:
                rewrite_segments(connection, episode_id, restored)
            changed += len(restored)
        respellings.delete(connection, respelling_id)
    return respelling, changed


def _apply(connection: Connection, episode_id: int, rules: Sequence[Respelling], typed: Sequence[str] = ()) -> int:
    stored, places = segments.of_episode(connection, episode_id), []
    texts = {segment: segment.text for segment in stored}
    for rule in rules:
        pattern = _pattern(rule.old, rule.new)
        spared = [each for each in typed if _wrong(pattern, each)]
        for segment, text in texts.items():
            if _wrong(pattern, text) and not any(each in text for each in spared):
                texts[segment] = pattern.sub(rule.new.replace("\\", r"\\"), text)
                replaced = [match["old"] for match in pattern.finditer(text)]
                places.append(
                    {"respelling_id": rule.id, "episode_id": episode_id, "segment_id": segment.id, "replaced": replaced}
                )
    changed = {segment: text for segment, text in texts.items() if text != segment.text}
    if changed:
        rewrite_segments(connection, episode_id, changed)
        respellings.note_places(connection, places)
    return len(changed)


def _restored(text: str, new: str, replaced: Sequence[str | None]) -> str | None:
    """Return the text as it was; None if the owner has since changed how often it has the new spelling."""
    pattern, originals = re.compile(_whole_words(re.escape(new), new)), iter(replaced)
    if len(pattern.findall(text)) != len(replaced):
        return None
    return pattern.sub(lambda _: next(originals) or new, text)


def _places(connection: Connection, old: str, new: str) -> Iterator[tuple[int, int, list[re.Match]]]:
    """Yield each segment that has the old spelling, its episode, and the matches."""
    pattern = _pattern(old, new)
    for segment_id, episode_id, text in respellings.texts_with(
        connection, max(re.findall("[A-Za-z0-9]*", old), key=len)
    ):
        if matches := _wrong(pattern, text):
            yield segment_id, episode_id, matches


def _pattern(old: str, new: str) -> re.Pattern:
    """Match the old spelling in any case, and the new one, so that Yellen to Janet Yellen leaves the latter alone."""
    wrong = "[ ,-]{1,2}".join(
        re.escape(word).replace("'", "['’]") for word in re.split("[ ,-]+", old.replace("’", "'"))
    )
    options = [_whole_words(re.escape(new), new), f"(?P<old>(?i:{_whole_words(wrong, old)}))"]
    return re.compile("|".join(options if len(new) >= len(old) else reversed(options)))


def _whole_words(pattern: str, text: str) -> str:
    """A possessive may follow, but "don" is not in "don't"."""
    before = "" if is_unspaced(text[0]) else r"(?<!\w)"
    return before + pattern + ("" if is_unspaced(text[-1]) else r"(?!\w|['’](?!s\b)\w)")


def _wrong(pattern: re.Pattern, text: str) -> list[re.Match]:
    return [match for match in pattern.finditer(text) if match["old"]]


def _example(episode_id: int, title: str, segment_id: int, match: re.Match) -> Example:
    before, after = match.string[: match.start()], match.string[match.end() :]
    if len(before) > _CONTEXT:
        before = "…" + before[-_CONTEXT:].split(" ", 1)[-1]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rsplit(" ", 1)[0] + "…"
    return Example(episode_id, title, segment_id, before, match[0], after)


def _checked(old: str, new: str) -> tuple[str, str]:
    old, new = (" ".join(each.encode(errors="replace").decode().replace("\0", " ").split()) for each in (old, new))
    old = old.strip(" ,-")
    if not all(any(map(str.isalnum, each)) and len(each) <= LONGEST_SPELLING for each in (old, new)):
        raise BadInput(
            f"Give the wrong spelling and the right one, each a word or phrase of up to {LONGEST_SPELLING} characters"
        )
    if old == new:
        raise BadInput("The two spellings are the same")
    return old, new
