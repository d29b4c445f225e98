"""`uses`: every read, write, call and import of a symbol or a field."""
