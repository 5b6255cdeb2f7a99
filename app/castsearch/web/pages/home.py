"""The first page, and the one that explains the rest."""

from dataclasses import dataclass

from fastapi import Request, Response

from castsearch.explore.shares import rising_topics, sparklines, topic_shares
from castsearch.search import engine
from castsearch.search.answer import Hit
from castsearch.search.request import Filters, SearchRequest
from castsearch.store import listings
from castsearch.store.derived import models
from castsearch.web import views
from castsearch.web.access import Anyone, Visit
from castsearch.web.pages.overview import by_size, example_queries, overview
from castsearch.web.pages.remembered import until_the_archive_changes
from castsearch.web.rendering.templates import PageRouter, render

router = PageRouter()

_TO_HEAR, _RECENT, _MAIN_TOPICS, _RISING_TOPICS = 3, 6, 6, 6
_OPENING_SEGMENTS = 6


@dataclass(frozen=True)
class Sample:
    episode: views.Episode
    hit: Hit | None  # None until the episode is transcribed.


@router.page("/")
def home(request: Request, visit: Anyone) -> Response:
    snapshot, samples = visit.snapshot, _samples(visit)
    return render(
        request,
        "home.html",
        archive=overview(visit),
        examples=example_queries(visit),
        samples=samples,
        recent=_recent(visit),
        topics=by_size(snapshot)[:_MAIN_TOPICS],
        shares=topic_shares(snapshot),
        rising=rising_topics(snapshot)[:_RISING_TOPICS],
        sparklines=sparklines(snapshot),
        syncing=bool(visit.site.background.busy_with),
    )


@router.page("/about")
def about(request: Request, visit: Anyone) -> Response:
    with visit.archive.database.read() as connection:
        model = models.current(connection, visit.owner)
    snapshot = visit.snapshot
    return render(
        request,
        "about.html",
        archive=overview(visit),
        model=model,
        topic_count=len(by_size(snapshot)),
        cosines=snapshot.space is not None and not snapshot.space.model.probabilistic,
        embeddings=snapshot.vectors is not None,
    )


@until_the_archive_changes
def _samples(visit: Visit) -> list[Sample]:
    """The newest episodes that can be heard, each with the fullest of the segments that follow its greeting."""
    with visit.archive.database.glance() as connection:
        episode_ids = listings.newest_with_audio(connection, visit.owner, _TO_HEAR)
    samples = []
    for episode_id in episode_ids:
        opening = SearchRequest("", filters=Filters(episode_id=episode_id), sort="oldest", limit=_OPENING_SEGMENTS)
        hits = engine.search(visit.snapshot, opening).hits
        fullest = max(hits[1:] or hits, key=lambda hit: len(hit.text), default=None)
        samples.append(Sample(views.one_episode(visit, episode_id), fullest))
    return samples


@until_the_archive_changes
def _recent(visit: Visit) -> list[views.Episode]:
    heard = {sample.episode.id for sample in _samples(visit)}
    newest = views.list_episodes(visit, _RECENT + len(heard), searchable_only=True).items
    return [episode for episode in newest if episode.id not in heard][:_RECENT]
