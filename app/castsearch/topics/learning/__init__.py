"""Fit the topic models."""
