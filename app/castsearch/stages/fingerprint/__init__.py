"""Give every episode the fingerprints that recognise it."""
