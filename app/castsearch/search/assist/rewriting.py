"""Change one thing in a typed query, and keep its quotes, ORs, exclusions and filters."""

import re
from collections.abc import Callable, Mapping

from castsearch.search.query import ITEM, QUOTES, Query, take_filter
from castsearch.text.words import find_words, lower


def without_filters(text: str, *names: str) -> str:
    """Return a query without its inline filters: those of these names, or by default all of them."""

    def change(item: re.Match) -> str:
        taken = Query()
        is_named = take_filter(taken, item) and taken.filters and (not names or taken.filters[0][0] in names)
        return "\0" if is_named else item[0]

    return " ".join(re.sub(r"\0(?: OR \0)*", " ", _rewritten(text.replace("\0", " "), change)).split())


def without_quotes(text: str) -> str:
    """Return a query with the words of its phrases set loose. A filter or an exclusion keeps its quotes."""
    items = [item[0] for item in ITEM.finditer(text)]
    beside_or = {
        items[near] for at, item in enumerate(items) if item == "OR" for near in (at - 1, (at + 1) % len(items))
    }

    def change(item: re.Match) -> str:
        if item["quoted"] is None or item["minus"] or item["filter"]:
            return item[0]
        # A comma keeps the words one item, which OR needs. In lower case, none of them is an operator.
        words = [word.lower() if word == "OR" else word.lstrip("-") for word in item["quoted"].split()]
        return f" {(',' if item[0] in beside_or else ' ').join(words)} "

    return _rewritten(text, change)


def with_words(text: str, replacements: Mapping[str, str]) -> str:
    """Return a query with some of the words that it asks for replaced. Each is named in lower case."""

    def change(item: re.Match) -> str:
        if item["minus"] or item["filter"]:
            return item[0]
        typed = item[0]
        for word, start, end in reversed(list(find_words(typed))):
            if (new := replacements.get(lower(word))) is not None:
                typed = typed[:start] + (new.capitalize() if word.istitle() else new) + typed[end:]
        return typed

    return _rewritten(text, change)


def with_spelling(text: str, spelling: str, meant: str | None = None) -> str:
    """Return a query that also accepts a spelling, for one of its words or by default for all."""
    value = (f"{meant}=" if meant else "") + re.sub(f"[{QUOTES}=]", " ", spelling)
    item = f'also:"{value}"' if " " in value else f"also:{value}"
    # After a quote that was left open, the new item's own quote would close it.
    return f"{item} {text.strip()}" if len(re.findall(f"[{QUOTES}]", text)) % 2 else f"{text.strip()} {item}"


def _rewritten(text: str, change: Callable[[re.Match], str]) -> str:
    """Return a query with each of its items changed, and all else as it was typed."""
    return " ".join(ITEM.sub(change, text).split())
