"""What the owner does to an archive: edit, remove, inspect, export and back up."""
