"""SQL: the objects that a file creates. All files share one namespace, without schemas.

No grammar reads the procedures of every database, so the file is read from its tokens.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from whydb.sources.code import stretches
from whydb.sources.code.chains import Shape, Shapes
from whydb.sources.code.dialect import Captured, Dialect
from whydb.sources.code.languages.sql import reading

if TYPE_CHECKING:
    from tree_sitter import Node

_VALUES: Shapes = {"object_reference": Shape(name="name"), stretches.STRETCH: stretches.shape}


class Sql(Dialect):
    family = "sql"
    shared_packages = True
    reports_errors = False
    needs_grammar = False
    ignores_case = True
    value_shapes = _VALUES

    def expand(self, node: Node, source: bytes) -> Iterator[Captured]:
        if node.parent is None:
            yield from reading.Reader(source).matches(0, len(source))


DIALECT = Sql()
