"""`status`: what the index holds."""
