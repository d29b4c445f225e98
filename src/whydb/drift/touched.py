"""What a change to one file touched, as locations worth pinning."""

from difflib import SequenceMatcher

from whydb.drift.source import Source
from whydb.refs import Location, RefKind


def symbols(old: Source | None, new: Source) -> list[Location]:
    """The innermost symbols that are new or say something else; a reformatted one is neither."""
    changed = []
    for location in new.locations(RefKind.SYMBOL):
        before = old and old.find(location)
        if not (old and before) or (
            old.text_of(before) != new.text_of(location)
            and old.fingerprint(before).digest != new.fingerprint(location).digest
        ):
            changed.append(location)
    containers = {location.name.rpartition(".")[0] for location in changed}
    return [location for location in changed if location.name not in containers]


def lines(old: Source | None, new: Source) -> list[Location]:
    """The runs of lines that were written, for a change that touched no symbol."""
    if old is None:
        return new.locations(RefKind.FILE)
    whole = Location(RefKind.FILE, new.path, "", 1, max(len(old.lines), len(new.lines)))
    if old.fingerprint(whole).digest == new.fingerprint(whole).digest:
        return []
    steps = SequenceMatcher(None, old.lines, new.lines).get_opcodes()
    locations = (
        Location(RefKind.LINES, new.path, "", start + 1, end) for tag, _, _, start, end in steps
        if tag in ("replace", "insert")
    )  # fmt: skip
    return [location for location in locations if new.tokens(location)]
