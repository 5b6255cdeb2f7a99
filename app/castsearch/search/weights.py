"""Load the ranking's weights and thresholds. weights.toml says what each one is."""

import tomllib
from pathlib import Path
from types import SimpleNamespace

PATH = Path(__file__).with_suffix(".toml")
TABLES = {name: SimpleNamespace(**table) for name, table in tomllib.loads(PATH.read_text("utf-8")).items()}
RETRIEVE, FEATURES, FIRST_GUESS = TABLES["retrieve"], TABLES["features"], TABLES["first_guess"]
SCORE, RERANK, PHONETIC = TABLES["score"], TABLES["rerank"], TABLES["phonetic"]
QUESTIONS, CONVERSATION, WINDOW = TABLES["questions"], TABLES["conversation"], TABLES["window"]
READ_CONVERSATION, READ_PROSE = TABLES["read_conversation"], TABLES["read_prose"]
MISHEARING = TABLES["mishearing"]
