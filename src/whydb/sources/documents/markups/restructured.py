"""The outline of reStructuredText, and of plain text with underlined headings."""

from itertools import pairwise

from whydb.patterns import pattern
from whydb.sources.documents.markups.prose import first_paragraph, plain
from whydb.sources.documents.markups.records import Heading, Outline
from whydb.sources.files.text import indentation

_NOT_A_PARAGRAPH = ("..", ":", " ", "<!--")  # A directive, a field, a quotation or a comment.
_ADORNMENT = pattern(r"([=\-~^\"'`#*+:._])\1{2,}\s*$")
_MARGIN = pattern(r"\s*(?:(?:[-*+]|\(?(?:\d+|#)[.)])\s+)?")  # With a list's bullet.
_DIRECTIVE = pattern(r"\.\.\s+([\w:-]+?)\s?::(?:\s|$)")
_CODE_DIRECTIVE = pattern(
    r"code(?:-block|-cell|-tab)?|sourcecode|parsed-literal|doctest|test(?:code|output|setup|cleanup)"
    r"|ipython|jupyter-execute|console|prompt|plot|math|raw|graphviz|digraph|mermaid|uml"
)
_FIELD = pattern(r":([\w -]{1,40}):\s+(\S.*)")


def outline(lines: list[str]) -> Outline:
    headings = _headings(lines)
    heading_lines = {n for heading in headings for n in range(heading.line, heading.end_line + 1)}
    code_lines = _code_lines(lines, heading_lines)
    opening = first_paragraph(lines, heading_lines | code_lines, _NOT_A_PARAGRAPH)
    return Outline(headings, code_lines, plain(opening), _fields(lines, heading_lines))


def _headings(lines: list[str]) -> list[Heading]:
    """A heading is an underlined title. Each new style of adornment is one level deeper."""
    headings: list[Heading] = []
    levels: dict[tuple[str, bool], int] = {}  # By the character, and whether it also overlines.
    for title_line, (title, underline) in enumerate(pairwise(lines), 1):
        if not _ADORNMENT.match(underline) or not title.strip() or _ADORNMENT.match(title):
            continue
        line_above = title_line - 1
        above = ""
        if line_above > (headings[-1].end_line if headings else 0):
            above = lines[line_above - 1].rstrip()
        overlined = above == underline.rstrip()
        if not overlined and (above or title[0].isspace()):
            continue
        heading = Heading(
            level=levels.setdefault((underline[0], overlined), len(levels) + 1),
            title=plain(title),
            line=line_above if overlined else title_line,
            end_line=title_line + 1,
        )
        headings.append(heading)
    return headings


def _code_lines(lines: list[str], heading_lines: set[int]) -> set[int]:
    """Literal blocks, doctests, and the directives that hold code."""
    found: set[int] = set()
    for number, line in enumerate(lines, 1):
        if number in found or number in heading_lines or not ("::" in line or ">>>" in line):
            continue
        margin = _MARGIN.match(line)
        column = len(margin[0].expandtabs()) if margin else 0
        text = line.expandtabs()[column:].rstrip()
        if directive := _DIRECTIVE.match(text):
            if _CODE_DIRECTIVE.fullmatch(directive[1].lower()):
                found.update(range(number, _end_of_block(lines, number, column) + 1))
                continue
            text = text[directive.end() :]  # As in `.. note:: For example::`.
            column = _column_of_body(lines, number, column)
        if text.startswith(">>>"):
            found.update(range(number, _end_of_paragraph(lines, number) + 1))
        elif text.endswith("::") and not "".join(lines[number : number + 1]).strip():
            found.update(range(number + 2, _end_of_block(lines, number, column) + 1))
    return found


def _column_of_body(lines: list[str], directive_line: int, column: int) -> int:
    """Where a directive's own text stands, if not all that follows it is a literal block."""
    body = lines[directive_line : _end_of_block(lines, directive_line, column)]
    columns = [indentation(line.expandtabs()) for line in body if line.strip()]
    return min(columns) if columns and min(columns) < columns[0] else column


def _end_of_block(lines: list[str], after: int, column: int) -> int:
    """The last of the lines that follow line `after`, and are indented beyond the column."""
    last = after
    for number in range(after + 1, len(lines) + 1):
        if lines[number - 1].strip():
            if indentation(lines[number - 1].expandtabs()) <= column:
                break
            last = number
    return last


def _end_of_paragraph(lines: list[str], number: int) -> int:
    while number < len(lines) and lines[number].strip():
        number += 1
    return number


def _fields(lines: list[str], heading_lines: set[int]) -> dict[str, str]:
    """The list of fields that stands before the text, as in `:Status: Accepted`."""
    fields = {}
    for number, line in enumerate(lines, 1):
        if field := _FIELD.match(line):
            fields[field[1]] = field[2]
        elif line[:1].strip() and number not in heading_lines and not line.startswith(".."):
            break
    return fields
