"""Podcast feeds: subscribe, refresh, and save what they list."""
