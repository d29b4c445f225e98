"""The one way in. Every door runs a row of `operations` through an `Engine`."""
