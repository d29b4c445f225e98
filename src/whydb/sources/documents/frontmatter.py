"""Split YAML frontmatter from a text. Scalars stay as they were written: `1.10` is no float."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import yaml

from whydb import limits
from whydb.patterns import pattern
from whydb.sources.files.text import Flaw

_OPENING = pattern(r"\s*?^---[ \t]*\n", re.MULTILINE)
_CLOSING = pattern(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_FIELD = pattern(r"^[\w\"'-][^\n:]*:(?:\s|$)", re.MULTILINE)
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Header(NamedTuple):
    fields: dict[str, Any]  # Values are strings, lists and dictionaries; keys are as written.
    body: str
    body_line: int
    flaws: tuple[Flaw, ...]
    lines: dict[str, int]  # Where each field starts.


def split(text: str) -> Header:
    """A header that does not parse gives no fields, the body, and a flaw with the line."""
    opening = _OPENING.match(text)
    if not opening:
        return Header({}, text, 1, (), {})
    first = text.count("\n", 0, opening.end()) + 1
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        unclosed = Flaw(first - 1, "The frontmatter is never closed by ---.")
        return Header({}, text, 1, (unclosed,) if _FIELD.match(text, opening.end()) else (), {})
    source = text[opening.end() : closing.start()]
    if source.strip() and not _FIELD.search(source):
        return Header({}, text, 1, (), {})  # Prose between two horizontal rules.
    body, body_line = text[closing.end() :], first + source.count("\n") + 1
    try:
        fields, lines = _load(source)
    except yaml.YAMLError as error:
        return Header({}, body, body_line, (_flaw(error, first, body_line - 2),), {})
    return Header(fields, body, body_line, (), {key: first + n for key, n in lines.items()})


def load(text: str) -> tuple[dict[str, Any], Flaw | None]:
    """A whole file of YAML, by the same rules."""
    try:
        return _load(text)[0], None
    except yaml.YAMLError as error:
        return {}, _flaw(error, 1, text.count("\n"), "It")


def _flaw(error: yaml.YAMLError, first: int, last: int, what: str = "The frontmatter") -> Flaw:
    # An unclosed quote is noticed at the end of the header, and its context is where it opened.
    marks = (getattr(error, name, None) for name in ("problem_mark", "context_mark"))
    line = next((first + m.line for m in marks if m and first + m.line <= last), first)
    cause = getattr(error, "problem", None) or str(error).splitlines()[0]
    return Flaw(line, f"{what} is not valid YAML: {cause}.")


def _load(source: str) -> tuple[dict[str, Any], dict[str, int]]:
    if len(source) > limits.FRONTMATTER_CHARACTERS:
        raise yaml.YAMLError(f"it is longer than {limits.FRONTMATTER_CHARACTERS} characters")
    value, lines = _build(yaml.parse(source, _LOADER))
    if not isinstance(value, dict):
        raise yaml.YAMLError("it must be a list of `key: value` lines")
    return value, lines


def _build(events: Iterable[Any]) -> tuple[Any, dict[str, int]]:
    """Build from events, since the library's own builder recurses and expands any alias."""
    stack: list[tuple[str | None, list[Any]]] = [(None, [])]
    anchors: dict[str | None, Any] = {}
    lines: dict[str, int] = {}
    aliases = 0
    value: Any
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append((event.anchor, []))
            if len(stack) > limits.NESTING:
                raise _at(event, f"it is nested more than {limits.NESTING} deep")
            continue
        if isinstance(event, yaml.ScalarEvent):
            anchor, value = event.anchor, event.value
            if len(stack) == 2 and len(stack[1][1]) % 2 == 0 and event.start_mark:
                lines[value] = event.start_mark.line
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, items = stack.pop()
            value = _mapping(items) if isinstance(event, yaml.MappingEndEvent) else items
        elif isinstance(event, yaml.AliasEvent):
            aliases += 1
            if aliases > limits.YAML_ALIASES or event.anchor not in anchors:
                raise _at(event, f"alias *{event.anchor} is unknown, or one too many")
            anchor, value = None, anchors[event.anchor]
        else:
            continue
        anchors[anchor] = value
        stack[-1][1].append(value)
    return (stack[0][1] or [{}])[0], lines


def _at(event: Any, problem: str) -> yaml.YAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)


def _mapping(items: list[Any]) -> dict[str, Any]:
    if not all(isinstance(key, str) for key in items[::2]):
        raise yaml.YAMLError("a key is not plain text; quote any value that holds {{ }}")
    return dict(zip(items[::2], items[1::2], strict=True))
