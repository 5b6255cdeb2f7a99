"""Transcribing again with a better model, in idle time."""
