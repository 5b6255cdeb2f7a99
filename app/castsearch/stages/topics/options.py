"""What to train. It stands alone so that the command line and the API can read it without loading any numerics."""

from dataclasses import dataclass
from typing import Literal, get_args

ModelName = Literal["plsi", "lda", "unigrams", "lsi", "ica"]

MODEL_NAMES: tuple[str, ...] = get_args(ModelName)
FEWEST_TOPICS, MOST_TOPICS = 2, 500
LARGEST_SEED = 2**32 - 1


@dataclass(frozen=True)
class TrainOptions:
    model: str = "plsi"
    topics: int | None = None  # None chooses the number from the data.
    seed: int = 0
    fresh: bool = False  # Start from the text alone, not from the model in use.
