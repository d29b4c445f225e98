"""Find what a check could not see. Each is a problem, so that no check passes blind."""

import os
from collections.abc import Iterator, Sequence

from whydb.config.settings import TRACKED
from whydb.drift import checks, fingerprints
from whydb.drift.finding import Finder
from whydb.drift.verdicts import Doubt, up_to_date
from whydb.kinds import State
from whydb.pins.revisions import STAGED, is_inside
from whydb.pins.worktree import WorkTree
from whydb.query.drift.changed_files import ChangedFiles
from whydb.query.drift.owners import pins_behind
from whydb.query.shared.reader import Reader
from whydb.refs import TEAM_NOTES, folders_of
from whydb.results.notes import Note, PinState
from whydb.results.problem import Problem
from whydb.sources.git import submodules
from whydb.sources.git.command import entries_of
from whydb.sources.git.history import is_partial, shallow_boundary
from whydb.sources.notes.records import Pin, TypedValue
from whydb.storage.files import ProblemOrigin

_BEHIND = "The index could not be brought up to date, so nothing is checked for sure. Try again."


def problems(reader: Reader, notes: Sequence[Note], changed: ChangedFiles | None) -> list[Problem]:
    """With `changed`, a pin counts only if its file or its note may be among those."""
    return [
        *([Problem(".whydb/cache", None, _BEHIND)] if reader.is_behind else []),
        *_hidden_workspaces(reader),
        *_unjudged_pins(reader, notes, changed),
        *_lagging_submodules(reader, notes, changed),
    ]


def _unjudged_pins(
    reader: Reader, notes: Sequence[Note], changed: ChangedFiles | None
) -> Iterator[Problem]:
    tree = WorkTree(reader.index, reader.checkout)
    if changed and TRACKED in changed.paths:  # The settings may now leave any file out.
        changed = None
    for note in notes:
        if all(state.state != State.UNKNOWN for state in note.pins):
            continue
        for state, pin in zip(note.pins, pins_behind(reader, note), strict=True):
            if state.state != State.UNKNOWN or note.path is None:
                continue
            if changed and not (changed.may_hold(state.path) or note.path in changed.paths):
                continue
            tree.begin(note.path)
            if reason := _why_unchecked(reader, tree, note, state, pin):
                yield Problem(note.path, None, f"Its pin {state.ref} cannot be checked. {reason}")


def _why_unchecked(
    reader: Reader, tree: WorkTree, note: Note, state: PinState, pin: Pin | None
) -> str | None:
    if state.reason == Doubt.NO_FINGERPRINT and not reader.once(_lacks_history):
        return None  # It is written by hand and not committed yet, so it means the code as it is.
    if state.reason == Doubt.ABSENT:
        return None  # A job in CI has only its own repository. The answer warns of it.
    if state.reason != Doubt.NOT_CHECKED_OUT:
        return state.reason
    if pin and _holds_in_git(tree, note, pin):
        return None
    if tree.version_at(STAGED, state.path) is None:
        return f"{state.reason} This clone has no copy of it. Check it out."
    return f"{state.reason} In git's copy of it, the pinned code has changed."


def _holds_in_git(tree: WorkTree, note: Note, pin: Pin) -> bool:
    """Whether the copy that git has of a hidden file still says what was pinned."""
    was = tree.resolver.parse(pin.ref)
    source, pin = tree.version_at(STAGED, was.path), up_to_date(pin, was, tree)
    if source is None or not fingerprints.read(pin.fingerprint):
        return False
    found = Finder(pin, was, tree).in_place(source, was.name)
    if not (found and found.same):
        return False
    wanted = [TypedValue(check.type, check.text) for check in note.checks]
    # The text that a check requires may lie under another of the note's pins.
    others = [None] * (len(note.pins) - 1)
    return not checks.failing(wanted, [source.text_of(found.location), *others])


def _lacks_history(reader: Reader) -> bool:
    checkout = reader.checkout
    if checkout.git_dir and not checkout.has_git:
        return True
    has_gaps = bool(reader.index.files.problems([ProblemOrigin.HISTORY]))
    return has_gaps or bool(shallow_boundary(checkout)) or is_partial(checkout)


def _lagging_submodules(
    reader: Reader, notes: Sequence[Note], changed: ChangedFiles | None
) -> Iterator[Problem]:
    """After a pull or a switch, a submodule keeps its old code until it is updated."""
    pinned = {pin.path for note in notes for pin in note.pins}
    folders = {folder for path in pinned if is_inside(path) for folder in folders_of(path)}
    root = reader.checkout.root
    if not (reader.checkout.has_git and any(os.path.lexists(root / f / ".git") for f in folders)):
        return
    git = reader.checkout.git
    for path, commit in submodules.behind(git):
        if f"{path}/" not in folders:
            continue
        at_base = git.attempt("rev-parse", f"{changed.base}:./{path}") if changed else None
        if not at_base or at_base.decode().strip() != commit:
            message = (
                f"Notes are pinned in this submodule, and it is not at commit {commit[:10]},"
                " which git records. Run `git submodule update`, or `git add` it."
            )
            yield Problem(path, None, message)


def _hidden_workspaces(reader: Reader) -> Iterator[Problem]:
    """A workspace in a subfolder is not found if a sparse checkout hides its `.whydb/`."""
    root, git = reader.checkout.root, reader.checkout.git
    if not (reader.checkout.has_git and reader.cwd.is_relative_to(root)):
        return
    here = reader.cwd.relative_to(root)
    for folder in (here, *here.parents)[:-1]:
        notes = f"{folder.as_posix()}/{TEAM_NOTES}"
        if os.path.lexists(root / notes):
            continue
        if any(e.startswith("S") for e in entries_of(git.attempt("ls-files", "-zt", "--", notes))):
            remedy = f"git sparse-checkout add {folder.as_posix()}/.whydb"
            message = f"A sparse checkout hides this workspace's notes. Run `{remedy}`."
            yield Problem(notes.rstrip("/"), None, message)
