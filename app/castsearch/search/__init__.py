"""The query language, the rankers and what a hit shows."""
