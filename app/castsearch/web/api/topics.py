"""Topics: the list, one topic, the owner's edits, retraining, and ways to explore the model."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from castsearch.explore import terms
from castsearch.explore.topics import similar_segments
from castsearch.manage.edit import edit_topic
from castsearch.manage.listings import Topic, find_topic, list_topics
from castsearch.search.answer import Hit
from castsearch.search.modes.by_topic import typical_segments
from castsearch.stages.topics.options import FEWEST_TOPICS, LARGEST_SEED, MOST_TOPICS, ModelName
from castsearch.text.languages import language_code
from castsearch.web import limits
from castsearch.web.access import Anyone, Owner
from castsearch.web.answers import JSON, Cursor, Id, Limit, Page, slice_of
from castsearch_ingest.errors import BadInput

router = APIRouter(tags=["topics"])

LONGEST_TEXT = 500_000  # Characters: some eight hours of speech.

Words = Annotated[str, Query(max_length=2_000)]


@dataclass(frozen=True)
class TopicDetail(Topic):
    top_segments: list[Hit]  # By p(d|k). A retired topic has none.


class TopicEdit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    label: str | None = Field(default=None, description="An empty label brings back the automatic one.")
    hidden: bool | None = None


class Training(BaseModel):
    model_config = ConfigDict(extra="forbid")

    model: ModelName = "plsi"
    topics: int | None = Field(
        default=None, ge=FEWEST_TOPICS, le=MOST_TOPICS, description="Null chooses it from the data."
    )
    seed: int = Field(default=0, ge=0, le=LARGEST_SEED)
    fresh: bool = False


class TextToAnalyse(BaseModel):
    text: str = Field(max_length=LONGEST_TEXT)
    language: str | None = Field(
        default=None, max_length=40, description="By default, the model's language that fits best."
    )


@router.get("/topics", response_model=Page[Topic])
def topics(
    visit: Anyone,
    limit: Limit = 100,
    cursor: Cursor = None,
    hidden: Annotated[bool, Query(description="With the token, list hidden topics too.")] = False,
) -> Response:
    """The topics in use, largest first."""
    with visit.archive.database.read() as connection:
        return JSON(slice_of(list_topics(connection, visit.owner, hidden=hidden), limit, cursor))


@router.get("/topics/map", response_model=terms.TopicMap)
def topic_map(visit: Anyone, q: Words = "") -> Response:
    """Coordinates on one plane of the LSI space, for the topics, their leading terms and a query."""
    return JSON(terms.topic_map(visit.snapshot, q))


@router.post("/topics/train", status_code=202, response_model=Training)
def train(visit: Owner, training: Training | None = None) -> Response:
    """Train a new model in the background, as `castsearch train` does. The old one serves until it is ready."""
    training = training or Training()
    size = ["--topics", str(training.topics)] if training.topics else []
    start = ["--fresh"] if training.fresh else []
    visit.site.background.request("train", "--model", training.model, "--seed", str(training.seed), *size, *start)
    return JSON(training.model_dump(), 202)


@router.get("/topics/{topic_id}", response_model=TopicDetail)
def topic(visit: Anyone, topic_id: Id, limit: Limit = 10) -> Response:
    """A topic in use or retired, with its most typical segments."""
    with visit.archive.database.read() as connection:
        found = find_topic(connection, topic_id, visit.owner)
    snapshot = visit.snapshot
    position = next((row.position for row in snapshot.topics if row.id == topic_id), None)
    hits = [] if position is None or found.retired else typical_segments(snapshot, position, limit)
    return JSON(TopicDetail(**vars(found), top_segments=hits))


@router.patch("/topics/{topic_id}", response_model=Topic)
def edit(visit: Owner, topic_id: Id, changes: TopicEdit) -> Response:
    """Rename, hide or unhide a topic. Retraining keeps the change."""
    edit_topic(visit.archive, topic_id, label=changes.label, hidden=changes.hidden)
    visit.site.live.refresh()
    with visit.archive.database.read() as connection:
        return JSON(find_topic(connection, topic_id, owner=True))


@router.get("/terms/related", response_model=Page[terms.RelatedTerm])
def related_terms(visit: Anyone, q: Words, limit: Limit = 10, cursor: Cursor = None) -> Response:
    """The words nearest to the query in the LSI space."""
    return JSON(slice_of(terms.related_terms(visit.snapshot, q, 100), limit, cursor))


@router.get("/segments/{segment_id}/similar", response_model=Page[Hit])
def similar(visit: Anyone, segment_id: Id, limit: Limit = 10, cursor: Cursor = None) -> Response:
    """The segments nearest to this one in the LSI space, other than its own passage. A score is a cosine."""
    return JSON(slice_of(similar_segments(visit.snapshot, segment_id, 100), limit, cursor))


@router.post("/analyze", response_model=terms.Analysis, dependencies=[limits.ANALYSIS])
def analyze(visit: Anyone, given: TextToAnalyse) -> Response:
    """The topic mixture of any text, and each word's topic. Nothing is stored."""
    if given.language and not language_code(given.language):
        raise BadInput(f"{given.language!r} is not a language code such as en, de or pt-BR")
    return JSON(terms.analyse_text(visit.snapshot, given.text, language_code(given.language)))
