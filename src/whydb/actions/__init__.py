"""The operations that write, a folder each. They take a `Session`; a question takes a reader."""
