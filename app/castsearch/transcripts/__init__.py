"""An episode's text: storing it, and the owner's corrections to it."""
