"""Judge the pins of one note or one document."""

from typing import TYPE_CHECKING, NamedTuple

from whydb import refs
from whydb.config.sources import DOCUMENT_SUFFIXES
from whydb.deferred import deferred
from whydb.drift import checks
from whydb.drift.verdicts import Doubt, Verdict, judge
from whydb.kinds import State, worst
from whydb.pins import baselines
from whydb.pins.worktree import WorkTree
from whydb.refs import Location, RefKind
from whydb.resolver import Outcome
from whydb.sources.notes.records import Pin, WrittenNote
from whydb.storage.files import IndexedFile

if TYPE_CHECKING:
    from whydb.sources.code import syntax
else:
    syntax = deferred("whydb.sources.code.syntax")


class JudgedPin(NamedTuple):
    ref: str  # As written.
    was: Location  # What the ref named when it was pinned.
    verdict: Verdict
    baseline: Pin | None = None  # For a ref with no fingerprint, the pin that a commit gives.


class JudgedNote(NamedTuple):
    state: State
    pins: list[JudgedPin]
    failed_checks: list[str]


def judge_note(tree: WorkTree, note: WrittenNote) -> JudgedNote:
    pins = [_judge_pin(tree, pin, needs_text=bool(note.checks)) for pin in note.pins]
    texts = [_text_of(tree, pin.verdict.location) for pin in pins] if note.checks else []
    failed = [str(check) for check in checks.failing(note.checks, texts)]
    state = State.BROKEN if failed else worst(pin.verdict.state for pin in pins)
    return JudgedNote(state, pins, failed)


def judge_document(tree: WorkTree, file: IndexedFile) -> list[JudgedPin]:
    """A document is taken to have been right at its own last commit."""
    sha = next((change.sha for change in tree.changes_of(file.path)), None)
    judged = []
    for ref, explicit in tree.index.documents.refs(file.id):
        if explicit:
            judged.append(_judge_from_commit(tree, ref, sha))
        elif not tree.resolver.parse(ref).path.lower().endswith(DOCUMENT_SUFFIXES):
            link = _judge_from_commit(tree, ref, sha)
            # A link that led nowhere when it was written is no claim on code.
            if link.baseline or link.verdict.location:
                judged.append(link)
    return judged


def _is_in_another_repository(tree: WorkTree, pin: Pin) -> bool:
    """A collection has an address too, and its files are in this index."""
    address = refs.split_address(pin.ref)
    return bool(address and not tree.index.files.has_at_or_below(refs.SCHEME + address[0]))


def _judge_elsewhere(tree: WorkTree, pin: Pin, needs_text: bool) -> JudgedPin:
    name, own_ref = refs.split_address(pin.ref) or ("", "")
    if name not in tree.elsewhere:
        verdict = Verdict(State.UNKNOWN, reason=Doubt.ABSENT)
        return JudgedPin(pin.ref, refs.likeliest(pin.ref), verdict)
    own = _judge_pin(tree.elsewhere[name], pin._replace(ref=own_ref), needs_text)
    address = refs.address_of(name)
    location = own.verdict.location and refs.addressed(own.verdict.location, address)
    return JudgedPin(
        pin.ref, refs.addressed(own.was, address), own.verdict._replace(location=location)
    )


def _judge_pin(tree: WorkTree, pin: Pin, needs_text: bool) -> JudgedPin:
    if _is_in_another_repository(tree, pin):
        return _judge_elsewhere(tree, pin, needs_text)
    if not pin.fingerprint:
        sha = tree.introduced(pin.ref, tree.owner_path) if tree.owner_path else None
        return _judge_from_commit(tree, pin.ref, sha)
    was = tree.resolver.parse(pin.ref)
    is_untouched = pin.blob and pin.blob == tree.blob(was.path)
    if is_untouched and not needs_text and (location := _in_index(tree, was)):
        return JudgedPin(pin.ref, was, Verdict(State.FRESH, location))
    return JudgedPin(pin.ref, was, _verdict(tree, pin, was))


def _judge_from_commit(tree: WorkTree, ref: str, sha: str | None) -> JudgedPin:
    """A ref written by hand may leave out a symbol's file or its class, if just one fits."""
    resolution, wanted = tree.resolver.resolve(ref), tree.resolver.parse(ref)
    if wanted.kind is not RefKind.LINES and resolution.location.path:
        wanted = resolution.location
    if baseline := baselines.at_commit(tree, wanted, sha):
        was = tree.resolver.parse(baseline.ref)
        return JudgedPin(ref, was, _verdict(tree, baseline, was), baseline)
    source = tree.source(wanted.path)
    if location := source and source.find(wanted):
        verdict = Verdict(State.UNKNOWN, location, Doubt.NO_FINGERPRINT)
    elif resolution.outcome is Outcome.AMBIGUOUS:
        verdict = Verdict(State.GONE, reason=Doubt.AMBIGUOUS)
    elif source is None and (doubt := tree.why_unreadable(wanted.path)):
        verdict = Verdict(State.UNKNOWN, reason=doubt)
    else:
        verdict = Verdict(State.GONE)
    return JudgedPin(ref, tree.resolver.parse(ref), verdict)


def _verdict(tree: WorkTree, pin: Pin, was: Location) -> Verdict:
    if tree.source(was.path) is None and (doubt := tree.why_unreadable(was.path)):
        return Verdict(State.UNKNOWN, reason=doubt)
    try:
        return judge(pin, was, tree, tree.checkout.has_git)
    except syntax.TooSlowError:
        return Verdict(State.UNKNOWN, reason=Doubt.TOO_SLOW)


def _in_index(tree: WorkTree, was: Location) -> Location | None:
    """Where a pin lies in a file that has not changed. This saves parsing it."""
    if was.kind is RefKind.LINES:
        return was
    if was.kind is RefKind.SYMBOL:
        return tree.index.symbols.find(was.path, was.name)
    found = tree.resolver.resolve(was.ref).found
    return found if found and found.ref == was.ref else None


def _text_of(tree: WorkTree, location: Location | None) -> str | None:
    source = location and tree.source(location.path)
    return source.text_of(location) if source and location else None
