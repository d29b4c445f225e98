"""`triggers`: the documents and notes that a prompt names."""
