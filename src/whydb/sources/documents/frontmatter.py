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


class Span(NamedTuple):
    """Offsets in a file: of the YAML between the two rules, and of the text after them."""

    start: int
    end: int
    body_start: int


class RepeatedKey(NamedTuple):
    field: str  # The top-level field that it is, or lies in.
    key: str
    line: int


class Header(NamedTuple):
    fields: dict[str, Any]  # Values are strings, lists and dictionaries; keys are as written.
    body: str
    body_line: int
    flaws: tuple[Flaw, ...]
    lines: dict[str, int]  # Where each field starts.
    repeated: tuple[RepeatedKey, ...] = ()  # Of keys that differ at most in case.


class _Loaded(NamedTuple):
    """Lines count from 0."""

    value: Any
    lines: dict[str, int]
    repeated: list[RepeatedKey]


class _OpenCollection(NamedTuple):
    anchor: str | None
    items: list[Any]  # In a mapping, keys and values by turns.
    keys: set[str] | None  # In lower case; None for a list.


def split(text: str) -> Header:
    """A header that does not parse gives no fields, the body, and a flaw with the line."""
    if span := find(text):
        return parse(text, span)
    opening = _OPENING.match(text)
    if opening and _FIELD.match(text, opening.end()):
        line = text.count("\n", 0, opening.end())
        return Header({}, text, 1, (Flaw(line, "The frontmatter is never closed by ---."),), {})
    return Header({}, text, 1, (), {})


def find(text: str) -> Span | None:
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    if not (opening and closing):
        return None
    source = text[opening.end() : closing.start()]
    if source.strip() and not _FIELD.search(source):
        return None  # Prose between two horizontal rules.
    return Span(start=opening.end(), end=closing.start(), body_start=closing.end())


def parse(text: str, span: Span) -> Header:
    source, first = text[span.start : span.end], text.count("\n", 0, span.start) + 1
    body, body_line = text[span.body_start :], first + source.count("\n") + 1
    try:
        loaded = _load(source)
    except yaml.YAMLError as error:
        return Header({}, body, body_line, (_flaw(error, first, body_line - 2),), {})
    return Header(
        fields=loaded.value,
        body=body,
        body_line=body_line,
        flaws=(),
        lines={key: first + line for key, line in loaded.lines.items()},
        repeated=tuple(each._replace(line=first + each.line) for each in loaded.repeated),
    )


def load(text: str) -> tuple[dict[str, Any], Flaw | None]:
    """A whole file of YAML, by the same rules."""
    try:
        return _load(text).value, None
    except yaml.YAMLError as error:
        return {}, _flaw(error, 1, text.count("\n"), "It")


def _flaw(error: yaml.YAMLError, first: int, last: int, what: str = "The frontmatter") -> Flaw:
    # An unclosed quote is noticed at the end of the header, and its context is where it opened.
    marks = (getattr(error, name, None) for name in ("problem_mark", "context_mark"))
    line = next((first + m.line for m in marks if m and first + m.line <= last), first)
    cause = getattr(error, "problem", None) or str(error).splitlines()[0]
    return Flaw(line, f"{what} is not valid YAML: {cause}.")


def _load(source: str) -> _Loaded:
    if len(source) > limits.FRONTMATTER_CHARACTERS:
        raise yaml.YAMLError(f"it is longer than {limits.FRONTMATTER_CHARACTERS} characters")
    loaded = _build(yaml.parse(source, _LOADER))
    if not isinstance(loaded.value, dict):
        raise yaml.YAMLError("it must be a list of `key: value` lines")
    return loaded


def _build(events: Iterable[Any]) -> _Loaded:
    """Build from events, since the library's own builder recurses and expands any alias."""
    stack = [_OpenCollection(anchor=None, items=[], keys=None)]
    anchors: dict[str | None, Any] = {}
    lines: dict[str, int] = {}
    repeated: list[RepeatedKey] = []
    field = ""
    aliases = 0
    value: Any
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            stack.append(_OpenCollection(event.anchor, [], set() if is_mapping else None))
            if len(stack) > limits.NESTING:
                raise _at(event, f"it is nested more than {limits.NESTING} deep")
            continue
        if isinstance(event, yaml.ScalarEvent):
            anchor, value = event.anchor, event.value
            keys = stack[-1].keys
            if keys is not None and len(stack[-1].items) % 2 == 0 and event.start_mark:
                if len(stack) == 2:
                    field, lines[value] = value, event.start_mark.line
                if value.lower() in keys:
                    repeated.append(RepeatedKey(field, value, event.start_mark.line))
                keys.add(value.lower())
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, items, _ = stack.pop()
            value = _mapping(items) if isinstance(event, yaml.MappingEndEvent) else items
        elif isinstance(event, yaml.AliasEvent):
            aliases += 1
            if aliases > limits.YAML_ALIASES or event.anchor not in anchors:
                raise _at(event, f"alias *{event.anchor} is unknown, or one too many")
            anchor, value = None, anchors[event.anchor]
        else:
            continue
        anchors[anchor] = value
        stack[-1].items.append(value)
    return _Loaded((stack[0].items or [{}])[0], lines, repeated)


def _at(event: Any, problem: str) -> yaml.YAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)


def _mapping(items: list[Any]) -> dict[str, Any]:
    if not all(isinstance(key, str) for key in items[::2]):
        raise yaml.YAMLError("a key is not plain text; quote any value that holds {{ }}")
    return dict(zip(items[::2], items[1::2], strict=True))
