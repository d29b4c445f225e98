"""The command that runs a test, where the project's files tell how its tests are run."""
