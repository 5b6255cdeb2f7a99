"""Settings, read from CASTSEARCH_* environment variables. docs/reference/settings.md describes each."""

import math
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import platformdirs

from castsearch_ingest.errors import BadInput


def _names(value: str) -> tuple[str, ...]:
    return tuple(value.replace(",", " ").split())


def _model(name: str) -> str | None:
    return None if name.lower() == "none" else name


def _folder(path: str) -> Path:
    return Path(path).expanduser().absolute()


def _switch(value: str) -> bool:
    if value.lower() not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ValueError("use true or false")
    return value.lower() in ("1", "true", "yes", "on")


def _count(value: str) -> int:
    if not value.isdecimal():
        raise ValueError("use a whole number, or 0 for no limit")
    return int(value)


def _amount(value: str) -> float:
    if not 0 <= float(value) < math.inf:
        raise ValueError("use a number from 0 up")
    return float(value)


def _level(name: str) -> str:
    if name.lower() not in ("debug", "info", "warning", "error"):
        raise ValueError("use debug, info, warning or error")
    return name.upper()


def _site_address(url: str) -> str:
    parts = urlsplit(url)  # Asking for its port also refuses one that is no number.
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or parts.query or parts.fragment:
        raise ValueError("use an address such as https://example.org/podcasts")
    return url.rstrip("/")


def _origins(value: str) -> tuple[str, ...]:
    """They go into a header, so nothing but an origin may pass."""
    origins = tuple(name.rstrip("/").encode("idna").decode() for name in _names(value))
    if not all(re.fullmatch(r"\*|https?://(\*\.)?[a-z0-9.-]+(:\d+)?", each, re.IGNORECASE) for each in origins):
        raise ValueError("use origins such as https://example.org, with no path")
    return origins


def _colour(value: str) -> str:
    if not (found := re.fullmatch(r"#?((?:[0-9a-f]{3}){1,2})", value.lower())):
        raise ValueError("use a colour such as #b3401f")
    return "#" + (found[1] if len(found[1]) == 6 else "".join(2 * digit for digit in found[1]))


def _setting(name: str, default: str | None, convert: Callable[[str], Any] = str) -> Any:
    def checked(value: str | None) -> Any:
        try:
            return None if value is None else convert(value)
        except (ValueError, RuntimeError) as error:  # The second is for ~nobody.
            raise BadInput(f"CASTSEARCH_{name} cannot be {value!r}: {error}") from error

    return environ.var(default, converter=checked, name=f"CASTSEARCH_{name}")


@environ.config(frozen=True)
class Settings:
    data_dir: Path = _setting("DATA_DIR", platformdirs.user_data_dir("castsearch"), _folder)
    given_database_url: str | None = _setting("DATABASE_URL", None)
    given_audio_dir: Path | None = _setting("AUDIO_DIR", None, _folder)
    token: str | None = _setting("TOKEN", None)
    require_token: bool = _setting("REQUIRE_TOKEN", "false", _switch)
    public_url: str | None = _setting("PUBLIC_URL", None, _site_address)
    site_name: str = _setting("SITE_NAME", "Castsearch", lambda name: " ".join(name.split()))
    site_logo: Path | None = _setting("SITE_LOGO", None, _folder)
    accent_colour: str | None = _setting("ACCENT_COLOUR", None, _colour)
    embed_origins: tuple[str, ...] = _setting("EMBED_ORIGINS", "", _origins)
    cors_origins: tuple[str, ...] = _setting("CORS_ORIGINS", "", _names)
    private_hosts: tuple[str, ...] = _setting("PRIVATE_HOSTS", "", _names)
    sync_minutes: float = _setting("SYNC_MINUTES", "30", _amount)
    speech_model: str | None = _setting("SPEECH_MODEL", "openai/whisper-base", _model)
    free_disk_gb: float = _setting("FREE_DISK_GB", "2", _amount)
    given_embedding_model: str | None = _setting("EMBEDDING_MODEL", None)
    given_reranking_model: str | None = _setting("RERANKING_MODEL", "cross-encoder/ms-marco-MiniLM-L6-v2", _model)
    allowed_hosts: tuple[str, ...] = _setting("ALLOWED_HOSTS", "", _names)
    trusted_proxies: tuple[str, ...] = _setting("TRUSTED_PROXIES", "127.0.0.1 ::1", _names)
    searches_per_minute: int = _setting("SEARCHES_PER_MINUTE", "0", _count)
    clips_per_minute: int = _setting("CLIPS_PER_MINUTE", "120", _count)
    analyses_per_minute: int = _setting("ANALYSES_PER_MINUTE", "30", _count)
    dask_scheduler: str | None = _setting("DASK_SCHEDULER", None)
    log_level: str = _setting("LOG_LEVEL", "info", _level)

    @property
    def database_url(self) -> str:
        return self.given_database_url or f"sqlite:///{self.data_dir / 'castsearch.db'}"

    @property
    def embedding_model(self) -> str | None:
        """The model for English, or None if no text model may be used. encoders/choice.py has the archive's own."""
        return _model(self.given_embedding_model or "Xenova/all-MiniLM-L6-v2")

    @property
    def reranking_model(self) -> str | None:
        return self.embedding_model and self.given_reranking_model

    @property
    def base_path(self) -> str:
        """What goes before the path of every link: empty, unless a proxy serves the site under a prefix."""
        return urlsplit(self.public_url or "").path

    @property
    def audio_dir(self) -> Path:
        return self.given_audio_dir or self.data_dir / "audio"

    @property
    def uploads_dir(self) -> Path:
        """Under the audio folder, since that is the one that replicas share."""
        return self.audio_dir / "uploads"

    @property
    def cache_dir(self) -> Path:
        return self.data_dir / "cache"


def read_settings(variables: Mapping[str, str] = os.environ) -> Settings:
    """An empty variable counts as unset, as it does in a compose file."""
    return environ.to_config(Settings, {name: value.strip() for name, value in variables.items() if value.strip()})
