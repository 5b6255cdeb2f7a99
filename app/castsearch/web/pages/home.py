"""The first page, and the one that explains the rest."""

from fastapi import Request, Response

from castsearch.facade import Castsearch
from castsearch.facade.base import cached_per_snapshot
from castsearch.facade.records import Episode
from castsearch.topics.model import PROBABILISTIC_MODELS
from castsearch.web.access import Anyone
from castsearch.web.rendering.templates import PageRouter, render

router = PageRouter()
_RECENT, _MAIN_TOPICS, _RISING_TOPICS = 6, 6, 6


@router.page("/")
def home(request: Request, archive: Anyone) -> Response:
    return render(
        request,
        "home.html",
        archive=archive.overview(),
        examples=archive.example_queries(),
        samples=archive.samples(),
        recent=_recent(archive),
        topics=archive.topics_by_size()[:_MAIN_TOPICS],
        shares=archive.topic_shares(),
        rising=archive.rising_topics()[:_RISING_TOPICS],
        sparklines=archive.sparklines(),
        syncing=bool(archive.background_jobs()),
    )


@router.page("/about")
def about(request: Request, archive: Anyone) -> Response:
    model = archive.model()
    return render(
        request,
        "about.html",
        archive=archive.overview(),
        model=model,
        topic_count=len(archive.topics_by_size()),
        cosines=model is not None and model.name not in PROBABILISTIC_MODELS,
        embeddings=archive.searches_by_meaning(),
    )


@cached_per_snapshot
def _recent(archive: Castsearch) -> list[Episode]:
    heard = {sample.episode.id for sample in archive.samples()}
    newest = archive.episode_page(_RECENT + len(heard), searchable_only=True).items
    return [episode for episode in newest if episode.id not in heard][:_RECENT]
