"""Shell scripts: functions, their calls, and the files that `source` reads."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename, dirname, join, normpath
from typing import TYPE_CHECKING

from whydb.sources.code import facts as f
from whydb.sources.code.chains import NAME, Shapes, text
from whydb.sources.code.dialect import Dialect, Origin, Project
from whydb.sources.code.facts import Import

if TYPE_CHECKING:
    from tree_sitter import Node

_VALUES: Shapes = {"word": NAME}


class Shell(Dialect):
    family = "shell"
    methods_apart = True
    reports_errors = False
    value_shapes = _VALUES

    def imports(self, node: Node, source: bytes) -> Iterator[Import]:
        """Keep the path after the last expansion: `lib.sh` in `"$(dirname "$0")/lib.sh"`."""
        if argument := node.child_by_field_name("argument"):
            written = re.sub("[\"']", "", text(argument, source))
            yield Import(re.split(r"(?:[)}]|\$\w+)/", written)[-1], alias=f.WILDCARD)

    def locate(self, project: Project, path: str, imported: Import) -> Origin | None:
        file = normpath(imported.module)
        beside_script = normpath(join(dirname(path), file))
        existing = [each for each in (beside_script, file) if project.exists(each)]
        if existing:
            return Origin(existing[0])
        elsewhere = [each for each in project.named(basename(file)) if each.endswith(f"/{file}")]
        return Origin(elsewhere[0]) if len(elsewhere) == 1 else None


DIALECT = Shell()
