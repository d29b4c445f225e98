"""Tell whether the call of a generated accessor reads its field or writes it."""

from whydb.kinds import Access
from whydb.query.calls.graph import Definitions, graph_of
from whydb.query.calls.sites import Site
from whydb.query.shared.reader import Reader
from whydb.sources.code import facts as f


def accesses_at(reader: Reader, site: Site, field: Definitions) -> set[Access]:
    """What the line of a call does to a field through its accessors; empty if it calls none."""
    accessors = [unit.scopes[each.link] for unit, each in field if each.kind == f.DEFINED]
    file = reader.index.files.at(site.path) if accessors else None
    opened = graph_of(reader).open(file.id) if file else None
    if opened is None:
        return set()
    _, unit = opened
    return {
        Access.WRITE if accessor.least else Access.READ
        for call in unit.facts.calls
        if call.line == site.line
        for accessor in accessors
        if f.last_name(call.chain) == accessor.name
        and call.arguments in (accessor.least, f.NOT_COUNTED)
    }
