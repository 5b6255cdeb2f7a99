"""The default search mode, which weighs every kind of evidence."""
