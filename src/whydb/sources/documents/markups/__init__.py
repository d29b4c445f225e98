"""A module for each markup language. Each has `outline`, a function of a document's lines."""
