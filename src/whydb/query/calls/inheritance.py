"""Find the member that a ref such as `Type.member` means, where the type has it from a base."""

from whydb.kinds import SymbolKind
from whydb.patterns import pattern
from whydb.query.calls import values as v
from whydb.query.calls.graph import graph_of
from whydb.query.calls.values import Value
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.sources.code import facts as f
from whydb.storage.symbols import Span

_MEMBER = pattern(r"(?P<owner>.+)(?:\.|::|#)(?P<member>[\w$]+[?!]?)(?:\(\))?")


def inherited(reader: Reader, ref: str) -> Location | None:
    """That of the nearest base that has one. An interface's comes last, since it has no body."""
    written = _MEMBER.fullmatch(ref)
    owner = reader.resolver.resolve(written["owner"]).found if written else None
    if not (written and owner and owner.symbol):
        return None
    symbols = reader.index.symbols
    types = {span.id for span in symbols.definitions(owner)}
    found: list[Span] = []
    for resolver, unit, binding in graph_of(reader).definitions(types):
        if binding.kind == f.DEFINED and unit.scopes[binding.link].kind in f.TYPES:
            for base in resolver.lineage(Value(v.SCOPE, unit, binding.link)):
                members = symbols.with_ids(v.spans(resolver.own(base, written["member"], v.ANY)))
                # A field without a symbol gives only what it holds.
                members = [span for span in members if span.short == written["member"]]
                found += sorted(members, key=lambda span: (span.path, span.line))
    first = min(found, key=lambda span: _is_in_an_interface(reader, span), default=None)
    return first and symbols.find(first.path, first.name)


def _is_in_an_interface(reader: Reader, member: Span) -> bool:
    owners = reader.index.symbols.definitions(Location(RefKind.SYMBOL, member.path, member.parent))
    return any(owner.kind is SymbolKind.INTERFACE for owner in owners)
