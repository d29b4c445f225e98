"""Give `drift` the files and the history around a pin, and record what it looks up."""
