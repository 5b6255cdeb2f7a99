"""Phonetic matching: find where a query may have been misheard."""
