"""Lay out the search page's menus of shows and speakers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from urllib.parse import quote_plus

from castsearch.search.answer import Count, EpisodeMatch, SpeakerCount
from castsearch.search.assist.rewriting import without_filters
from castsearch.web.rendering.addresses import Here

_SHORT = 8  # Choices. A longer menu gets a search field.
_quoted = lru_cache(maxsize=10_000)(partial(quote_plus, errors="replace"))  # The same names are in most menus.


@dataclass(frozen=True, slots=True)
class Choice:
    name: str
    count: str  # Empty where nothing says the whole query, and only related hits may be found.
    url: str  # Of the list with this choice alone.
    adding_url: str | None  # With this choice beside those that are made already.
    is_chosen: bool


@dataclass(frozen=True)
class Facet:
    choices: list[Choice]

    @property
    def is_long(self) -> bool:
        return len(self.choices) > _SHORT


def facet(here: Here, name: str, counts: Sequence[Count], others: Mapping[str, str], *, lists_related: bool) -> Facet:
    """`others` are further names by their values. `lists_related` is for the modes that do so even within a filter."""
    typed, chosen = here.value("q"), here.values(name)
    alone = without_filters(typed, name)
    is_narrowed = bool(chosen) or alone != " ".join(typed.split())

    def choices(named: Iterable[tuple[str, str, str]], related: str | None) -> list[Choice]:
        # A menu may have thousands, so what their addresses share is put together once.
        only, adding = here.changed(q=alone, related=related, **{name: None}), here.changed(related=related)
        only, adding = (each + ("&" if "?" in each else "?") for each in (only, adding))
        found = []
        for value, title, count in named:
            pair, is_chosen = f"{name}={_quoted(value)}", value in chosen or title in chosen
            found.append(
                Choice(title, count, only + pair, adding + pair if is_narrowed and not is_chosen else None, is_chosen)
            )
        return found

    def in_episode(label: str, episode: EpisodeMatch, count: int, related: str | None) -> Choice:
        """A label such as "Speaker 1" is chosen together with its episode."""
        url = here.changed(q=alone, related=related, episode=episode.id, **{name: label})
        is_chosen = label in chosen and here.value("episode") == str(episode.id)
        return Choice(f"{label} in {episode.title}", f"{count:,}", url, None, is_chosen)

    related, counted, labels = "false" if lists_related else None, {}, []
    for each in counts:
        if isinstance(each, SpeakerCount) and each.episode:
            labels.append(in_episode(each.name, each.episode, each.count, related))
        else:
            counted[str(each.id or each.name)] = each
    with_counts = ((value, each.name, f"{each.count:,}") for value, each in counted.items())
    without = ((value, title, "") for value, title in others.items() if value not in counted)
    return Facet(choices(with_counts, related) + labels + choices(without, None))
