"""Find the terms of a note's text that may serve as its anchors.

A prompt that has an anchor brings up the note, whatever its case and punctuation. So `--force` and
`list()` are ordinary words here, and so is a word that one project happens to use seldom.
"""

import re

from whydb import terms
from whydb.patterns import pattern

_CODE_LIKE = pattern(
    r"`([^`\n]{3,60})`|\b([A-Z]{2,}-\d+|[A-Za-z]\w*_\w+|[A-Za-z]*[a-z][A-Z]\w+)\b", re.ASCII
)
_ONLY_IN_CODE = pattern(
    r"""\w_|_\w | [a-z][A-Z] | [A-Z]{2}[a-z]{2}  # max_retries, maxRetries, HTTPError
    | [A-Za-z]-?\d  # E501, ADR-12
    | \w\w(?:\.|::|->|/)\w\w  # os.path, src/pay""",
    re.ASCII | re.VERBOSE,
)
# They have the shape of a name, and are everyday words to a programmer or without their capitals.
_EVERYDAY = frozenset(
    """github gitlab javascript typescript macos ios iphone ipad youtube linkedin mysql postgresql
    sqlite mongodb graphql nodejs node-js powershell devops oauth wifi utf-8 utf8 and-or
    setup teardown cleanup login logout signup checkout timeout callback rollback fallback
    filename username hostname pathname metadata database dataset keyword lifecycle readonly
    whitespace workflow workspace""".split()  # noqa: SIM905
)


def code_like(text: str) -> list[str]:
    """The terms that are written as code: `quoted`, ADR-12, snake_case, camelCase."""
    return list(dict.fromkeys(quoted or bare for quoted, bare in _CODE_LIKE.findall(text)))


def anchors_in(text: str) -> list[str]:
    """Those of them that nobody writes by chance."""
    return [
        term
        for term in code_like(text)
        if _ONLY_IN_CODE.search(term) and terms.phrase_key(term).replace(" ", "-") not in _EVERYDAY
    ]
