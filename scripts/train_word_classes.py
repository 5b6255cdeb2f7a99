"""Train the small tagger in castsearch.text.word_classes to agree with spaCy's English model, and write its weights.

    python scripts/train_word_classes.py TEXT...

Each TEXT has a paragraph of English on each line. It needs `spacy` and its model `en_core_web_sm`, which the
product does not. It prints the agreement on sentences that were held out.
"""

import argparse
import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import spacy

from castsearch.text.word_classes import ADJECTIVE, NAME, NOUN, OTHER, REACH, WEIGHTS_FILE, features_of, padded

CLASSES = {"NOUN": NOUN, "PROPN": NAME, "ADJ": ADJECTIVE}
USES_WANTED, LEAST_USES, ORDINARY_SHARE = 10, 4, 0.01
WIDTH, HIDDEN, BATCH, EPOCHS, RATE = 10, 48, 512, 5, 0.08
FORGETTING = 0.15  # How often a word is hidden, so that its ending and its neighbours are learnt.
HELD_OUT = 30_000  # Words.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texts", type=Path, nargs="+", metavar="TEXT")
    lines = [line for path in parser.parse_args().texts for line in path.read_text().splitlines()]
    written, classes = tagged(varied_sentences(lines))
    described = {word: features_of(word) for word in dict.fromkeys(padded(written))}
    uses = Counter(feature for word in written[HELD_OUT:] for feature in described[word])
    features = ["", *sorted(feature for feature, count in uses.items() if count >= LEAST_USES)]
    numbers = {feature: row for row, feature in enumerate(features)}
    rows = np.array([[numbers.get(feature, 0) for feature in described[word]] for word in padded(written)])
    vectors, hidden, bias, output = train(rows, classes)
    step = np.abs(vectors).max() / 31  # Coarse steps compress well.
    vectors, hidden = np.rint(vectors / step).astype(np.int8), hidden * step
    names = np.frombuffer("\n".join(features).encode(), np.uint8)
    np.savez_compressed(WEIGHTS_FILE, features=names, vectors=vectors, hidden=hidden, bias=bias, output=output)
    windows = vectors[rows[np.arange(HELD_OUT)[:, None] + np.arange(2 * REACH + 1)]].sum(axis=2)
    found = (np.maximum(windows.reshape(HELD_OUT, -1) @ hidden + bias, 0) @ output).argmax(axis=1)
    print(f"{len(written):,} words; agreement {np.mean(found == classes[:HELD_OUT]):.3f}")


def varied_sentences(lines: list[str]) -> list[str]:
    """Those that hold a word of which there are few examples yet, and a sample of the rest."""
    rng, seen, kept = random.Random(0), Counter[str](), []
    sentences = [sentence for line in lines for sentence in re.split(r"(?<=[.?!]) ", line) if len(sentence) < 250]
    rng.shuffle(sentences)
    for sentence in sentences:
        words = re.findall(r"\b[a-z]{3,}\b", sentence)
        if any(seen[word] < USES_WANTED for word in words) or rng.random() < ORDINARY_SHARE:
            seen.update(words)
            kept.append(" ".join(sentence.split()))
    rng.shuffle(kept)
    return kept


def tagged(sentences: list[str]) -> tuple[list[str], np.ndarray]:
    """Words between spaces, each with the class of its last part: "time" in "part-time", and "cat" in "cat's"."""
    written, classes = [], []
    for document in spacy.load("en_core_web_sm", exclude=["parser", "ner", "lemmatizer"]).pipe(sentences):
        kind = OTHER
        for token in document:
            if token.text[0].isalnum():
                kind = CLASSES.get(token.pos_, OTHER)
            if token.whitespace_ or token.i + 1 == len(document):
                classes.append(kind)
                kind = OTHER
        written += document.text.split()
    return written, np.array(classes)


def train(rows: np.ndarray, classes: np.ndarray) -> list[np.ndarray]:
    """Minimise the cross-entropy with Adagrad. Row 0 stands for an unknown feature, and stays zero."""
    rng, span = np.random.default_rng(0), np.arange(2 * REACH + 1)
    shapes = [(rows.max() + 1, WIDTH), (len(span) * WIDTH, HIDDEN), (HIDDEN,), (HIDDEN, len(CLASSES) + 1)]
    vectors, hidden, bias, output = weights = [rng.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    vectors *= 0.1
    squares = [np.full_like(each, 1.0) for each in weights]
    for _ in range(EPOCHS):
        for batch in np.array_split(rng.permutation(np.arange(HELD_OUT, len(classes))), len(classes) // BATCH):
            used, vectors[0] = rows[batch[:, None] + span], 0
            used[:, :, 0] *= rng.random(used.shape[:2]) > FORGETTING
            windows = vectors[used].sum(axis=2).reshape(len(batch), -1)
            active = np.maximum(windows @ hidden + bias, 0)
            scores = active @ output
            errors = np.exp(scores - scores.max(axis=1, keepdims=True))
            errors /= errors.sum(axis=1, keepdims=True)
            errors[np.arange(len(batch)), classes[batch]] -= 1
            back = errors @ output.T * (active > 0)
            each_use = np.repeat((back @ hidden.T).reshape(-1, WIDTH), used.shape[2], axis=0)
            by_row = np.array([np.bincount(used.ravel(), column, len(vectors)) for column in each_use.T]).T
            gradients = [by_row, windows.T @ back, back.sum(axis=0), active.T @ errors]
            for weight, square, gradient in zip(weights, squares, gradients, strict=True):
                square += gradient**2
                weight -= RATE * gradient / np.sqrt(square)
    vectors[0] = 0
    return weights


if __name__ == "__main__":
    main()
