"""Ways into the archive other than a search: trends, topics, terms and one episode."""
