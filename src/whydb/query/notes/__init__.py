"""`note list`."""
