"""The paths and code names that a document spells out, and which of them it holds to be current."""
