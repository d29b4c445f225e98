"""Reduce a file to what it says: its tokens and their nesting, without layout or comments.

`readers` chooses how a file is read:

    tree_reader   most code, from its syntax tree and by the rules that `rules` describes
    c             C and C++, from their text
    text_reader   Markdown, YAML and all other text
    first_scheme  any file, as the first release read it

`partial` reads a few lines by the same rules, at less than the cost of the whole file.

Where it is unsure whether something is only layout, it counts.
"""
