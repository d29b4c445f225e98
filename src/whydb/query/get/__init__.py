"""`get`: the content behind refs."""
