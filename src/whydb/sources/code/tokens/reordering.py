"""Put siblings whose order means nothing, such as imports, into one order.

@unordered  Its place in a run of such siblings does not count.
@attribute  It belongs to the sibling after it, and moves with that.
"""

from collections.abc import Iterable

from tree_sitter import Node

from whydb.patterns import pattern
from whydb.sources.code.tokens.records import Token
from whydb.sources.code.tokens.rules import Roles

_NAME = pattern(rb"\w+")


def in_one_order(parts: Iterable[Node | Token], roles: Roles, source: bytes) -> list[Node | Token]:
    def names_in(item: list[Node]) -> list[bytes]:
        """Sorted, since the lists inside an item may be in any order too."""
        code = (node for node in item if "comment" not in roles.of(node))
        return sorted(_NAME.findall(b" ".join(source[n.start_byte : n.end_byte] for n in code)))

    ordered: list[Node | Token] = []
    run: list[list[Node]] = []
    leading: list[Node] = []

    def end_run() -> None:
        ordered.extend(node for item in sorted(run, key=names_in) for node in item)
        ordered.extend(leading)
        run.clear()
        leading.clear()

    for part in parts:
        if isinstance(part, Node) and "unordered" in roles.of(part):
            run.append([*leading, part])
            leading.clear()
        elif isinstance(part, Node) and roles.of(part) & {"attribute", "comment"}:
            leading.append(part)
        else:
            end_run()
            ordered.append(part)
    end_run()
    return ordered
