"""Turn each file into rows, in worker processes, and store them."""
