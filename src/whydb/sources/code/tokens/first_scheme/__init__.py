"""Read a file as the first release did, to judge its pins where git has lost the pinned text.

Notes hold fingerprints that were made this way, so nothing in this folder may change what it
returns, and no `.scm` file here may change by a byte. `tests/drift/test_released.py` holds that.
"""
