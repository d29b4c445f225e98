"""The outline of AsciiDoc."""

from whydb.patterns import pattern
from whydb.sources.documents.markups.prose import MAX_PLAIN_CHARACTERS, first_paragraph, plain
from whydb.sources.documents.markups.records import Heading, Outline

_HEADING = pattern(r"(={1,6}|#{1,6})[ \t]+(\S.*)")
_UNDERLINE_LEVELS = {"=": 1, "-": 2, "~": 3, "^": 4, "+": 5}
_DELIMITER = pattern(r"-{4,}|\.{4,}|\+{4,}|/{4,}|`{3,}(?=[^`]*$)")
_CODE_STYLE = pattern(r"\[(?:source|listing|literal|verse|,)")
_ATTRIBUTE = pattern(r":([\w-]+):(?:\s+(.*))?$")
# A comment, an attribute, a block's style, title or border, or a macro such as `image::`.
_NO_PROSE = pattern(r"//|:!?[\w-]+!?:(?:\s|$)|\[.*\]$|\.[^\s.]|[=*_]{4,}$|--$|\w+::\S*\[|image:")
_LIST_ITEM = pattern(r"\s*(?:[-*.]+|\d+\.)\s")
_TERM_ENDINGS = ("::", ";;")
_LINK = pattern(r"(?:link:|xref:|https?://)[^\s\[]*\[([^\[\]]*)\]|<<[^<>,]*,([^<>]*)>>")
_ANCHOR = pattern(r"\[\[[^\[\]]*\]\]")
_CONSTRAINED = pattern(r"(?<!\w)([*_])(\w[^*_]*)\1(?!\w)")


def outline(lines: list[str]) -> Outline:
    lines = [line.rstrip() for line in lines]
    headings: list[Heading] = []
    code_lines: set[int] = set()
    no_prose: set[int] = set()
    fields: dict[str, str] = {}
    number, starts_block = 1, True
    while number <= len(lines):
        line, last = lines[number - 1], number
        if heading := _heading(lines, number, starts_block):
            headings.append(heading)
            last = heading.end_line
            no_prose.update(range(number, last + 1))
        elif end := _end_of_code(lines, number, starts_block):
            last = end
            code_lines.update(range(number, last + 1))
        elif _NO_PROSE.match(line):
            no_prose.add(number)
            if len(headings) <= 1 and (attribute := _ATTRIBUTE.match(line)):
                fields[attribute[1]] = attribute[2] or ""
        starts_block = not line or line == "+" or number in no_prose or number in code_lines
        number = last + 1
    skipped = code_lines | no_prose | _author_lines(lines, headings)
    return Outline(headings, code_lines, _plain(first_paragraph(lines, skipped)), fields)


def _heading(lines: list[str], number: int, starts_block: bool) -> Heading | None:
    """In one line, or in the older form: over an underline that is as long as the title."""
    line = lines[number - 1]
    if found := _HEADING.fullmatch(line):
        title = _plain(found[2].removesuffix(f" {found[1]}"))
        return Heading(level=len(found[1]), title=title, line=number, end_line=number)
    underline = lines[number] if number < len(lines) else ""
    level = _UNDERLINE_LEVELS.get(underline[:1])
    if not (level and starts_block and len(underline) > 1 and len(set(underline)) == 1):
        return None
    if abs(len(line) - len(underline)) > 1 or not (line[:1].isalnum() or line.startswith("`")):
        return None
    return Heading(level=level, title=_plain(line), line=number, end_line=number + 1)


def _end_of_code(lines: list[str], number: int, starts_block: bool) -> int | None:
    """The last line of the code or the comment block that starts here."""
    line = lines[number - 1]
    above = lines[number - 2] if number > 1 else ""
    if delimiter := _DELIMITER.match(line):
        if delimiter[0] == line or line.startswith("`"):
            return _line_of(lines, delimiter[0], after=number) or len(lines)
    elif line == "--" and _CODE_STYLE.match(above):
        return _line_of(lines, line, after=number) or len(lines)
    if not (starts_block and line) or _NO_PROSE.match(line):
        return None
    is_literal = line[0].isspace() and not _LIST_ITEM.match(line) and not _is_defined(lines, number)
    if is_literal or _CODE_STYLE.match(above):
        return (_line_of(lines, "", after=number) or len(lines) + 1) - 1
    return None


def _is_defined(lines: list[str], number: int) -> bool:
    """Whether an indented paragraph belongs to the term before it, or is a term."""
    nearby = lines[max(number - 3, 0) : number]
    return any(line.endswith(_TERM_ENDINGS) for line in nearby)


def _line_of(lines: list[str], text: str, after: int) -> int | None:
    try:
        return lines.index(text, after) + 1
    except ValueError:
        return None


def _author_lines(lines: list[str], headings: list[Heading]) -> set[int]:
    """Those right below the document's title name its authors and its revision."""
    if not headings or headings[0].level > 1:
        return set()
    title_end = headings[0].end_line
    return set(range(title_end, _line_of(lines, "", after=title_end) or title_end))


def _plain(text: str) -> str:
    text = _LINK.sub(
        lambda link: link[1] or link[2] or "", _ANCHOR.sub("", text[:MAX_PLAIN_CHARACTERS])
    )
    return plain(_CONSTRAINED.sub(r"\2", text))
