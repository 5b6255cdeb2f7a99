"""Append episodes to a catalog and its Tantivy index, and publish both."""

import contextlib
import os
import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tantivy

from castsearch.index import schema
from castsearch.index.catalog import ENTRY, FILES, ROW, TOKEN, UNDATED, Catalog, Manifest
from castsearch.index.vocabulary import describe_words
from castsearch.store.listings import ChangedEpisode
from castsearch.store.notes import EpisodeText
from castsearch.store.segments import StoredSegment
from castsearch.text.languages import DEFAULT_LANGUAGE
from castsearch.text.marks import CAPITAL, CAPITALS, DOTTED, DOUBTED, JOINED, TURN_END, doubt_key, marked_words
from castsearch.text.words import chunks, is_unspaced

_WRITER_BYTES = 200_000_000
_MOST_CHUNKS_REMEMBERED = 1_000_000
_MOST_NOTES = 20_000  # Characters.
_PACKED = struct.Struct("=IB")  # A word's number and its marks, so that one look-up gives both.
_IS_WRITTEN_SPECIALLY = bytes(bool(mark & (CAPITALS | DOTTED | JOINED)) for mark in range(256))
_WITHOUT_CASE = bytes(mark & ~(CAPITAL | CAPITALS) for mark in range(256))


class _WordNumbers(dict[str, bytes]):
    """Maps a chunk of text in one language to its words' numbers and marks, packed, noting the words that are new."""

    def __init__(self, known: dict[str, int], first_free: int) -> None:
        self.known, self.first_free = known, first_free
        self.new: list[str] = []

    def __missing__(self, chunk: str) -> bytes:
        words, marks = marked_words(chunk)
        for word in words:
            if word not in self.known:
                self.known[word] = self.first_free + len(self.new)
                self.new.append(word)
        self[chunk] = packed = b"".join(map(_PACKED.pack, map(self.known.__getitem__, words), marks))
        return packed

    def of(self, pieces: list[str]) -> tuple[list[int], bytearray]:
        """Return the numbers and the marks of these chunks' words."""
        packed = bytearray().join(map(self.__getitem__, pieces))
        marks = packed[_PACKED.size - 1 :: _PACKED.size]
        del packed[_PACKED.size - 1 :: _PACKED.size]
        return memoryview(packed).cast("I").tolist(), marks


class _Words(NamedTuple):
    """One segment's text."""

    tokens: list[int]
    marks: bytearray


