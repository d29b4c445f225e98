"""What the hooks tell an agent unasked."""
