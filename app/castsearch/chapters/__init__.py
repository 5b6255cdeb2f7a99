"""Cut an episode into chapters, title them, and choose their gists and its summary."""
