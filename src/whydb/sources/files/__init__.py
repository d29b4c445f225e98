"""List a workspace's files, decide what each one is, and read it."""
