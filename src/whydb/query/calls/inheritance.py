"""Find the member that a ref such as `Type.member` means, where the type has it from a base."""

from whydb.patterns import pattern
from whydb.query.calls import values as v
from whydb.query.calls.graph import graph_of
from whydb.query.calls.values import Value
from whydb.query.shared.reader import Reader
from whydb.refs import Location
from whydb.sources.code import facts as f

_MEMBER = pattern(r"(?P<owner>.+)(?:\.|::|#)(?P<member>[\w$]+[?!]?)(?:\(\))?")


def inherited(reader: Reader, ref: str) -> Location | None:
    """That of the nearest base that has one."""
    written = _MEMBER.fullmatch(ref)
    owner = reader.resolver.resolve(written["owner"]).found if written else None
    if not (written and owner and owner.symbol):
        return None
    symbols = reader.index.symbols
    types = {span.id for span in symbols.definitions(owner)}
    for resolver, unit, binding in graph_of(reader).definitions(types):
        if binding.kind == f.DEFINED and unit.scopes[binding.link].kind in f.TYPES:
            found = resolver.inherited(Value(v.SCOPE, unit, binding.link), written["member"], v.ANY)
            if members := symbols.with_ids(v.spans(found)):
                first = min(members, key=lambda span: (span.path, span.line))
                return symbols.find(first.path, first.name)
    return None
