"""How to build and test a project, as its own files say."""
