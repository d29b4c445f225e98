"""`resolve`, with the learning of what a guess means. `query.resolve` ranks the candidates."""
