"""The index file, and typed readers of it. No layer above reads it with SQL of its own."""
