"""Find what some code was before one commit, and say what the commit did to it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from whydb import refs
from whydb.lineage import blocks, bounds, definitions, differences, fragments
from whydb.lineage.code import Block, Code, Definition, File, Fragment, Match, Node, best_of
from whydb.lineage.differences import Difference
from whydb.lineage.edit import Edit
from whydb.lineage.files import OtherFiles
from whydb.lineage.trail import Change
from whydb.lineage.version import Version

_SURE = 0.85  # No other file is searched for a better match.


class Descent(NamedTuple):
    """How some code came from its state in one parent."""

    earlier: Code | None  # None if it is new.
    changes: tuple[Change, ...] = ()
    difference: Difference | None = None
    source: str | None = None  # The ref of where it was, if its name or place is new.
    is_in_doubt: bool = False  # It seems new, but a file that it may be from cannot be read.


INTRODUCED = Descent(None, (Change.INTRODUCED,))


def descent(code: Code, old: Version, others: OtherFiles, *, by_position: bool = False) -> Descent:
    """`old` is the code's own file before the commit.

    With `by_position`, code that matches nothing is taken to be whatever it replaced.
    """
    predecessor = None if old.text else others.predecessor_of(code.version)
    edit = Edit(predecessor.version if predecessor else old, code.version)
    if isinstance(code, File):
        if predecessor and not predecessor.is_renamed:
            return Descent(None, (Change.EXTRACTED,), source=predecessor.version.path)
        return (
            _compared(File.of(edit.old), code)
            if edit.old.text
            else INTRODUCED._replace(is_in_doubt=others.has_unreadable)
        )
    if not predecessor and (same := bounds.kept(code, old)):
        return Descent(same)
    if not predecessor and isinstance(code, Node) and (similar := bounds.by_outline(code, old)):
        return _compared(similar, code)
    own_edit = edit if not predecessor or predecessor.is_renamed else Edit(old, code.version)
    match = _best_match(code, own_edit, others)
    if not match and own_edit is not edit and isinstance(code, Fragment):
        match = fragments.in_place(code, edit)  # Short lines go with the lines around them.
    if match:
        return _compared(match.code, code)
    if by_position and (replaced := fragments.by_position(_as_fragment(code), edit)):
        return Descent(replaced)
    if isinstance(code, Definition) and (source := _extracted_from(code, own_edit, others)):
        return Descent(None, (Change.EXTRACTED,), source=source)
    return INTRODUCED._replace(is_in_doubt=others.has_unreadable)


def _best_match(code: Code, edit: Edit, others: OtherFiles) -> Match | None:
    """In its place; else anywhere in its file; else in the other files of the commit."""
    find_in: Callable[[Edit], Match | None]
    if isinstance(code, Definition):
        code = code.as_parsed()
        match = definitions.in_place(code, edit)
        find_in = partial(definitions.among_removed, code, edit)
    elif isinstance(code, Block):
        match = blocks.in_place(code, edit)
        find_in = partial(blocks.among_removed, code, edit)
    else:
        match = fragments.in_place(_as_fragment(code), edit)
        find_in = partial(fragments.among_removed, _as_fragment(code))
    if not (match and match.score >= _SURE):
        match = best_of([match, find_in(edit)])
    if not (match and match.score >= _SURE):
        sources = [
            each for each in others.that_lost(code.written_words) if each.old is not edit.old
        ]
        match = best_of([match, *map(find_in, sources)])
    return match


def _compared(old: Code, new: Code) -> Descent:
    difference = differences.between(old, new)
    changes = [Change.CHANGED] if difference else []
    source = None
    if isinstance(old, Definition) and isinstance(new, Definition):
        if old.short != new.short:
            changes.append(Change.RENAMED)
        if (old.version.path, old.container) != (new.version.path, new.container):
            changes.append(Change.MOVED)
        if (old.version.path, old.name) != (new.version.path, new.name):
            source = refs.of_symbol(old.version.path, old.name)
    elif move := _move_of_lines(old, new):
        changes.append(move)
        source = _place_of(old)
    return Descent(old, tuple(changes), difference, source)


def _move_of_lines(old: Code, new: Code) -> Change | None:
    """Lines have not moved if only the definition around them has a new name."""
    is_same_file = old.version.path == new.version.path
    if isinstance(new, File):
        return None if is_same_file else Change.MOVED
    if is_same_file and old.version.heads_above(old.line) == new.version.heads_above(new.line):
        return None
    was_in = old.version.owner_of(old.line, old.end_line)
    is_in = new.version.owner_of(new.line, new.end_line)
    was_name, name = was_in.name if was_in else "", is_in.name if is_in else ""
    if was_name.rpartition(".")[2] == name.rpartition(".")[2]:
        return None if is_same_file else Change.MOVED
    owner_is_new = bool(name) and all(symbol.name != name for symbol in old.version.symbols)
    former_owner_is_left = not was_name or any(s.name == was_name for s in new.version.symbols)
    if is_same_file and owner_is_new and not former_owner_is_left:
        return None
    return Change.EXTRACTED if owner_is_new else Change.MOVED


def _extracted_from(code: Definition, edit: Edit, others: OtherFiles) -> str | None:
    """Where the body of a new definition stood before, if it did."""
    if code.line == code.end_line:
        return None
    body = replace(_as_fragment(code), line=code.line + 1)
    sources = [edit, *others.that_lost(body.written_words)]
    match = best_of([fragments.among_removed(body, source) for source in sources])
    if not match and (kept := fragments.in_place(body, edit)) and kept.score >= _SURE:
        match = kept  # To a diff, the lines stayed and a head was put above them.
    return _place_of(match.code) if match else None


def _as_fragment(code: Code) -> Fragment:
    if isinstance(code, Fragment):
        return code
    return Fragment(version=code.version, line=code.line, end_line=code.end_line)


def _place_of(code: Code) -> str:
    owner = None if isinstance(code, File) else code.version.owner_of(code.line, code.end_line)
    return refs.of_symbol(code.version.path, owner.name) if owner else code.version.path
