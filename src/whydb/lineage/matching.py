"""Find what some code was before one commit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from whydb.kinds import VALUE_KINDS
from whydb.lineage import blocks, bounds, definitions, fragments
from whydb.lineage.code import Block, Code, Definition, File, Match, Node, Reading, best_of
from whydb.lineage.descents import INTRODUCED, Descent, compared, place_of
from whydb.lineage.edit import Edit, Hunk, Lines
from whydb.lineage.files import OtherFiles
from whydb.lineage.trail import Change
from whydb.lineage.version import Version

_SURE = 0.85  # No other file is searched for a better match.
_CONTEXT_LINES = 3


def descent(code: Code, old: Version, others: OtherFiles, *, by_position: bool = False) -> Descent:
    """`old` is the code's own file before the commit.

    With `by_position`, code that matches nothing is taken to be whatever it replaced.
    """
    if isinstance(code, File):
        return _of_file(code, old, others)
    if same := bounds.kept(code, old):
        return Descent(same)
    if isinstance(code, Node) and (similar := bounds.by_outline(code, old)):
        return compared(similar, code)
    predecessor = None if old.exists else others.predecessor_of(code.version)
    if predecessor and predecessor.is_renamed:
        old = predecessor.version
    if bool(old.language) != bool(code.version.language):  # One of the two has no tokens.
        code = replace(code.as_fragment(), reading=Reading.TEXT, others_before=0, others_after=0)
    edit = Edit(old, code.version)
    if match := _best_match(code, edit, others) or _as_mere_lines(code, edit, others):
        return compared(match.code, code if type(match.code) is type(code) else code.as_fragment())
    if by_position and (replaced := fragments.by_position(code.as_fragment(), edit)):
        return Descent(replaced)
    if isinstance(code, Definition) and (place := _extracted_from(code, edit, others)):
        return Descent(None, (Change.EXTRACTED,), came_from=place)
    return INTRODUCED._replace(is_in_doubt=others.has_unreadable)


def _of_file(file: File, old: Version, others: OtherFiles) -> Descent:
    if old.exists:
        return compared(File.of(old), file)
    predecessor = others.predecessor_of(file.version)
    if predecessor is None:
        return INTRODUCED._replace(is_in_doubt=others.has_unreadable)
    if predecessor.is_renamed:
        return compared(File.of(predecessor.version), file)
    return Descent(None, (Change.EXTRACTED,), came_from=predecessor.version.path)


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
        match = fragments.in_place(code.as_fragment(), edit)
        find_in = partial(fragments.among_removed, code.as_fragment())
    if not (match and match.score >= _SURE):
        match = best_of([match, find_in(edit)])
    if not (match and match.score >= _SURE):
        sources = others.that_lost(code.written_words)
        match = best_of([match, *(find_in(each) for each in sources if each.old is not edit.old)])
    return match


def _as_mere_lines(code: Code, edit: Edit, others: OtherFiles) -> Match | None:
    """A constant may have been a local; and a short line is told only by the lines around it."""
    lines = code.as_fragment()
    if isinstance(code, Definition) and code.kind in VALUE_KINDS:
        match = _best_match(lines, edit, others)
        return match if match and match.score >= _SURE else None
    if isinstance(code, Node):
        return None
    with_context = replace(
        lines,
        line=max(1, code.line - _CONTEXT_LINES),
        end_line=min(len(code.version.lines), code.end_line + _CONTEXT_LINES),
        others_before=0,
        others_after=0,
    )
    if not (context := _among_all_removed(with_context, edit, others)):
        return None
    was = context.code
    within = Hunk(Lines(was.line, was.end_line), Lines(with_context.line, with_context.end_line))
    match = fragments.in_place(lines, Edit(was.version, code.version, within))
    return match if match and match.score >= _SURE else None


def _extracted_from(code: Definition, edit: Edit, others: OtherFiles) -> str | None:
    """Where the body of a new definition stood before, if it did."""
    if code.line == code.end_line:
        return None
    body = replace(code.as_fragment(), line=code.line + 1)
    match = _among_all_removed(body, edit, others)
    if not match and (kept := fragments.in_place(body, edit)) and kept.score >= _SURE:
        match = kept  # To a diff, the lines stayed and a head was put above them.
    return place_of(match.code) if match else None


def _among_all_removed(code: Code, edit: Edit, others: OtherFiles) -> Match | None:
    sources = [edit, *others.that_lost(code.written_words)]
    return best_of([fragments.among_removed(code.as_fragment(), source) for source in sources])
