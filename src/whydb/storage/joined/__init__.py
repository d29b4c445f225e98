"""Several repositories read as one index.

The usual typed readers work on an empty index in memory. Before each query, the rows that it needs
are copied in from the repositories' stores: their own indexes, or the hub. Each repository has a
slot, which goes into the high bits of its ids. The one in slot 0 is the root, and keeps its paths.
The others are mounted, under `whydb://NAME/`.
"""
