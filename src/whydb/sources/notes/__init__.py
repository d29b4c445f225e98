"""Read notes, from their files and from commit messages."""
