"""Tell the owner of new mentions of their saved searches."""
