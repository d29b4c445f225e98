"""What a change to one file touched, as locations worth pinning."""

from whydb.drift.alignment import Alignment
from whydb.drift.source import Source
from whydb.refs import Location, RefKind


def symbols(old: Source | None, new: Source) -> list[Location]:
    """The innermost symbols that are new or say something else; a reformatted one is neither."""
    changed = [each for each in new.locations(RefKind.SYMBOL) if _differs(each, old, new)]
    containers = {location.name.rpartition(".")[0] for location in changed}
    if new.whole_symbol and len(changed) > 1:
        containers.add(new.whole_symbol.name)
    return [location for location in changed if location.name not in containers]


def lines(old: Source | None, new: Source) -> list[Location]:
    """The runs of lines that were written, for a change that touched no symbol."""
    if old is None:
        return [new.whole]
    if old.fingerprint(old.whole).digest == new.fingerprint(new.whole).digest:
        return []
    edits = [step.new for step in Alignment(old.lines, new.lines).steps if not step.is_equal]
    written = [new.range_of(edit.start + 1, edit.stop) for edit in edits if edit]
    return [location for location in written if new.tokens(location)]


def has_new_signature(name: str, old: Source | None, new: Source) -> bool:
    """Whether a symbol was there before, and was declared otherwise."""
    before = {each.signature for each in old.definitions.get(name, ())} if old else set()
    return not before <= {each.signature for each in new.definitions[name]}


def _differs(location: Location, old: Source | None, new: Source) -> bool:
    before = old.find(location) if old else None
    if old is None or before is None:
        return True
    if old.text_of(before) == new.text_of(location):
        return False
    return old.fingerprint(before).digest != new.fingerprint(location).digest
