"""Where each value of a YAML text stands, and how a new value is spelled."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import ScalarNode

from whydb.errors import InputError
from whydb.patterns import pattern

Value = str | tuple["Value", ...] | Mapping[str, "Value"]

_ANCHOR_AND_TAG = pattern(r"(?:[&!]\S*\s*)*")
_COMMENT = pattern(r"(?<!\S)#.*")
_PLAIN = pattern(r"\w(?:[\w ,./()+=@$<>~^;*&!%|\\'-]|:(?=\S)|(?<=\S)#)*(?<![ :])")
# Version 1.1 takes more words for booleans and numbers, so what is text there is text anywhere.
_YAML_1_1 = YAML(typ="safe", pure=True)
_YAML_1_1.version = (1, 1)


class Shape(Enum):
    SCALAR = auto()
    ALIAS = auto()
    LIST = auto()
    MAPPING = auto()


@dataclass
class Node:
    """`start` and `end` are offsets. They leave out the comments and blank lines around it."""

    shape: Shape
    start: int
    end: int
    parent: "Node | None" = None
    key: "Node | None" = None  # If it is a value of a mapping.
    text: str = ""
    label: str | None = None  # The `x` of its `&x`, or of the `*x` that it is.
    style: str = ""  # Of a scalar: its quote, or the `|` or `>` of a block.
    is_flow: bool = False  # Of a collection: it is written in brackets or braces.
    children: "list[Node]" = field(default_factory=list)  # Of a mapping, its values.

    @property
    def name(self) -> str:
        return self.key.text if self.key else ""

    @property
    def entry_start(self) -> int:
        """Where it starts, with its key."""
        return (self.key or self).start

    @property
    def is_in_flow(self) -> bool:
        return self.parent is not None and self.parent.is_flow

    @property
    def is_blank(self) -> bool:
        return self.shape is Shape.SCALAR and not self.text

    def walk(self) -> "Iterator[Node]":
        """It and every value in it."""
        yield self
        for child in self.children:
            yield from child.walk()

    def is_in_scalar(self, offset: int) -> bool:
        scalars = (node for node in self.walk() if node.shape is Shape.SCALAR)
        return any(node.start <= offset < node.end for node in scalars)

    def child(self, name: str) -> "Node | None":
        """The fields of a header may be written in any case."""
        for child in self.children:
            if name == (child.name if self.parent else child.name.lower()):
                return child
        return None


def parse(source: str) -> Node:
    """The root of a text. That of an empty one is a mapping."""
    # libyaml, which reads notes, takes a tab for a space between tokens. This parser does not.
    spaced = source.replace("\t", " ")
    try:
        stream = iter(list(YAML(typ="base", pure=True).parse(spaced)))
    except YAMLError as error:
        cause = getattr(error, "problem", None) or "it is unusual YAML"
        raise InputError(f"The header cannot be changed: {cause}. Edit it by hand.") from None
    for event in stream:
        if isinstance(event, events.NodeEvent):
            return _node(source, event, stream)
    return Node(Shape.MAPPING, start=0, end=0)


def comments(source: str, root: Node) -> Iterator[str]:
    offset = 0
    while found := _COMMENT.search(source, offset):
        if root.is_in_scalar(found.start()):
            offset = found.start() + 1
        else:
            offset = found.end()
            yield found[0].rstrip()


def changed_alias(before: Node, after: Node) -> str | None:
    """The label of an alias that no longer stands for the same value."""
    old, new = _labelled_values(before), _labelled_values(after)
    labels = (node.label for node in after.walk() if node.shape is Shape.ALIAS)
    return next((label for label in labels if old.get(label) != new.get(label)), None)


def _labelled_values(root: Node) -> dict[str | None, list[tuple[str, str]]]:
    """The keys and texts under each `&label`."""
    values: dict[str | None, list[tuple[str, str]]] = {}
    for node in root.walk():
        if node.label and node.shape is not Shape.ALIAS:
            values.setdefault(node.label, []).extend((each.name, each.text) for each in node.walk())
    return values


def spelled(value: Value, *, quote: str = "", in_flow: bool = True) -> str:
    """A value on one line. `quote` is kept if it can be; `in_flow`, a comma needs quotes."""
    if isinstance(value, tuple):
        return f"[{', '.join(spelled(item) for item in value)}]"
    if not isinstance(value, str):
        return f"{{{', '.join(f'{key}: {spelled(item)}' for key, item in value.items())}}}"
    if quote == '"' or not value.isprintable():
        escaped = json.dumps(value, ensure_ascii=False)
        return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in escaped)
    is_plain = _PLAIN.fullmatch(value) and not (in_flow and "," in value)
    if quote != "'" and is_plain and _is_read_as_text(value):
        return str(value)
    return "'" + value.replace("'", "''") + "'"


def _is_read_as_text(plain: str) -> bool:
    tag = _YAML_1_1.resolver.resolve(ScalarNode, plain, (True, False))
    return str(tag).endswith(":str") and not re.fullmatch(r"\d+e\d+|0o\d+", plain)


def _node(source: str, event: Any, stream: Iterator[Any]) -> Node:
    start, end = event.start_mark.index, event.end_mark.index
    if isinstance(event, events.AliasEvent):
        return Node(Shape.ALIAS, start, end, label=event.anchor)
    if properties := _ANCHOR_AND_TAG.match(source, start, end):
        start = properties.end()
    if isinstance(event, events.ScalarEvent):
        end = start + len(source[start:end].rstrip(" \t\n"))
        style = event.style or ""
        return Node(Shape.SCALAR, start, end, text=event.value, label=event.anchor, style=style)
    shape = Shape.MAPPING if isinstance(event, events.MappingStartEvent) else Shape.LIST
    node = Node(shape, start, end, label=event.anchor, is_flow=bool(event.flow_style))
    while not isinstance(event := next(stream), events.CollectionEndEvent):
        child = _node(source, event, stream)
        if shape is Shape.MAPPING:
            key, child = child, _node(source, next(stream), stream)
            child.key = key
            if child.start == child.end:
                _place_after_colon(source, key, child)
        child.parent = node
        node.children.append(child)
    is_bracketed = node.is_flow and event.end_mark.index > event.start_mark.index
    node.end = event.end_mark.index if is_bracketed else node.children[-1].end
    return node


def _place_after_colon(source: str, key: Node, value: Node) -> None:
    """The parser puts a missing value where it noticed the lack, which may be lines later."""
    colon = re.compile(r"[ \t]*:(?:[ \t]+[&!]\S*)*|").match(source, key.end)
    value.start = value.end = colon.end() if colon else key.end
