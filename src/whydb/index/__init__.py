"""Write the index: notice what changed, read it, and link it up. `storage` reads the result."""
