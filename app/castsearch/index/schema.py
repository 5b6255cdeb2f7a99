"""The Tantivy index: its fields, and what each holds for a segment. Text arrives already analysed."""

from collections.abc import Sequence
from pathlib import Path

import tantivy

from castsearch.index.catalog import UNDATED

BRIDGE_WORDS = 24  # How far to each side of a cut a phrase is compared.
POSITION_BITS = 22
NO_ROW = -1

_SHORT_SEGMENT = 40


def _build_schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field("words", tokenizer_name="whitespace")
    builder.add_text_field("bridge", tokenizer_name="whitespace")
    # What lower case and spaces lose: "IT", ".net", and "wi-fi" for two words that are tied together.
    builder.add_text_field("written", tokenizer_name="whitespace", index_option="basic")
    # An episode's own text, as terms and as words. It is in its first segment's document, or in one with no row.
    for name in ("title", "notes"):
        builder.add_text_field(f"{name}_terms", tokenizer_name="whitespace", index_option="freq")
        builder.add_text_field(f"{name}_words", tokenizer_name="whitespace")
    for name in ("row", "episode", "show", "speaker"):
        builder.add_integer_field(name, indexed=True, fast=True)
    for name in ("segment", "newest", "oldest", "added"):
        builder.add_integer_field(name, fast=True)
    return builder.build()


SCHEMA = _build_schema()


def open_index(files: Path, *, create: bool = False) -> tantivy.Index:
    path = files / "tantivy"
    if create:
        path.mkdir()
    index = tantivy.Index(SCHEMA, str(path)) if create else tantivy.Index.open(str(path))
    index.config_reader("manual")
    return index


def padding(word_count: int) -> str:
    """Lengthen a short turn, or BM25 would put a bare "Kubernetes?" above everything said about it."""
    return " _" * ((_SHORT_SEGMENT - word_count) // 2)


def bridge(before: Sequence[str], after: Sequence[str]) -> list[str]:
    """The words around a cut, with the two that meet there fused, so only a phrase that crosses it can match."""
    return [*before[-BRIDGE_WORDS:-1], f"{before[-1]}|{after[0]}", *after[1:BRIDGE_WORDS]]


def sort_keys(published: int, added: int, position: int) -> dict[str, int]:
    """Make each order's key. It sorts descending, with undated episodes last and an episode's segments in order."""
    times = {"newest": published, "oldest": UNDATED if published == UNDATED else -published, "added": added}
    return {name: (value << POSITION_BITS) - position for name, value in times.items()}
