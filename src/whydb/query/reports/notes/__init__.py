"""`report notes`: the notes that want tidying."""
