"""Rank code for a pasted report. `signals` blends what the other modules find."""
