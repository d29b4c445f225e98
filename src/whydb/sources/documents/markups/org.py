"""The outline of an Org file."""

import re

from whydb.patterns import pattern
from whydb.sources.documents.markups.prose import MAX_PLAIN_CHARACTERS, first_paragraph, plain
from whydb.sources.documents.markups.records import Heading, Outline

_HEADLINE = pattern(r"(\*+) +(?:(?:TODO|DONE|NEXT|WAITING|CANCELL?ED) +)?(?:\[#\w\] +)?(.*)")
_TAGS = pattern(r":(?:[\w@#%]+:)+")
_PROGRESS = pattern(r"\[\d*(?:%|/\d*)\]")
_BEGIN = pattern(r"\s*#\+begin_(src|example|export|comment)\b", re.IGNORECASE)
_FIXED_WIDTH = pattern(r"\s*:(?: |$)")
_KEYWORD = pattern(r"\s*(?:#\+|:)(\w+):\s+(\S.*)")  # Or a property in a drawer.
# A keyword, a comment, a drawer, a date, or an image.
_NO_PROSE = pattern(r"\s*(?:#(?:[+ ]|$)|:\w+:|(?:SCHEDULED|DEADLINE|CLOSED):|\[\[.*\.(?:svg|png))")
_LINK = pattern(r"\[\[(?:[^\[\]]*\]\[)?([^\[\]]*)\]\]")
_EMPHASIS = pattern(r"(?<![^\s(])([=~*/])(\S(?:[^=~*]{0,200}?\S)?)\1(?![^\s.,;:!?)])")


def outline(lines: list[str]) -> Outline:
    headings: list[Heading] = []
    code_lines: set[int] = set()
    no_prose: set[int] = set()
    fields: dict[str, str] = {}
    tags: list[str] = []
    closing = ""  # Of the block that is open.
    for number, line in enumerate(lines, 1):
        if headline := _HEADLINE.match(line):  # It ends even a block.
            closing = ""
            title, _, last_word = headline[2].rstrip().rpartition(" ")
            if _TAGS.fullmatch(last_word):
                tags += last_word.split(":")
            else:
                title = headline[2]
            title = _plain(_PROGRESS.sub("", title))
            headings.append(Heading(len(headline[1]), title, line=number, end_line=number))
            no_prose.add(number)
        elif closing or _FIXED_WIDTH.match(line):
            code_lines.add(number)
            if line.strip().lower() == closing:
                closing = ""
        elif begin := _BEGIN.match(line):
            code_lines.add(number)
            closing = f"#+end_{begin[1].lower()}"
        elif _NO_PROSE.match(line):
            no_prose.add(number)
            if len(headings) <= 1 and (keyword := _KEYWORD.match(line)):
                fields.setdefault(keyword[1].lower(), keyword[2])
    tags += fields.get("filetags", "").split(":")
    fields["tags"] = ",".join([fields.get("tags", ""), *tags])
    fields["aliases"] = fields.get("roam_aliases", "")
    opening = _plain(first_paragraph(lines, code_lines | no_prose))
    return Outline(headings, code_lines, opening, fields)


def _plain(text: str) -> str:
    return plain(_EMPHASIS.sub(r"\2", _LINK.sub(r"\1", text[:MAX_PLAIN_CHARACTERS])))
