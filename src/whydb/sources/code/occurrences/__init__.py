"""Find where a file has a name, and what its syntax says of each place. Nothing is stored."""
