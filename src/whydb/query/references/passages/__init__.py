"""The passages of documents that name some code, and those that a change may have made false."""
