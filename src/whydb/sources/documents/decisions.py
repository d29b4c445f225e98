"""Read an architecture decision record's status and links, in Nygard's or MADR's form."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import unquote

from whydb.patterns import pattern
from whydb.sources.documents.metadata import Metadata
from whydb.sources.documents.sections import Section
from whydb.sources.documents.statuses import DecisionStatus

_STATUS_LINE = pattern(r"^[\s*:-]{0,8}status[*\s]{0,4}:[*\s]{0,4}(.+)", re.I | re.M)
_STATUS = pattern(r"\b(draft|proposed|accepted|rejected|deprecated|super[sc]eded)\b", re.I)
_SUCCESSION = pattern(r"\bsuper[sc]ede(s|d by)\b(.*)", re.I)
_LINK = pattern(r"\]\(<?([^()\s<>]+)>?(?: \"[^\"]*\")?\)")


class Decision(NamedTuple):
    status: str | None
    successors: list[str]  # Each a path, or a record's number.
    predecessors: list[str]
    links: list[str]  # Paths relative to the root.


def decision(path: str, lines: list[str], sections: list[Section], meta: Metadata) -> Decision:
    text = "\n".join(lines)
    statements = _status_statements(text, lines, sections, meta)
    successors: list[str] = []
    predecessors: list[str] = []
    for verb_ending, rest_of_line in _SUCCESSION.findall(statements):
        records = _links(path, rest_of_line) or re.findall(r"\d+", rest_of_line)[:1]
        if verb_ending.lower() == "s":  # "supersedes", and not "superseded by".
            predecessors += records
        else:
            successors += records
    status = None
    if successors:
        status = DecisionStatus.SUPERSEDED.value
    elif found := _STATUS.search(statements):
        status = found[1].lower().replace("superceded", "superseded")
    return Decision(
        status=status, successors=successors, predecessors=predecessors, links=_links(path, text)
    )


def _status_statements(text: str, lines: list[str], sections: list[Section], meta: Metadata) -> str:
    """The lines that may state a record's status or what it supersedes, the frontmatter's first."""
    statements = [meta.status]
    statements += [f"supersedes {other}" for other in meta.supersedes]
    if status_line := _STATUS_LINE.search(text):
        statements.append(status_line[1])
    for section in sections:
        if section.name in ("status", "links"):
            statements += lines[section.line : section.end_line]
    return "\n".join(statements)


def _links(path: str, text: str) -> list[str]:
    """The paths, relative to the root, of the Markdown links that stay inside the workspace."""
    found = []
    for link in _LINK.findall(text):
        target = unquote(link.partition("#")[0])
        if target and ":" not in target:
            joined = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
            if not joined.startswith(".."):
                found.append(joined.lstrip("/"))
    return list(dict.fromkeys(found))
