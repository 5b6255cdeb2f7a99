"""What is known about an episode on disk. `episode.describe` gathers it from every source."""
