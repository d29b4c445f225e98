"""SQL: the objects that a file creates. All files share one namespace, without schemas.

No grammar reads the procedures of every database, so a file is read from its tokens.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from whydb.kinds import Access
from whydb.sources.code.chains import Shapes, word
from whydb.sources.code.dialect import Captured, Dialect
from whydb.sources.code.languages.sql import reading
from whydb.sources.code.languages.sql.lexer import COMMENT
from whydb.sources.code.stretches import STRETCH, Stretches, shape

if TYPE_CHECKING:
    from tree_sitter import Node

_VALUES: Shapes = {STRETCH: shape}


class Sql(Dialect):
    family = "sql"
    shared_packages = True
    reports_errors = False
    needs_grammar = False
    ignores_case = True
    value_shapes = _VALUES

    def expand(self, node: Node, source: bytes) -> Iterator[Captured]:
        if node.parent is not None:
            return
        between = Stretches(source).between
        for part in reading.read(source):
            if isinstance(part, reading.Created):
                yield {
                    f"define.{part.kind}": between(part.start, part.end),
                    "name": between(part.name.inner_start, part.name.inner_end),
                    "body": between(part.body_start, part.end) if part.body_start else None,
                }
            elif isinstance(part, reading.Mention):
                start, end = part.name.inner_start, part.name.inner_end
                role = "call.bare" if part.access is Access.CALL else "use"
                for spelling in spellings(word(between(start, end), source)):
                    yield {role: between(start, end, (spelling,))}
            elif part.kind == COMMENT:
                yield {"comment": between(part.start, part.end)}


def spellings(name: str) -> list[str]:
    """A name is looked up as it is written, and in lower case."""
    return list(dict.fromkeys((name, name.lower())))


DIALECT = Sql()
