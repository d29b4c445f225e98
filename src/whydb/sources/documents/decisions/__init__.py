"""Architecture decision records: which files are records, and what each says of its status."""
