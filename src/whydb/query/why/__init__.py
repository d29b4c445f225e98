"""The operation `why`."""
