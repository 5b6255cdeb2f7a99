"""Speakers, times and headings in text that has no markup for them."""
