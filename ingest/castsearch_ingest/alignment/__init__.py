"""Fit a transcript's times to a recording: check the times that it has, or find them from recognised words."""
