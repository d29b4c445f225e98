"""Tell what language a file is in, and give its code in a form that the grammar can read.

`Languages.view(path, text)` in `choosing` is the one way in. Each text of a view has the file's
own lines, so nothing after it converts line numbers.
"""
