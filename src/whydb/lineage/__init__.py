"""Follow code backwards through the history, by its tokens.

    walk          goes from commit to commit, and writes the `trail`
    repository    reads the versions of files from git
    matching      finds what a piece of code was before one commit, through
                  `definitions`, `blocks`, `fragments` and `files`
    descents      says what the commit did to it, with the help of `differences`

A version is parsed only where the text of the code differs from that in the next one.
"""
