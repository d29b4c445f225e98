"""Add and remove entries in JSON with comments, and leave every other byte as it is."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from tree_sitter import Node

from whydb.errors import InputError
from whydb.sources.code import syntax
from whydb.sources.code.languages import language_of
from whydb.sources.files.text import strip_json_comments


class Document:
    """The JavaScript grammar, which reads JSON as an expression, says where each entry lies."""

    def __init__(self, text: str) -> None:
        try:
            top = json.loads(strip_json_comments(text).strip() or "{}")
        except (ValueError, RecursionError) as error:
            raise InputError(f"It is not JSON: {error}.") from None
        if not isinstance(top, dict):
            raise InputError("It is not a JSON object.")
        bare = not strip_json_comments(text).strip()
        self._data = b"(%b\n)" % (f"{text.strip()}\n{{}}\n".lstrip() if bare else text).encode()
        indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
        self._step = indented[1] if indented else "  "

    @property
    def text(self) -> str:
        return self._data[1:-2].decode()

    def get(self, keys: Sequence[str]) -> Any:
        node = self._find(keys)
        return node and self._value(node)

    def has_comments(self, keys: Sequence[str]) -> bool:
        node = self._find(keys)
        return node is not None and any(each.is_extra for each in node.children)

    def put(self, keys: Sequence[str], value: object) -> None:
        """Add an entry that is not there yet, and any object that it lies in."""
        *outer, key = keys
        if (holder := self._find(outer)) is None:
            self.put(outer, {key: value})
        else:
            self._insert(holder, "object", outer, f"{json.dumps(key)}: {self._dumped(value)}")

    def append(self, keys: Sequence[str], value: object) -> None:
        if (holder := self._find(keys)) is None:
            self.put(keys, [value])
        else:
            self._insert(holder, "array", keys, self._dumped(value))

    def remove(self, keys: Sequence[str | int]) -> None:
        if node := self._find(keys):
            node = node.parent if node.parent and node.parent.type == "pair" else node
            comma = _comma(node, lambda n: n.prev_sibling) or _comma(node, lambda n: n.next_sibling)
            before = self._data[: node.start_byte]
            after_comment = node.prev_sibling and node.prev_sibling.is_extra
            alone = re.match(rb"[ \t]*,?[ \t]*\n", self._data[node.end_byte :])
            start = node.start_byte if after_comment and not alone else len(before.rstrip())
            cuts = [(start, node.end_byte), *([comma.byte_range] if comma else [])]
            for start, end in sorted(cuts, reverse=True):
                self._data = self._data[:start] + self._data[end:]

    def _insert(self, holder: Node, kind: str, keys: Sequence[str], entry: str) -> None:
        if holder.type != kind:
            raise InputError(f"`{'.'.join(keys)}` is not an {kind}.")
        line = self._data[self._data.rfind(b"\n", 0, holder.start_byte) + 1 :].decode()
        outer = line[: len(line) - len(line.lstrip(" \t"))]
        added = f"\n{entry}".replace("\n", f"\n{outer}{self._step}")
        last, end = [n for n in holder.children if not n.is_extra][-2], holder.children[-2].end_byte
        rest = self._data[end:]
        closing = "" if b"\n" in self._data[end : holder.end_byte] else f"\n{outer}"
        comma = b"," if last.is_named else b""
        head = self._data[: last.end_byte] + comma + self._data[last.end_byte : end]
        self._data = head + (added + closing).encode() + rest

    def _find(self, keys: Sequence[str | int]) -> Node | None:
        language = language_of(".js")
        assert language
        node = _entries(_entries(syntax.parse(language, self._data).root_node)[0].children[0])[0]
        for key in keys:
            if isinstance(key, int):
                node = _entries(node)[key]
                continue
            pairs = _entries(node) if node.type == "object" else []
            found = [each.children[-1] for each in pairs if self._value(each.children[0]) == key]
            if not found:
                return None
            node = found[-1]
        return node

    def _value(self, node: Node) -> Any:
        return json.loads(strip_json_comments(self._data[node.start_byte : node.end_byte].decode()))

    def _dumped(self, value: object) -> str:
        return json.dumps(value, indent=self._step)


def _entries(node: Node) -> list[Node]:
    return [each for each in node.named_children if not each.is_extra]


def _comma(node: Node, step: Callable[[Node], Node | None]) -> Node | None:
    beside = step(node)
    while beside and beside.is_extra:
        beside = step(beside)
    return beside if beside and beside.type == "," else None
