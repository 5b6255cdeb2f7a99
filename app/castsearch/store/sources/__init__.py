"""Tables that record where episodes came from."""
