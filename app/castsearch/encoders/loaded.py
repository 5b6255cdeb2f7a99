"""Hold the text models that searches use. A search never waits for a download, and never fails for want of a model."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from castsearch.encoders.files import ModelFiles, Unusable, find_model
from castsearch_ingest.errors import Unavailable

Model = TypeVar("Model")

_LOOK_AGAIN_SECONDS, _DOWNLOAD_AGAIN_SECONDS = 1, 600
log = logging.getLogger(__name__)


class LoadedModel(Generic[Model]):
    """One model, loaded when it is first asked for and again when its files change."""

    def __init__(self, load: Callable[[ModelFiles], Model]) -> None:
        self.may_download = False  # A server fetches a missing model in the background.
        self._load, self._loading = load, threading.Lock()
        self._model: Model | None = None
        self._name = self._fingerprint = self._complaint = ""
        self._next_look = self._next_download = 0.0

    def get(self, name: str | None) -> Model | None:
        if name is None:
            return None
        with self._loading:
            if name != self._name or self._model is None or time.monotonic() >= self._next_look:
                self._name, self._next_look = name, time.monotonic() + _LOOK_AGAIN_SECONDS
                self._look(name)
            return self._model

    def _look(self, name: str) -> None:
        try:
            files = find_model(name, download=False)
            if files.fingerprint != self._fingerprint:
                self._model, self._fingerprint = None, files.fingerprint  # A broken model is tried once.
                self._model = self._load(files)
        except Unusable as error:
            if str(error) != self._complaint:
                log.warning("Searching without it, since %s", error)
            self._complaint = str(error)
        except Unavailable:
            self._model, self._fingerprint = None, ""
            if self.may_download and time.monotonic() >= self._next_download:
                self._next_download = time.monotonic() + _DOWNLOAD_AGAIN_SECONDS
                threading.Thread(target=self._download, args=(name,), daemon=True).start()

    def _download(self, name: str) -> None:
        """Fetch it, and load it once so that no search has to wait for its conversion."""
        try:
            self._load(find_model(name, download=True))
        except Unavailable as error:
            log.info("Searching without it for now, since %s", error)
