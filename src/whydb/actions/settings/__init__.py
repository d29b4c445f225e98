"""Add and remove contexts and collections."""
