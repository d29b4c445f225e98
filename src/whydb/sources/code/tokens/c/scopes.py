"""What the braces around a declaration say of it: its access and its linkage."""

from bisect import bisect_left
from typing import NamedTuple

from whydb.sources.code.tokens.c import extents
from whydb.sources.code.tokens.c.lexer import Lexed

_DEFAULT_ACCESS = {"class": "private", "struct": "public", "union": "public"}


class _Label(NamedTuple):
    position: int
    access: str


class Scopes:
    def __init__(self, lexed: Lexed) -> None:
        self._lexed = lexed
        self._labels: dict[int | None, list[_Label]] = {}
        for position, lexeme in enumerate(lexed.lexemes):
            if lexeme.text != ":" or lexeme.in_directive:
                continue
            if access := extents.label_ending_at(lexed, position):
                brace = lexed.enclosing[position]
                self._labels.setdefault(brace, []).append(_Label(position, access))

    def governing(self, name: int) -> list[str]:
        lexed = self._lexed
        if lexed.lexemes[name].in_directive:
            return []
        brace = lexed.enclosing[extents.outside_round_brackets(lexed, name)]
        if brace is None:
            return []
        head = [
            lexed.text_at(each) for each in range(extents.start_of_statement(lexed, brace), brace)
        ]
        if head[-1:] == ["namespace"] or head[-2:-1] == ["extern"]:
            return head[-1:]
        keyword = next((word for word in reversed(head) if word in _DEFAULT_ACCESS), "struct")
        labels = self._labels.get(brace, [])
        before = bisect_left(labels, name, key=lambda label: label.position)
        access = labels[before - 1].access if before else _DEFAULT_ACCESS[keyword]
        return [word for word in (keyword, access) if word not in ("class", "struct", "public")]
