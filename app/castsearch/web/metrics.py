"""/metrics, for Prometheus."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import prometheus_client as prometheus
from fastapi import APIRouter, Request, Response
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector

from castsearch.facade import Castsearch
from castsearch.store.database import DatabaseError
from castsearch.web.access import Anyone

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)

router = APIRouter(tags=["Operations"])


class Metrics:
    def __init__(self) -> None:
        own = self._registry = prometheus.CollectorRegistry()
        self._requests = prometheus.Counter(
            "castsearch_requests", "Requests answered.", ("method", "route", "status"), registry=own
        )
        self._seconds = prometheus.Histogram(
            "castsearch_request_seconds", "Time to answer.", ("route",), buckets=_BUCKETS, registry=own
        )
        if folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR"):  # Workers pool their counts in files there.
            self._registry = prometheus.CollectorRegistry()
            MultiProcessCollector(self._registry)
            Path(folder, f"{os.getpid()}.worker").touch()
            self._registry.register(_Workers(Path(folder)))
        else:
            prometheus.ProcessCollector(registry=own)

    def count(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def as_text(self) -> bytes:
        return prometheus.generate_latest(self._registry)


@dataclass(frozen=True)
class _Workers:
    """Every worker's processor time, memory and files, labelled with its pid, whichever of them is scraped."""

    folder: Path

    def collect(self) -> Iterator[Metric]:
        families: dict[str, Metric] = {}
        for pid in sorted(path.stem for path in self.folder.glob("*.worker")):
            for own in prometheus.ProcessCollector(
                pid=partial(str, pid), registry=None
            ).collect():  # Nothing, if it died.
                family = families.setdefault(own.name, Metric(own.name, own.documentation, own.type))
                family.samples += [sample._replace(labels={"pid": pid}) for sample in own.samples]
        yield from families.values()


@dataclass(frozen=True)
class _ArchiveGauges:
    """Read at each scrape, and only as far as the asker may see."""

    archive: Castsearch

    def collect(self) -> Iterator[GaugeMetricFamily]:
        gauges = []
        with contextlib.suppress(DatabaseError):
            gauges = list(self._from_database())
        for name, meaning, value in [("database_up", "1 if the database answered.", bool(gauges)), *gauges]:
            yield GaugeMetricFamily(f"castsearch_{name}", meaning, value)

    def _from_database(self) -> Iterator[tuple[str, str, float]]:
        shows = self.archive.shows()
        yield "shows", "Shows in the archive.", len(shows)
        yield "episodes", "Episodes in the archive.", sum(show.episodes for show in shows)
        yield "searchable_episodes", "Episodes with text.", sum(show.searchable_episodes for show in shows)
        yield "words", "Words of text.", sum(show.words for show in shows)
        if model := self.archive.model():
            yield "model_trained_timestamp_seconds", "When the topics were learnt.", model.trained.timestamp()
        if self.archive.is_owner:
            health = self.archive.health()
            yield "index_lag_changes", "Changes that this process has yet to take in.", health.index_lag
            for state, number in health.problems.items():
                yield f"problems_{state}", f"Items that `castsearch status` lists as {state}.", number


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics(archive: Anyone, request: Request) -> Response:
    """Requests and the archive's size. With the token, also private shows, problems and the index's lag."""
    text = request.app.state.metrics.as_text() + prometheus.generate_latest(_ArchiveGauges(archive))
    return Response(text, media_type="text/plain; version=0.0.4")
