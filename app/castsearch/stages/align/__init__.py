"""Fit the times of a transcript that we did not make to our copy of its audio."""
