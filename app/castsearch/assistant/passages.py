"""Write what was said as a few lines of text that an assistant can cite."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from castsearch.facade.records import Episode
from castsearch.search.answer import EpisodeRef, Hit
from castsearch.search.links import moment_url
from castsearch.text.clock import clock

ADS = {"sponsor": "a sponsor read", "intro": "the show's repeated intro", "outro": "the show's repeated outro"}


@dataclass(frozen=True)
class Links:
    """Makes whole addresses of the archive's pages."""

    origin: str
    base_path: str = ""
    is_served: bool = True  # False where nothing says that a server answers there.

    def page(self, path: str) -> str:
        return self.origin + self.base_path + path

    def moment(self, episode_id: int, start: float | None, word_offset: int) -> str:
        return moment_url(self.page(""), episode_id, None if start is None else round(start * 1000), word_offset)


def line(*parts: object) -> str:
    """Join the parts that are there. They stay on one line, so that no transcript or title can pose as another hit."""
    return " ".join(" · ".join(str(part) for part in parts if part).split())


def day(moment: datetime | None) -> str | None:
    return None if moment is None else moment.date().isoformat()


def place(start: float | None, word_offset: int | str, is_estimate: bool = False) -> str:
    """Name a place as `read_transcript` takes it."""
    return f"word {word_offset}" if start is None else clock(start, is_estimate)


def shortened(text: str | None, most: int) -> str | None:
    text = text and line(text)
    return text if not text or len(text) <= most else text[:most].rsplit(" ", 1)[0] + "…"


def heading(episode: Episode | EpisodeRef) -> str:
    return line(f"{episode.title} (episode {episode.id})", episode.show.title, day(episode.published))


def describe_hit(hit: Hit, links: Links, caveats: Collection[str] = ()) -> str:
    """Give a hit's source, anything that limits what it shows, its snippet, and its links."""
    word_offset = hit.url.removesuffix("#moment").rpartition("=")[2]
    lines = [line(heading(hit.episode), place(hit.match_time, word_offset, hit.time_is_estimate))]
    lines += [f"[{line(each)}]" for each in caveats]
    lines += [f"[Ad: in {ADS[hit.ad]}]"] if hit.ad else []
    lines += [line(f"(In reply to {hit.asked.speaker or 'a question'}: {hit.asked.text})")] if hit.asked else []
    lines += [line(f"{hit.speaker or 'Unnamed speaker'}: {hit.snippet.text}"), f"Link: {links.origin}{hit.url}"]
    if hit.watch_url:
        lines.append(line(f"Video: {hit.watch_url}"))
    elif not links.is_served and hit.audio_url and not hit.audio_url.startswith("/"):
        moment = "" if hit.match_time is None else f"#t={int(hit.match_time)}"
        lines.append(line(f"Publisher's audio: {hit.audio_url.partition('#')[0]}{moment}"))
    return "\n".join(lines)
