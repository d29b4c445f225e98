"""`report`: candidates for a closer look."""
