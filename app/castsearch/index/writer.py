"""Append episodes to a catalog and its Tantivy index, and publish both."""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import tantivy

from castsearch.index import schema
from castsearch.index.catalog import ENTRY, FILES, ROW, TOKEN, UNDATED, Catalog, Manifest
from castsearch.index.vocabulary import describe_words
from castsearch.store.listings import ChangedEpisode
from castsearch.store.segments import StoredSegment
from castsearch.text.languages import DEFAULT_LANGUAGE
from castsearch.text.words import chunks, is_unspaced, split_words

_WRITER_BYTES = 200_000_000
_MOST_CHUNKS_REMEMBERED = 1_000_000


class _WordNumbers(dict[str, tuple[int, ...]]):
    """Maps a chunk of text in one language to its words' numbers, noting the words that are new."""

    def __init__(self, known: dict[str, int], first_free: int) -> None:
        self.known, self.first_free = known, first_free
        self.new: list[str] = []

    def __missing__(self, chunk: str) -> tuple[int, ...]:
        if len(self) > _MOST_CHUNKS_REMEMBERED:
            self.clear()
        words = split_words(chunk)
        for word in words:
            if word not in self.known:
                self.known[word] = self.first_free + len(self.new)
                self.new.append(word)
        self[chunk] = numbers = tuple(map(self.known.__getitem__, words))
        return numbers


class Indexer:
    """Writes episodes to one cache. The caller holds the cache's lock."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder, self.manifest = folder, manifest
        catalog = Catalog(folder, manifest)
        self._files, self._vocabulary = catalog.files, catalog.vocabulary
        self._speakers = {name: number for number, name in enumerate(catalog.speakers)}
        self._tokens, self._rows, self._entries = len(catalog.tokens), len(catalog.rows), len(catalog.entries)
        self._passages = catalog.passage_count
        self._indexed = set(catalog.entry_of_episode)
        self._numbers: dict[str, _WordNumbers] = {}
        self._pending = {name: bytearray() for name in FILES}
        self._writer = schema.open_index(self._files).writer(_WRITER_BYTES, num_threads=1)
        # A run killed between Tantivy's commit and ours left documents that no row describes.
        orphans = tantivy.Query.range_query(schema.SCHEMA, "row", tantivy.FieldType.Integer, self._rows)
        self._writer.delete_documents_by_query(orphans)

    def put(self, episode: ChangedEpisode, segments: Sequence[StoredSegment]) -> None:
        """Replace what is held of an episode. With no segments, it is only taken out."""
        if episode.id in self._indexed:
            self._writer.delete_documents_by_term("episode", episode.id)
        elif not segments:
            return
        self._indexed.add(episode.id)
        published = int(episode.published.timestamp()) if episode.published else UNDATED
        passages = segments[-1].passage + 1 if segments else 0
        about = (episode.id, episode.show_id, published, episode.revision)
        entry = (*about, self._rows, len(segments), self._passages, passages)
        if segments:
            self._put_segments(episode, published, segments)
        self._pending["entries"] += np.array([entry], ENTRY).tobytes()
        self._entries, self._passages = self._entries + 1, self._passages + passages

    def commit(self, position: tuple[int, int], *, publish: bool) -> None:
        sizes = {}
        for name, data in self._pending.items():
            with (self._files / name).open("r+b") as file:
                file.seek(self.manifest.sizes[name])
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
                sizes[name] = file.tell()
            data.clear()
        self._writer.commit()
        self.manifest = replace(self.manifest, position=position, sizes=sizes)
        if publish:
            self.manifest.publish(self._folder)

    def close(self) -> None:
        self._writer.wait_merging_threads()

    def _put_segments(self, episode: ChangedEpisode, published: int, segments: Sequence[StoredSegment]) -> None:
        tokens = self._number_words(segments, episode.language or DEFAULT_LANGUAGE)
        seconds = episode.transcript_added.timestamp() if episode.transcript_added else 0
        added, rows = int(100 * seconds), []  # Many arrive in one second.
        for position, (segment, own) in enumerate(zip(segments, tokens, strict=True)):
            following = tokens[position + 1] if segment.continues and position + 1 < len(tokens) else []
            speaker = self._number_speaker(segment.speaker)
            numbers = {"row": self._rows, "segment": segment.id, "episode": episode.id, "show": episode.show_id}
            numbers |= {"speaker": speaker, "length": len(own), **schema.sort_keys(published, added, position)}
            self._writer.add_document(self._document(own, following, numbers))
            rows.append((segment.id, self._tokens, self._entries, self._passages + segment.passage, speaker))
            self._rows, self._tokens = self._rows + 1, self._tokens + len(own)
        self._pending["rows"] += np.array(rows, ROW).tobytes()
        self._pending["tokens"] += np.fromiter(chain.from_iterable(tokens), TOKEN).tobytes()

    def _document(self, tokens: list[int], following: list[int], numbers: dict[str, int]) -> tantivy.Document:
        document, vocabulary = tantivy.Document(), self._vocabulary
        words = list(map(vocabulary.folded.__getitem__, tokens))
        terms = " ".join(map(vocabulary.word_terms.__getitem__, tokens))
        document.add_text("terms", terms + schema.padding(len(tokens)))
        document.add_text("words", " ".join(words))
        if words and following:
            after = [vocabulary.folded[token] for token in following[: schema.BRIDGE_WORDS]]
            document.add_text("bridge", " ".join(schema.bridge(words, after)))
        for name, number in numbers.items():
            document.add_integer(name, number)
        return document

    def _number_words(self, segments: Sequence[StoredSegment], language: str) -> list[list[int]]:
        if language not in self._numbers:
            prefix, vocabulary = f"{language}:", self._vocabulary
            known = {vocabulary.words[at]: at for at, t in enumerate(vocabulary.word_terms) if t.startswith(prefix)}
            self._numbers[language] = _WordNumbers(known, 0)
        numbers = self._numbers[language]
        numbers.first_free, numbers.new = len(self._vocabulary.words), []
        tokens = []
        for position, segment in enumerate(segments):
            # A pair of characters may straddle a cut, so the next segment lends its first.
            lent = segments[position + 1].text[:1] if segment.continues and position + 1 < len(segments) else ""
            straddles = is_unspaced(lent) and is_unspaced(segment.text[-1:])
            own = list(chain.from_iterable(map(numbers.__getitem__, chunks(segment.text + lent * straddles))))
            tokens.append(own[:-1] if straddles else own)
        lines = describe_words(numbers.new, language)
        self._vocabulary.extend(lines)
        self._pending["words"] += "".join(f"{line}\n" for line in lines).encode()
        return tokens

    def _number_speaker(self, name: str | None) -> int:
        if name is None:
            return -1
        name = name.replace("\n", " ")
        if name not in self._speakers:
            self._speakers[name] = len(self._speakers)
            self._pending["speakers"] += f"{name}\n".encode()
        return self._speakers[name]
