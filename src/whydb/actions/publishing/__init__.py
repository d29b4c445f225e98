"""`publish`."""
