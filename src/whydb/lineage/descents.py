"""Say what a commit did to some code, given what the code was before."""

from typing import NamedTuple

from whydb import refs
from whydb.lineage import differences
from whydb.lineage.code import Code, Definition, File, Fragment
from whydb.lineage.differences import Difference
from whydb.lineage.trail import Change


class Descent(NamedTuple):
    """How some code came from its state in one parent."""

    earlier: Code | None  # None if it is new.
    changes: tuple[Change, ...] = ()
    difference: Difference | None = None
    came_from: str | None = None  # The ref of where it was, if its name or place is new.
    is_in_doubt: bool = False  # It seems new, but a file that it may be from cannot be read.


INTRODUCED = Descent(None, (Change.INTRODUCED,))


def compared(old: Code, new: Code) -> Descent:
    if isinstance(old, Definition) and isinstance(new, Definition):
        moves = _moves_of_definition(old, new)
        came_from = refs.of_symbol(old.version.path, old.name)
    else:
        moves = _moves_of_lines(old, new)
        came_from = place_of(old) if moves else ""
    difference = differences.between(old, new)
    if not (difference or moves) and _is_nested_anew(old, new):
        difference = Difference(old.tokens, new.tokens)
    changes = [Change.CHANGED, *moves] if difference else moves
    return Descent(old, tuple(changes), difference, came_from if moves else None)


def place_of(code: Code) -> str:
    """The ref of the definition around it, or else of its file."""
    owner = None if isinstance(code, File) else code.version.owner_of(code.line, code.end_line)
    return refs.of_symbol(code.version.path, owner.name) if owner else code.version.path


def _moves_of_definition(old: Definition, new: Definition) -> list[Change]:
    moves = [Change.RENAMED] if old.short != new.short else []
    if (old.version.path, old.container) != (new.version.path, new.container):
        moves.append(Change.MOVED)
    return moves


def _moves_of_lines(old: Code, new: Code) -> list[Change]:
    """Lines have not moved if only the definition around them has a new name."""
    is_same_file = old.version.path == new.version.path
    if isinstance(new, File):
        return [] if is_same_file else [Change.MOVED]
    if is_same_file and old.version.heads_above(old.line) == new.version.heads_above(new.line):
        return []
    was_in = old.version.owner_of(old.line, old.end_line)
    is_in = new.version.owner_of(new.line, new.end_line)
    was_name, name = was_in.name if was_in else "", is_in.name if is_in else ""
    has_same_owner = was_name.rpartition(".")[2] == name.rpartition(".")[2]
    if has_same_owner or not (old.version.language and new.version.language):
        return [] if is_same_file else [Change.MOVED]
    owner_is_new = bool(name) and all(symbol.name != name for symbol in old.version.symbols)
    former_owner_is_left = not was_name or any(s.name == was_name for s in new.version.symbols)
    if is_same_file and owner_is_new and not former_owner_is_left:
        return []
    return [Change.EXTRACTED if owner_is_new else Change.MOVED]


def _is_nested_anew(old: Code, new: Code) -> bool:
    """Lines that were put under an `if`, or taken out of a loop, say something else."""
    if not (isinstance(old, Fragment) and isinstance(new, Fragment)):
        return False
    if old.others_before or new.others_before:  # Then its line's indentation is not its own.
        return False
    return old.version.nesting_at(old.line) != new.version.nesting_at(new.line)
