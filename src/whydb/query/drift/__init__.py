"""`drift`: which notes can still be trusted."""
