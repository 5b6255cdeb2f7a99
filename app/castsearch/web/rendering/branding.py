"""The site's name, and the owner's logo and accent colour as files for the pages to link to."""

import colorsys
import hashlib
import mimetypes
from dataclasses import dataclass

from castsearch.settings import Settings
from castsearch_ingest.errors import BadInput

Colour = tuple[float, ...]  # Red, green and blue, from 0 to 1.

_CONTRAST = 4.6  # WCAG asks 4.5 of text, and channels are rounded.
_TINT = 0.1
_LIGHT_PAPER, _DARK_PAPER = "#f1efe9", "#262a29"  # The grounds in 1-base.css on which an accent is hardest to read.
_LARGEST_LOGO = 2_000_000


@dataclass(frozen=True)
class Branding:
    name: str
    files: dict[str, bytes]  # By name. A name holds a digest, so a browser may keep the file for good.
    logo: str | None
    sheet: str | None

    @classmethod
    def of(cls, settings: Settings) -> "Branding":
        files: dict[str, bytes] = {}

        def kept(data: bytes, suffix: str) -> str:
            files[name := hashlib.sha256(data).hexdigest()[:10] + suffix] = data
            return name

        logo = kept(_logo(settings), settings.site_logo.suffix.lower()) if settings.site_logo else None
        sheet = kept(_sheet(settings.accent_colour), ".css") if settings.accent_colour else None
        return cls(settings.site_name, files, logo, sheet)


def _logo(settings: Settings) -> bytes:
    path = settings.site_logo
    if not (path and path.is_file() and (mimetypes.guess_type(path)[0] or "").startswith("image/")):
        raise BadInput(f"CASTSEARCH_SITE_LOGO cannot be {str(path)!r}: name a PNG, JPEG or SVG file on this machine")
    if path.stat().st_size > _LARGEST_LOGO:
        raise BadInput(f"CASTSEARCH_SITE_LOGO is larger than {_LARGEST_LOGO // 1_000_000} MB")
    return path.read_bytes()


def _sheet(accent: str) -> bytes:
    """Keep the hue, and darken or lighten it for each theme until text in it can be read."""
    light, dark = _readable(accent, _LIGHT_PAPER, -0.01), _readable(accent, _DARK_PAPER, 0.01)
    return (
        f":root {{ --accent: light-dark({light}, {dark}); --on-accent: light-dark(#fff, #111);"
        f" --tint: color-mix(in srgb, var(--accent) {_TINT:.0%}, var(--card)); }}\n"
    ).encode()


def _readable(accent: str, paper: str, step: float) -> str:
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(accent))
    while True:
        colour = colorsys.hls_to_rgb(hue, min(max(lightness, 0), 1), saturation)
        tinted = tuple(_TINT * own + (1 - _TINT) * under for own, under in zip(colour, _channels(paper), strict=True))
        if contrast(colour, tinted) >= _CONTRAST:
            return "#" + bytes(round(255 * each) for each in colour).hex()
        lightness += step


def contrast(one: Colour, other: Colour) -> float:
    """Return WCAG 2's contrast ratio."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    red, green, blue = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _channels(colour: str) -> Colour:
    return tuple(each / 255 for each in bytes.fromhex(colour[1:]))
