"""The links of a decision record, and the other records that a sentence names."""

import posixpath
from urllib.parse import unquote

from whydb.patterns import pattern

LINK = pattern(r"\[[^\[\]]*\]\(<?([^()\s<>]+)>?(?: \"[^\"]*\")?\)")
_TARGET = pattern(r"\]\(<?([^()\s<>]+)>?(?: \"[^\"]*\")?\)")
_OTHER_LINKS = pattern(
    r"\b(?:link|xref):([^\s\[:]+)\[[^\[\]]*\]"  # AsciiDoc
    r"|<<([^\s<>,#]+\.adoc)[^<>]*>>"
    r"|\[\[(?:file:)?([^\s\[\]|]+)(?:\]\[[^\[\]]*|\|[^\[\]]*)?\]\]"  # Org, and wikis
    r"|`[^`<>]*<([^\s<>]+)>`_+"  # reStructuredText
    r"|:doc:`(?:[^`<>]*<)?([^\s`<>]+)>?`"
)
_RECORD = pattern(
    rf"(?i)[\s,&:`\[]*?(?:and\s+)?(?:{LINK.pattern}"
    r"|(?P<file>[\w./-]+\.(?:md|rst|adoc|org))\b"
    r"|(?:(?:[a-z]+-)*(?:m?adrs?|decision|record)(?:-[a-z]+)*[\s#_-]*"
    r"|(?=0|\d+(?:-[a-z]|\s*(?:$|[,.;:&|)\]](?!\d)|and\b))))"  # A bare number, but no quantity.
    r"(?P<number>\d{1,9})\b(?:-[a-z][\w-]*)?)[`\]]*"
)


def as_markdown(text: str) -> str:
    """The text with the links of every other markup spelled as Markdown's."""
    return _OTHER_LINKS.sub(lambda link: f"[link]({link[link.lastindex or 0]})", text)


def linked_paths(path: str, text: str) -> list[str]:
    """The paths, relative to the root, of the links that stay inside the workspace."""
    found = (_resolved(path, target) for target in _TARGET.findall(text))
    return list(dict.fromkeys(filter(None, found)))


def leading_records(path: str, text: str) -> list[str]:
    """The paths or numbers of the records that the text starts with: `ADR-1 and [Two](2.md)`."""
    found, position = [], 0
    while record := _RECORD.match(text, position):
        found.append(record["number"] or _resolved(path, record[1] or record["file"]))
        position = record.end()
    return list(filter(None, found))


def _resolved(path: str, link: str) -> str:
    target = unquote(link.partition("#")[0])
    if not target or ":" in target:
        return ""
    joined = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
    return "" if joined.startswith("..") else joined.lstrip("/")
