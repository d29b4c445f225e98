"""One request's use of the index: when to refresh it, to wait for it, and to rebuild it."""
