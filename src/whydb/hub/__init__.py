"""Publish repositories to OpenSearch, and read them from there. docs/hub.md has the design."""
