"""Parse documents into sections, passages and metadata."""
