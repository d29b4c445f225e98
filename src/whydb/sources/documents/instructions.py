"""Read what an instruction file says itself, and which other files it takes in."""

import posixpath
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.documents.parse import Document

_SETUP_BLOCK = pattern(r"(?s)<!-- whydb:begin -->.*?<!-- whydb:end -->")
_COMMENT = pattern(r"(?s)<!--.*?(?:-->|\Z)")
_CODE_SPAN = pattern(r"`[^`]*`")
_IMPORT = pattern(r"(?<![^\s(*_])@([\w./-]*\w)")
_NAMED_FILE = r"[\w./-]*(?:AGENTS|CLAUDE|GEMINI|copilot-instructions)\.md"
# A line that only leads to another file, or the sentence that `claude /init` opens every file with.
_SAYS_NOTHING = pattern(
    rf"[\s>*-]*(?:(?:@[\w./~-]+\s*)*|{_NAMED_FILE}"
    rf"|(?i:(?:please |always )?(?:see|read|follow|refer to|use))\b.{{0,60}}{_NAMED_FILE}.{{0,80}}"
    r"|(?i:see|read|follow) @[\w./-]+"
    r"|This file provides guidance to .{1,60} when working with code in this repository\.)"
)


class Content(NamedTuple):
    text: str  # Without its title. Empty for a file that only leads to others.
    imports: list[str]  # The paths of its `@path` imports, from the root.


def without_setup_block(text: str) -> str:
    """What `whydb setup` wrote is not the project's knowledge. Lines keep their numbers."""
    return _SETUP_BLOCK.sub(lambda block: "\n" * block[0].count("\n"), text)


def content(path: str, document: Document) -> Content:
    headings, code_lines = document.outline.headings, document.outline.code_lines
    heading_lines = {n for heading in headings for n in range(heading.line, heading.end_line + 1)}
    title_lines = range(headings[0].line, headings[0].end_line + 1) if headings else ()
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), "\n".join(document.lines))
    own: dict[int, str] = {}
    imports = []
    for number, line in enumerate(text.split("\n"), 1):
        if number not in code_lines:
            imports += _IMPORT.findall(_CODE_SPAN.sub("", line))
        if not _SAYS_NOTHING.fullmatch(line.rstrip()) and number not in title_lines:
            own[number] = line.rstrip()
    folder = posixpath.dirname(path)
    paths = (posixpath.normpath(posixpath.join(folder, written)) for written in imports)
    return Content(
        text="" if heading_lines.issuperset(own) else "\n".join(own.values()),
        imports=[path for path in dict.fromkeys(paths) if not path.startswith(("../", "/"))],
    )
