"""The brief of a whole project, for a newcomer."""
