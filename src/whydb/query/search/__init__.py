"""`search`: any text in, separately ranked tracks out."""
