"""Limits that can be read without loading the HTTP client."""

MAX_URL_LENGTH = 8_000
