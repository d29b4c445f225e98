"""The code track: `signals` gathers candidates and blends a base, and `ranking` orders them."""
