"""Reduce a file to what it says: its tokens and their nesting, without layout or comments.

`tokenizer` does so for code, by the rules that `rules` describes. `plain` does so for other text.
"""
