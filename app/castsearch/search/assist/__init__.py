"""What a search offers beside its hits: completions, corrections, changed queries, and matching titles."""
