; reading.py reads the whole file from its root.
[(program) (ERROR)] @expand
