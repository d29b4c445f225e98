"""`embed`: make the vectors for semantic search."""