class Indexer:
    """Writes episodes to one cache. The caller holds the cache's lock."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder, self.manifest = folder, manifest
        catalog = Catalog(folder, manifest)
        self._files, self._vocabulary = catalog.files, catalog.vocabulary
        self._speakers = {name: number for number, name in enumerate(catalog.speakers)}
        self._tokens, self._rows, self._entries = len(catalog.tokens), len(catalog.rows), len(catalog.entries)
        self._passages = catalog.passage_count
        self._indexed = set(catalog.entries["episode_id"].tolist())
        self._numbers: dict[str, _WordNumbers] = {}
        self._pending = {name: bytearray() for name in FILES}
        self._writer = schema.open_index(self._files).writer(_WRITER_BYTES, num_threads=1)
        # A run killed between Tantivy's commit and ours left documents that no row describes.
        orphans = tantivy.Query.range_query(schema.SCHEMA, "row", tantivy.FieldType.Integer, self._rows)
        self._writer.delete_documents_by_query(orphans)

    def put(
        self,
        episode: ChangedEpisode,
        text: EpisodeText | None,
        segments: Sequence[StoredSegment],
        doubts: frozenset[int],
    ) -> None:
        """Replace what is held of an episode. With no title and notes, it is only taken out."""
        if episode.id in self._indexed:
            self._writer.delete_documents_by_term("episode", episode.id)
        elif text is None:
            return
        self._indexed.add(episode.id)
        published = int(episode.published.timestamp()) if episode.published else UNDATED
        passages = segments[-1].passage + 1 if segments else 0
        about = (episode.id, episode.show_id, published, episode.revision)
        entry = (*about, self._rows, len(segments), self._passages, passages, bool(text and text.recognised))
        if text is not None:
            documents = self._documents(episode, published, segments, doubts) or [_without_speech(episode, published)]
            self._add_title_and_notes(documents[0], text, episode.language or DEFAULT_LANGUAGE)
            for document in documents:
                self._writer.add_document(document)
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
        self.manifest = replace(self.manifest, position=position, sizes=sizes)
        if publish:  # Each of Tantivy's commits makes a segment, which every search must then visit.
            self._writer.commit()
            self.manifest.publish(self._folder)

    def close(self) -> None:
        self._writer.wait_merging_threads()

    def _documents(
        self, episode: ChangedEpisode, published: int, segments: Sequence[StoredSegment], doubts: frozenset[int]
    ) -> list[tantivy.Document]:
        """Append the segments to the catalog, and return their documents."""
        with self._numbering(episode.language or DEFAULT_LANGUAGE) as numbers_of:
            texts = self._number_words(segments, numbers_of)
        if doubts:
            self._mark_doubts(texts, doubts)
        rows, documents = [], []
        added = int(100 * episode.transcript_added.timestamp()) if episode.transcript_added else 0  # Many a second.
        for position, (segment, own) in enumerate(zip(segments, texts, strict=True)):
            following = texts[position + 1].tokens if segment.continues and position + 1 < len(texts) else []
            if own.marks and not following:
                own.marks[-1] |= TURN_END
            speaker = self._number_speaker(segment.speaker)
            numbers = {"row": self._rows, "segment": segment.id, "episode": episode.id, "show": episode.show_id}
            numbers |= {"speaker": speaker, **schema.sort_keys(published, added, position)}
            documents.append(self._document(own, following, numbers))
            rows.append((segment.id, self._tokens, self._entries, self._passages + segment.passage, speaker))
            self._rows, self._tokens = self._rows + 1, self._tokens + len(own.tokens)
        self._pending["rows"] += np.array(rows, ROW).tobytes()
        self._pending["tokens"] += np.fromiter(chain.from_iterable(own.tokens for own in texts), TOKEN).tobytes()
        self._pending["marks"] += b"".join(own.marks for own in texts)
        return documents

    def _document(self, own: _Words, following: list[int], numbers: dict[str, int]) -> tantivy.Document:
        document, vocabulary = _numbered(numbers), self._vocabulary
        words = list(map(vocabulary.spellings.__getitem__, own.tokens))
        terms = " ".join(map(vocabulary.word_terms.__getitem__, own.tokens))
        document.add_text("terms", terms + schema.padding(len(words)))
        document.add_text("words", " ".join(words))
        if written := _written_forms(words, own.marks):
            document.add_text("written", " ".join(written))
        if words and following:
            after = [vocabulary.spellings[token] for token in following[: schema.BRIDGE_WORDS]]
            document.add_text("bridge", " ".join(schema.bridge(words, after)))
        return document

    def _add_title_and_notes(self, document: tantivy.Document, text: EpisodeText, language: str) -> None:
        """Their words join the vocabulary, so that a query finds them as it finds speech. They are never tokens."""
        for name, written in (("title", text.title), ("notes", (text.notes or "")[:_MOST_NOTES])):
            with self._numbering(language) as numbers:
                words, _ = numbers.of(chunks(written))
            document.add_text(f"{name}_terms", " ".join(map(self._vocabulary.word_terms.__getitem__, words)))
            document.add_text(f"{name}_words", " ".join(map(self._vocabulary.spellings.__getitem__, words)))

    @contextlib.contextmanager
    def _numbering(self, language: str) -> Iterator[_WordNumbers]:
        """Give a language's numbers, and then add the words that were new to the vocabulary."""
        if language not in self._numbers or len(self._numbers[language]) > _MOST_CHUNKS_REMEMBERED:
            prefix, vocabulary = f"{language}:", self._vocabulary
            known = {vocabulary.words[at]: at for at, t in enumerate(vocabulary.word_terms) if t.startswith(prefix)}
            self._numbers[language] = _WordNumbers(known, 0)
        numbers = self._numbers[language]
        numbers.first_free, numbers.new = len(self._vocabulary.words), []
        yield numbers
        if numbers.new:
            lines = describe_words(numbers.new, language)
            self._vocabulary.extend(lines)
            self._pending["words"] += "".join(f"{line}\n" for line in lines).encode()

    def _number_words(self, segments: Sequence[StoredSegment], numbers: _WordNumbers) -> list[_Words]:
        texts = []
        for position, segment in enumerate(segments):
            # A pair of characters may straddle a cut, so the next segment lends its first.
            lent = segments[position + 1].text[:1] if segment.continues and position + 1 < len(segments) else ""
            straddles = is_unspaced(lent) and is_unspaced(segment.text[-1:])
            pieces = chunks(segment.text + lent * straddles)
            tokens, marks = numbers.of(pieces)
            if straddles:
                del tokens[-1], marks[-1]
            is_shouted = len(pieces) > 2 and segment.text.isupper()  # As television captions are.
            texts.append(_Words(tokens, marks.translate(_WITHOUT_CASE) if is_shouted else marks))
        return texts

    def _mark_doubts(self, texts: list[_Words], doubts: frozenset[int]) -> None:
        before = ""
        for own in texts:
            for at, word in enumerate(map(self._vocabulary.words.__getitem__, own.tokens)):
                own.marks[at] |= DOUBTED * (doubt_key(before, word) in doubts)
                before = word

    def _number_speaker(self, name: str | None) -> int:
        if name is None:
            return -1
        name = name.replace("\n", " ")
        if name not in self._speakers:
            self._speakers[name] = len(self._speakers)
            self._pending["speakers"] += f"{name}\n".encode()
        return self._speakers[name]


def _numbered(numbers: dict[str, int]) -> tantivy.Document:
    document = tantivy.Document()
    for name, number in numbers.items():
        document.add_integer(name, number)
    return document


def _without_speech(episode: ChangedEpisode, published: int) -> tantivy.Document:
    """Make the document of an episode that has no transcript, so that its title and notes are found."""
    numbers = {"row": schema.NO_ROW, "episode": episode.id, "show": episode.show_id}
    return _numbered(numbers | schema.sort_keys(published, 0, 0))


def _written_forms(words: list[str], marks: bytearray) -> list[str]:
    """List what the `written` field holds for a segment."""
    forms, special, at = [], marks.translate(_IS_WRITTEN_SPECIALLY), -1
    while (at := special.find(1, at + 1)) >= 0:
        forms += [words[at].upper()] if marks[at] & CAPITALS else []
        forms += [f".{words[at]}"] if marks[at] & DOTTED else []
        forms += ["-".join(words[at : at + 2])] if marks[at] & JOINED else []
    return forms
