"""Run git, and read its commits and diffs."""
