"""Local caches of the database that search reads, and the snapshot that holds them."""
