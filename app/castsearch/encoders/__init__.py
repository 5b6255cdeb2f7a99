"""Neural text models: the one that embeds passages, and the one that reranks a question's hits."""
