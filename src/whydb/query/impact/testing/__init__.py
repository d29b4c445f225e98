"""Choose the tests to run for some code, or for a change."""
