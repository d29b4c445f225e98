"""Look at the stored facts of files together: for the import graph, and for calls."""
