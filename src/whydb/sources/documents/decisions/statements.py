"""Find the places where a record speaks of its own status, and not of something else's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.documents.decisions.links import as_markdown
from whydb.sources.documents.markups.prose import without_comments
from whydb.sources.documents.parse import Document

_STRUCK_OUT = pattern(r"~~[^~]+~~|<(del|s|strike)>[^<]*</\1>|\[[.\w-]*line-through\]#[^#]*#")
_EMPHASIS = pattern(r"\*+|(?<![\w/])_+|_+(?![\w/.-])|</?(?:b|strong|em|span|br)\b[^<>]*>")
_STATUS = r"(?:(?:decision|current|adr) )?(?:status|statut|estado|stato)"
_STATUS_TITLE = pattern(rf"(?i)[\W\d]*(?:{_STATUS}|state)\s*(?::\s*(.*))?")
_STATUS_LABEL = pattern(rf"(?i)(?:^\W*|[|·•]\s*){_STATUS}\s*(?::+\s*\|?|\|)\s*(.*)")
_FACTS_TITLE = pattern(r"(?i)[\W\d]*(?:meta(?: ?data)?|(?:document )?info(?:rmation)?|details)")
_LINKS_TITLE = pattern(r"(?i)[\W\d]*(?:links|related(?: decisions| adrs)?)")
_BODY_TITLE = pattern(r"(?i)[\W\d]*(?:context|decision|background|problem statement)")
_UNCHECKED = pattern(r"\s*(?:[-+] )?\[ \]")
_TABLE_RULE = pattern(r"[\s|:]*-[\s|:-]*")


class Statements(NamedTuple):
    """Lines without emphasis, comments and struck-out text, and with links as in Markdown."""

    status: list[str]  # What is labelled as its status.
    others: list[str]  # The rest of its head, and its links. They may say what supersedes what.


class _Part(NamedTuple):
    """A heading, and the lines up to the next one of any level."""

    title: str
    level: int
    lines: list[str]


def statements(document: Document) -> Statements:
    meta = document.meta
    status = [_cleaned(meta.status)]
    others = [f"supersedes {as_markdown(other)}" for other in meta.supersedes]
    others += [f"superseded by {as_markdown(other)}" for other in meta.superseded_by]
    head, *parts = _parts(document)
    top_level = min((part.level for part in parts), default=0)
    facts = head.lines
    for position, part in enumerate(parts):
        if position > 1 and part.level > top_level:
            continue  # Such as the status of one of the options.
        if title := _STATUS_TITLE.fullmatch(part.title):
            status += [title[1] or "", *_unwrapped(part.lines)]
        elif _FACTS_TITLE.fullmatch(part.title):
            facts += part.lines
        elif _LINKS_TITLE.fullmatch(part.title):
            others += part.lines
    status += _labelled(facts)
    return Statements(
        status=[line for line in status if line.strip()], others=[*others, *_unwrapped(facts)]
    )


def _parts(document: Document) -> list[_Part]:
    """The first is the head: what stands above the title, and right below it."""
    code_lines = document.outline.code_lines
    prose = ["" if n in code_lines else line for n, line in enumerate(document.lines, 1)]
    lines = [_cleaned(line) for line in without_comments(prose)]
    headings = document.outline.headings
    ends = [*(heading.line - 1 for heading in headings), len(lines)]
    parts = [
        _Part(_cleaned(heading.title), heading.level, lines[heading.end_line : end])
        for heading, end in zip(headings, ends[1:], strict=True)
    ]
    head = lines[: ends[0]]
    if parts and not any(t.fullmatch(parts[0].title) for t in (_STATUS_TITLE, _BODY_TITLE)):
        head += parts.pop(0).lines
    return [_Part("", 0, head), *parts]


def _cleaned(line: str) -> str:
    line = _EMPHASIS.sub("", _STRUCK_OUT.sub("", as_markdown(line[:1000]))).strip()
    return "" if _UNCHECKED.match(line) else re.sub(r"^(?:[-+] )?\[[xX]\]", "", line)


def _unwrapped(lines: list[str]) -> list[str]:
    """Join each line that only continues a sentence to the one before it."""
    joined = [""]
    for line in lines:
        continues = len(joined[-1].split()) > 3 and line[:1].islower()
        if continues or joined[-1].lower().endswith((" by", " by:")):
            joined[-1] += f" {line}"
        else:
            joined.append(line)
    return joined


def _labelled(lines: list[str]) -> Iterator[str]:
    """The values of `Status: …` lines, and of a table's row or column of that name."""
    for position, line in enumerate(lines):
        cells = [cell.strip().lower() for cell in line.split("|")]
        rule, row = [*lines[position + 1 : position + 3], "", ""][:2]
        is_column = "status" in cells and _TABLE_RULE.fullmatch(rule) and _is_header(cells)
        if is_column and row.count("|") == line.count("|"):
            yield row.split("|")[cells.index("status")]
        elif label := _STATUS_LABEL.search(line):
            yield label[1].strip(" |")


def _is_header(cells: list[str]) -> bool:
    """A table of two columns may start with `| Status | Accepted |`, and have no header."""
    named = [cell for cell in cells if cell]
    return len(named) > 2 or named[-1] in ("status", "date", "author", "deciders")
