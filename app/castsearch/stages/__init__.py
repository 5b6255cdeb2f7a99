"""What is derived from an episode."""
