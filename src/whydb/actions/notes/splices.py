"""Change one value of a YAML text, and no other byte. Each function says what to put where."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from whydb.actions.notes.yaml_nodes import Node, Shape, Value, spelled
from whydb.patterns import pattern

_COMMA = pattern(r"(?:\s|#.*)*+(,)")
_DASH = pattern(r"[ \t]*-(?:[ \t]+|$)")
_BLOCK_COMMENT = pattern(r"\S+([ \t]+#.*)")


class Splice(NamedTuple):
    start: int
    end: int
    text: str = ""


def applied(source: str, splices: Iterable[Splice]) -> str:
    """They must not overlap. Insertions at one place keep their order."""
    parts, done = [], 0
    for splice in sorted(splices, key=lambda splice: splice.start):
        parts += [source[done : splice.start], splice.text]
        done = splice.end
    return "".join([*parts, source[done:]])


def replace(source: str, node: Node, value: Value) -> list[Splice]:
    text = spelled(value, quote=node.style, in_flow=node.is_in_flow)
    if node.start == node.end:
        text = f" {text}"
    elif node.style in ("|", ">") and (comment := _BLOCK_COMMENT.match(source, node.start)):
        text += comment[1]
    return [Splice(node.start, node.end, text)]


def append(source: str, node: Node, items: Sequence[Value]) -> list[Splice]:
    """Add to a list, in the manner of its last item."""
    if node.is_flow:
        return _extend_flow(source, node, [spelled(item) for item in items])
    line = source[_dash_line(source, node.children[-1]) :].partition("\n")[0]
    indent = line.index("-")
    gap = len(line) - len(line[indent + 1 :].lstrip(" ")) - indent - 1 or 1
    lines = [line for item in items for line in _item_lines(item, dash="-" + " " * gap)]
    return _add_lines(source, node, indent, lines)


def add_keys(source: str, node: Node, values: Mapping[str, Value]) -> list[Splice]:
    """Add to a mapping, after its last key."""
    if node.is_flow:
        entries = [f"{key}: {spelled(value)}" for key, value in values.items()]
        return _extend_flow(source, node, entries)
    indent = _column(source, node.children[0].entry_start) if node.children else 0
    return _add_lines(source, node, indent, _mapping_lines(values))


def make_mapping(source: str, node: Node, key: str) -> list[Splice]:
    """Turn an item of a list into a mapping that can take more keys: `x` into `key: x`."""
    if node.shape is Shape.MAPPING:
        lacks_braces = node.is_flow and source[node.start] != "{"
        return _around(node, "{", "}") if lacks_braces else []
    return _around(node, f"{{{key}: ", "}") if node.is_in_flow else _around(node, f"{key}: ", "")


def make_list(source: str, node: Node) -> list[Splice]:
    """Turn the value of a key into the only item of a list."""
    if node.is_in_flow:
        return _around(node, "[", "]")
    line_start = _line_start(source, node.start)
    if source[line_start : node.start].strip():
        indent = " " * (_column(source, node.entry_start) + 2)
        first = Splice(len(source[: node.start].rstrip(" \t")), node.start, f"\n{indent}- ")
    else:
        first = Splice(node.start, node.start, "- ")
    breaks = re.compile(r"\n(?!\n)").finditer(source, node.start, node.end)
    return [first, *(Splice(each.end(), each.end(), "  ") for each in breaks)]


def remove(source: str, node: Node, *, keep_comment: bool = False) -> list[Splice]:
    """Take out an item, or a key and its value. Comments on lines of their own stay."""
    if node.is_in_flow:
        return _remove_from_flow(source, node)
    start = node.entry_start if node.key else _dash_line(source, node)
    line_start, line_end = _line_start(source, start), _line_end(source, node.end)
    comment = source[node.end : line_end].strip() if keep_comment else ""
    comments = "".join(
        each[0]
        for each in re.compile(r"^[ \t]*#.*\n", re.MULTILINE).finditer(source, start, node.end)
        if not node.is_in_scalar(each.start())
    )
    if comment or source[line_start:start].strip():  # A comment or a dash stays on the line.
        return [Splice(start, line_end + 1, f"{comment}\n{comments}")]
    return [Splice(line_start, line_end + 1, comments)]


def _remove_from_flow(source: str, node: Node) -> list[Splice]:
    assert node.parent
    start, end = node.entry_start, node.end
    earlier = [each for each in node.parent.children if each.end <= start]
    own_comma = _COMMA.match(source, end)
    comma = own_comma or (_COMMA.match(source, earlier[-1].end) if earlier else None)
    splices = []
    if comma and own_comma and not source[end : comma.start(1)].strip():
        end = comma.end()
        end += len(source[end:]) - len(source[end:].lstrip(" "))
        if source[end] == "#":  # It needs the space before it.
            end = comma.end()
    elif comma and not own_comma and not source[comma.end() : start].strip(" "):
        start = comma.start(1)
    elif comma:
        splices.append(Splice(comma.start(1), comma.end()))
    line_start, line_end = _line_start(source, start), _line_end(source, end)
    if not (source[line_start:start] + source[end:line_end]).strip():
        start, end = line_start, line_end + 1
    return [*splices, Splice(start, end)]


def _extend_flow(source: str, node: Node, entries: Sequence[str]) -> list[Splice]:
    if not entries:
        return []
    if not node.children:
        return [Splice(node.start + 1, node.start + 1, ", ".join(entries))]
    last = node.children[-1]
    indent = source[_line_start(source, last.entry_start) : last.entry_start]
    line_end, comma = _line_end(source, last.end), _COMMA.match(source, last.end)
    if indent.strip() or node.end <= line_end or (comma and comma.end() > line_end):
        return [Splice(last.end, last.end, "".join(f", {entry}" for entry in entries))]
    lines = ",".join(f"\n{indent}{entry}" for entry in entries)
    if comma:
        return [Splice(line_end, line_end, f"{lines},")]
    return [Splice(last.end, last.end, ","), Splice(line_end, line_end, lines)]


def _add_lines(source: str, node: Node, indent: int, lines: Sequence[str]) -> list[Splice]:
    """After a block, and after the comments that are indented under its last entry."""
    offset = _line_end(source, node.end) + 1 if node.parent else len(source)
    deeper_comment = re.compile(rf" {{{indent + 1},}}#.*\n")
    while comment := deeper_comment.match(source, offset):
        offset = comment.end()
    return [Splice(offset, offset, "".join(f"{' ' * indent}{line}\n" for line in lines))]


def _mapping_lines(values: Mapping[str, Value]) -> list[str]:
    """A list of mappings is written as a block, and any other list on one line."""
    lines = []
    for key, value in values.items():
        if isinstance(value, tuple) and any(isinstance(item, Mapping) for item in value):
            lines += [f"{key}:", *(line for item in value for line in _item_lines(item, "  - "))]
        else:
            lines.append(f"{key}: {spelled(value)}")
    return lines


def _item_lines(item: Value, dash: str) -> list[str]:
    first, *rest = _mapping_lines(item) if isinstance(item, Mapping) else [spelled(item)]
    return [dash + first, *(" " * len(dash) + line for line in rest)]


def _around(node: Node, before: str, after: str) -> list[Splice]:
    return [Splice(node.start, node.start, before), Splice(node.end, node.end, after)]


def _dash_line(source: str, item: Node) -> int:
    """The start of the line that has the dash of an item."""
    start = _line_start(source, item.start)
    while start and not _DASH.match(source, start, _line_end(source, start)):
        start = _line_start(source, start - 1)
    return start


def _line_start(source: str, offset: int) -> int:
    return source.rfind("\n", 0, offset) + 1


def _line_end(source: str, offset: int) -> int:
    return source.index("\n", offset)


def _column(source: str, offset: int) -> int:
    return offset - _line_start(source, offset)
