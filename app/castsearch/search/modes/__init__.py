"""The plain search modes: keyword, topic and the language models."""
