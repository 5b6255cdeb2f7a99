"""The owner's files and uploads: scan, read and store them."""
