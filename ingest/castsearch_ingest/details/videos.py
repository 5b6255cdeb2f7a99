"""Links to YouTube and Vimeo, which can open a video at any second."""

import re

YOUTUBE_ID = r"[A-Za-z0-9_-]{11}"
_YOUTUBE = re.compile(
    r"(?:https?://)?(?:(?:www|m|music)\.)?"
    r"(?:youtu\.be/|youtube(?:-nocookie)?\.com/(?:watch/?\?(?:[^#]*&)?v=|(?:embed|shorts|live|v)/))"
    rf"(?!videoseries)({YOUTUBE_ID})(?![\w-])",
    re.IGNORECASE,
)
# An unlisted video opens only with the hash that follows its number.
_VIMEO = re.compile(
    r"(?:https?://)?(?:(?:www|player)\.)?vimeo\.com/(?:video/|channels/[\w-]+/|(?:groups|album|showcase)/[\w-]+/videos?/)?"
    r"([0-9]+)(?![\w-])(?:(?:/|\?(?:[^#]*&)?h=)([0-9a-f]{6,})\b)?",
    re.IGNORECASE,
)


def video_page(link: str) -> str | None:
    """The plain address of the video that a link shows or embeds. None unless it is on YouTube or Vimeo."""
    if found := _YOUTUBE.match(link.strip()):
        return f"https://www.youtube.com/watch?v={found[1]}"
    if found := _VIMEO.match(link.strip()):
        return "https://vimeo.com/" + "/".join(filter(None, found.groups()))
    return None


def watch_url(link: str | None, time: float | None) -> str | None:
    """The address that opens the video at `time`, in seconds, or at its start if there is no time."""
    page = video_page(link or "")
    if page is None or time is None:
        return page
    return f"{page}{'&' if '?' in page else '#'}t={int(time)}s"


def watched_from(url: str) -> int | None:
    """The second at which a `watch_url` opens its video."""
    found = re.search(r"[&#]t=(\d+)s\Z", url)
    return int(found[1]) if found else None
