"""Topics: the list, one topic, the owner's edits, retraining, and ways to explore the model."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from castsearch.explore import terms
from castsearch.facade.exploring import LONGEST_TEXT
from castsearch.facade.records import Page
from castsearch.manage.listings import Topic
from castsearch.search.answer import Hit
from castsearch.stages.topics.options import FEWEST_TOPICS, LARGEST_SEED, MOST_TOPICS, ModelName, TrainOptions
from castsearch.web import limits
from castsearch.web.access import Anyone, Owner
from castsearch.web.answers import JSON, Cursor, Id, Limit, slice_of

router = APIRouter(tags=["topics"])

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
    archive: Anyone,
    limit: Limit = 100,
    cursor: Cursor = None,
    hidden: Annotated[bool, Query(description="With the token, list hidden topics too.")] = False,
) -> Response:
    """The topics in use, largest first."""
    return JSON(slice_of(archive.topics(hidden=hidden), limit, cursor))


@router.get("/topics/map", response_model=terms.TopicMap)
def topic_map(archive: Anyone, q: Words = "") -> Response:
    """Coordinates on one plane of the LSI space, for the topics, their leading terms and a query."""
    return JSON(archive.topic_map(q))


@router.post("/topics/train", status_code=202, response_model=Training)
def train(archive: Owner, training: Training | None = None) -> Response:
    """Train a new model in the background, as `castsearch train` does. The old one serves until it is ready."""
    training = training or Training()
    archive.request_training(TrainOptions(**training.model_dump()))
    return JSON(training.model_dump(), 202)


@router.get("/topics/{topic_id}", response_model=TopicDetail)
def topic(archive: Anyone, topic_id: Id, limit: Limit = 10) -> Response:
    """A topic in use or retired, with its most typical segments."""
    return JSON(TopicDetail(**vars(archive.topic(topic_id)), top_segments=archive.typical_segments(topic_id, limit)))


@router.patch("/topics/{topic_id}", response_model=Topic)
def edit(archive: Owner, topic_id: Id, changes: TopicEdit) -> Response:
    """Rename, hide or unhide a topic. Retraining keeps the change."""
    archive.edit_topic(topic_id, **changes.model_dump())
    return JSON(archive.topic(topic_id))


@router.get("/terms/related", response_model=Page[terms.RelatedTerm])
def related_terms(archive: Anyone, q: Words, limit: Limit = 10, cursor: Cursor = None) -> Response:
    """The words nearest to the query in the LSI space."""
    return JSON(slice_of(archive.related_terms(q, 100), limit, cursor))


@router.get("/segments/{segment_id}/similar", response_model=Page[Hit])
def similar(archive: Anyone, segment_id: Id, limit: Limit = 10, cursor: Cursor = None) -> Response:
    """The segments nearest to this one in the LSI space, other than its own passage. A score is a cosine."""
    return JSON(slice_of(archive.similar(segment_id, 100), limit, cursor))


@router.post("/analyze", response_model=terms.Analysis, dependencies=[limits.ANALYSIS, limits.COSTLY])
def analyze(archive: Anyone, given: TextToAnalyse) -> Response:
    """The topic mixture of any text, and each word's topic. Nothing is stored."""
    return JSON(archive.analyze(given.text, given.language))
