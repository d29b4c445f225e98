"""Read C and C++ from their text.

Macros defeat the grammar in much sound code, and how it recovers depends on the layout. The tokens
themselves do not, and in these languages they spell out all nesting.
"""
