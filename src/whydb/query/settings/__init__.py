"""What the settings say of contexts and collections."""
