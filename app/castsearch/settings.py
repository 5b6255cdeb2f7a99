"""Settings, read from CASTSEARCH_* environment variables. docs/reference/settings.md describes each."""

import contextlib
import difflib
import ipaddress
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

NAMES: list[str] = []  # Of every setting, as each is declared.
_HOST_AND_PORT = r"([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:\d{1,5})?"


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


def _script_origins(value: str) -> tuple[str, ...]:
    """They are compared letter for letter with what a browser sends. An extension or an app has a scheme of its own."""
    origins = tuple(name.rstrip("/").lower() for name in _names(value))
    if not all(re.fullmatch(rf"\*|null|[a-z][a-z0-9+.-]*://{_HOST_AND_PORT}", each) for each in origins):
        raise ValueError("use * or origins such as https://example.org, in ASCII, with no path and no wildcard")
    return tuple(re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", each) for each in origins)


def _hosts(value: str) -> tuple[str, ...]:
    hosts = tuple(name.encode("idna").decode().lower() for name in _names(value))
    if not all(re.fullmatch(rf"{_HOST_AND_PORT}|[0-9a-f.]*:[0-9a-f.]*:[0-9a-f:.]*", each) for each in hosts):
        raise ValueError("use host names or addresses such as nas.local or 10.0.0.5, with no scheme, path or wildcard")
    return hosts


def _hosts_without_ports(value: str) -> tuple[str, ...]:
    found = ((re.fullmatch(_HOST_AND_PORT, host), host) for host in _hosts(value))
    return tuple((parts[1] if parts else host).strip("[]").rstrip(".") for parts, host in found)


def _networks(value: str) -> tuple[str, ...]:
    """Uvicorn takes anything else for a name that no peer has, and then believes nobody."""
    if (names := _names(value)) == ("*",):
        return names
    try:
        return tuple(str(ipaddress.ip_network(name, strict=False)) for name in names)
    except ValueError:
        raise ValueError("use IP addresses or networks such as 10.0.0.5 or 10.0.0.0/8, or * alone") from None


def _proxy(address: str) -> str:
    with contextlib.suppress(ValueError):  # Its message may quote the password.
        parts = urlsplit(address if "://" in address else f"http://{address}")
        is_bare = parts.path in ("", "/") and not (parts.query or parts.fragment) and parts.port != 0
        if parts.scheme in ("http", "https") and is_bare and re.fullmatch(r"[\w.:-]+", parts.hostname or "", re.ASCII):
            return parts.geturl()
    raise ValueError("use an address such as http://user:password@proxy.example.org:3128, with any / ? # % escaped")


def _colour(value: str) -> str:
    if not (found := re.fullmatch(r"#?((?:[0-9a-f]{3}){1,2})", value.lower())):
        raise ValueError("use a colour such as #b3401f")
    return "#" + (found[1] if len(found[1]) == 6 else "".join(2 * digit for digit in found[1]))


def _setting(name: str, default: str | None, convert: Callable[[str], Any] = str, *, secret: bool = False) -> Any:
    def checked(value: str | None) -> Any:
        try:
            return None if value is None else convert(value)
        except (ValueError, RuntimeError) as error:  # The second is for ~nobody.
            raise BadInput(f"CASTSEARCH_{name} cannot be {'used' if secret else repr(value)}: {error}") from error

    NAMES.append(f"CASTSEARCH_{name}")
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
    cors_origins: tuple[str, ...] = _setting("CORS_ORIGINS", "", _script_origins)
    private_hosts: tuple[str, ...] = _setting("PRIVATE_HOSTS", "", _hosts)
    proxy: str | None = _setting("PROXY", None, _proxy, secret=True)
    sync_minutes: float = _setting("SYNC_MINUTES", "30", _amount)
    given_speech_model: str | None = _setting("SPEECH_MODEL", None)
    given_second_pass_model: str | None = _setting("SECOND_PASS_MODEL", None)
    free_disk_gb: float = _setting("FREE_DISK_GB", "2", _amount)
    given_embedding_model: str | None = _setting("EMBEDDING_MODEL", None)
    given_reranking_model: str | None = _setting("RERANKING_MODEL", "cross-encoder/ms-marco-MiniLM-L6-v2", _model)
    allowed_hosts: tuple[str, ...] = _setting("ALLOWED_HOSTS", "", _hosts_without_ports)
    trusted_proxies: tuple[str, ...] = _setting("TRUSTED_PROXIES", "127.0.0.1 ::1", _networks)
    searches_per_minute: int = _setting("SEARCHES_PER_MINUTE", "0", _count)
    clips_per_minute: int = _setting("CLIPS_PER_MINUTE", "120", _count)
    analyses_per_minute: int = _setting("ANALYSES_PER_MINUTE", "30", _count)
    dask_scheduler: str | None = _setting("DASK_SCHEDULER", None)
    log_level: str = _setting("LOG_LEVEL", "info", _level)

    @property
    def database_url(self) -> str:
        return self.given_database_url or f"sqlite:///{self.data_dir / 'castsearch.db'}"

    @property
    def speech_model(self) -> str | None:
        return _model(self.given_speech_model or "openai/whisper-base")

    @property
    def second_pass_model(self) -> str | None:
        """Whoever names only the first model has just that one."""
        default = "none" if self.given_speech_model else "openai/whisper-small"
        return self.speech_model and _model(self.given_second_pass_model or default)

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
    def public_origin(self) -> str:
        """What goes before `base_path` in a whole address: empty, unless the site's address is set."""
        return (self.public_url or "").removesuffix(self.base_path)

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

    def proxy_variables(self, present: Mapping[str, str]) -> dict[str, str]:
        """Return what sends other libraries through the proxy: the models' hub and Apprise read only these."""
        if not self.proxy:
            return {}
        already = _names(present.get("no_proxy") or present.get("NO_PROXY") or "")
        direct = ",".join(dict.fromkeys((*already, "localhost", "127.0.0.1", "::1", *self.private_hosts)))
        variables = {"http_proxy": self.proxy, "https_proxy": self.proxy, "no_proxy": direct}
        return variables | {name.upper(): value for name, value in variables.items()}


def unknown_names(variables: Mapping[str, str]) -> list[str]:
    """List the CASTSEARCH_* variables that are no settings. Kubernetes makes such names for a service of ours."""
    ours = (name for name, value in variables.items() if name.startswith("CASTSEARCH_") and value.strip())
    in_kubernetes = "KUBERNETES_SERVICE_HOST" in variables
    return [name for name in ours if name not in NAMES and not (in_kubernetes and re.search("_SERVICE|_PORT", name))]


def read_settings(variables: Mapping[str, str] = os.environ) -> Settings:
    """An empty variable counts as unset, as it does in a compose file. A misspelt name is refused."""
    endings = [name.removeprefix("CASTSEARCH_") for name in NAMES]
    for name in unknown_names(variables):
        for meant in difflib.get_close_matches(name.removeprefix("CASTSEARCH_").upper(), endings, 1, 0.85):
            raise BadInput(f"{name} is not a setting. Did you mean CASTSEARCH_{meant}?")
    return environ.to_config(Settings, {name: value.strip() for name, value in variables.items() if value.strip()})
