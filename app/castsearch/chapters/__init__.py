"""Cut an episode into chapters, and title them."""
