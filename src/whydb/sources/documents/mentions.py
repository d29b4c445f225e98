"""Find the paths and code names that a piece of prose spells out."""

from whydb.patterns import pattern

_TOKEN = pattern(r"`[^`\n]{2,200}`|[\w./:@-]{3,200}(?:\(\))?")
_NAME = pattern(r"[\w@.-][\w./:@-]*")
_CODE_LIKE = pattern(r"[a-z][A-Z]|\w_\w|\w\w\.[A-Za-z]|\w/\w.*[./]|\(\)$")
_MAX_MENTIONS = 100


def mentions(text: str) -> list[str]:
    """Names in backticks, and bare words that could not be English: `a_b`, `aB`, `a.py`."""
    found = []
    for token in _TOKEN.findall(text):
        if token[0] == "`" or _CODE_LIKE.search(token):
            name = token.strip("`").partition("(")[0].rstrip(".:").removeprefix("./")
            if _NAME.fullmatch(name) and "://" not in name:
                found.append(name)
    return list(dict.fromkeys(found))[:_MAX_MENTIONS]
