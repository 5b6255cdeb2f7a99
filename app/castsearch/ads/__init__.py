"""Finds sponsor reads, and a show's repeated intro and outro. Text in, spans out."""
