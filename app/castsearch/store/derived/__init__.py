"""Tables of what the stages derive from episodes."""
