"""What ties documents to the code that they name, for `drift`, `brief`, `search` and hooks."""
