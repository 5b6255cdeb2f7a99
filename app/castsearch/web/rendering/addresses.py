"""Addresses of pages: any page's, and variations on the one being shown."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote, urlencode

from fastapi import Request

Pairs = tuple[tuple[str, str], ...]


def address(base_path: str, path: str, /, **parameters: object) -> str:
    """A list repeats its name. None and "" are left out."""
    return _joined(base_path + path, _pairs(parameters))


@dataclass(frozen=True)
class Here:
    base_path: str
    path: str  # Without the base path.
    pairs: Pairs
    origin: str

    @classmethod
    def of(cls, request: Request) -> "Here":
        settings = request.app.state.site.settings
        path = quote(request.scope["path"].removeprefix(request.scope.get("root_path", ""))) or "/"
        pairs = tuple((name, value) for name, value in request.query_params.multi_items() if value)
        origin = settings.public_origin or f"{request.url.scheme}://{request.url.netloc}"
        return cls(settings.base_path, path, pairs, origin)

    @property
    def url(self) -> str:
        return _joined(self.base_path + self.path, self.pairs)

    def values(self, name: str) -> list[str]:
        return [value for key, value in self.pairs if key == name]

    def value(self, name: str) -> str:
        return "".join(self.values(name)[-1:])

    def others(self, *names: str) -> Pairs:
        """What a form that sets these must carry along. Any change starts again from the first page."""
        return tuple((name, value) for name, value in self.pairs if name not in (*names, "cursor"))

    def changed(self, path: str | None = None, /, **changes: object) -> str:
        return _joined(self.base_path + (path or self.path), self.others(*changes) + _pairs(changes))

    def toggled(self, name: str, value: object) -> str:
        """With one value of a repeated parameter added, or taken away if it is there."""
        given = self.values(name)
        kept = [each for each in given if each != str(value)] if str(value) in given else [*given, value]
        return self.changed(**{name: kept})

    def inside(self, wanted: str) -> str:
        """The address that a form asks to return to, unless it leads off this site."""
        is_ours = wanted.startswith(f"{self.base_path}/") and re.fullmatch(r"/(?![/\\])[!-~]*", wanted)
        return wanted if is_ours else f"{self.base_path}/"


def _pairs(parameters: Mapping[str, object]) -> Pairs:
    return tuple(
        (name, str(each))
        for name, value in parameters.items()
        for each in (value if isinstance(value, list | tuple) else [value])
        if each is not None and each != ""
    )


def _joined(path: str, pairs: Iterable[tuple[str, str]]) -> str:
    query = "&".join(map(_encoded, pairs))
    return f"{path}?{query}" if query else path


@lru_cache(maxsize=4_096)
def _encoded(pair: tuple[str, str]) -> str:
    """A page repeats the same few in hundreds of links."""
    return urlencode([pair], safe=":,", errors="replace")
