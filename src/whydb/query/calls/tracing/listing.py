"""All uses of a symbol or a field: the calls of the code map, and what the trace adds."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from whydb.kinds import Access, Role
from whydb.query.calls import guesses
from whydb.query.calls.accessors import accesses_at
from whydb.query.calls.hierarchy import as_type
from whydb.query.calls.possible import is_hinted
from whydb.query.calls.sites import Site, calls_to
from whydb.query.calls.tracing.reasons import Dismissal, Doubt, Doubted
from whydb.query.calls.tracing.subject import Subject
from whydb.query.calls.tracing.trace import Found, Trace
from whydb.query.calls.tracing.verdicts import Verdict
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind

_ACCESS_ORDER = list(Access)
_DOUBTS_IN_CODE = (
    Doubt.UNKNOWN_RECEIVER,
    Doubt.LIBRARY_TYPE,
    Doubt.UNBOUND,
    Doubt.OUTSIDE_IMPORT,
    Doubt.MACRO,
    Doubt.PARSE_ERROR,
)


class TracedUse(NamedTuple):
    path: str
    line: int
    access: Access
    resolved: bool  # Else only possible.
    through: int | None = None  # As for a `Site`.
    is_by_name: bool = False  # Nothing is known of the receiver.
    is_guess: bool = False


class TracedUses(NamedTuple):
    subject: Subject
    listed: list[TracedUse]  # Writes first, then the surest, and the product's before its tests'.
    guesses: list[TracedUse]  # Only a common name matches.
    by_name: int  # How many of both lists rest on the name alone.
    untraced: int  # Other lines of code for which the evidence ran out.
    doubted: list[Doubted]
    dismissed: dict[str, set[Dismissal]]

    def with_guesses(self) -> "TracedUses":
        return self._replace(listed=self.listed + self.guesses, guesses=[])


def uses_of(reader: Reader, location: Location) -> TracedUses:
    """Worked out once in a read."""
    known = reader.once(_none_known)
    if location not in known:
        known[location] = _find(reader, Subject(reader, location))
    return known[location]


def _none_known(_: Reader) -> dict[Location, TracedUses]:
    return {}


def _find(reader: Reader, subject: Subject) -> TracedUses:
    calls = calls_to(reader, subject.spans).sites
    # Whether a field is read or written shows only in the syntax.
    trace = Trace(reader, subject, calls=[] if subject.is_read and not subject.is_called else calls)
    uses = list(_traced(reader, subject, trace.found))
    if subject.is_called or subject.is_type:
        uses += map(_call, calls)
    else:
        seen = {(use.path, use.line) for use in uses}
        for site in (each for each in calls if (each.path, each.line) not in seen):
            accesses = accesses_at(reader, site, subject.bindings)
            if site.resolved or accesses:
                uses += (_call(site)._replace(access=each) for each in accesses or [Access.CALL])
    ordered = sorted(_surest(uses), key=lambda use: _order(reader, use))
    in_code = {(x.path, x.line) for x in trace.doubted if x.reason in _DOUBTS_IN_CODE}
    return TracedUses(
        subject=subject,
        listed=[use for use in ordered if not use.is_guess],
        guesses=[use for use in ordered if use.is_guess],
        by_name=sum(use.is_by_name for use in ordered),
        untraced=len(in_code),
        doubted=trace.doubted,
        dismissed=trace.dismissed,
    )


def user_of(reader: Reader, use: TracedUse) -> Location:
    """The symbol that a use lies in, or else its line."""
    line = Location(RefKind.LINES, use.path, line=use.line, end_line=use.line)
    span = reader.index.symbols.around(line)
    return span.location if span else line


def _call(site: Site) -> TracedUse:
    return TracedUse(
        site.path,
        site.line,
        Access.CALL,
        resolved=site.resolved,
        through=site.through,
        is_by_name=not site.resolved and site.through is None,
        is_guess=site.is_guess,
    )


def _traced(reader: Reader, subject: Subject, found: list[Found]) -> Iterator[TracedUse]:
    matches = sum(each.verdict is Verdict.UNKNOWN_RECEIVER for each in found)
    name, dialect = subject.location.short, subject.home.dialect
    is_common = matches > guesses.FEW_MATCHES and guesses.is_common(reader, name, dialect, matches)
    owners = [as_type(owner) for owner in subject.owners]
    for each in found:
        is_by_name = each.verdict is Verdict.UNKNOWN_RECEIVER
        is_guess = is_by_name and is_common
        yield TracedUse(
            each.path,
            each.line,
            each.access,
            resolved=each.verdict is Verdict.MEANT,
            through=each.through,
            is_by_name=is_by_name,
            is_guess=is_guess and not is_hinted(subject.types, each.unit, each.chain, owners),
        )


def _surest(uses: Iterable[TracedUse]) -> Iterable[TracedUse]:
    """One for each line and access."""
    best: dict[tuple[str, int, Access], TracedUse] = {}
    for use in sorted(uses, key=lambda use: (not use.resolved, use.is_guess)):
        best.setdefault((use.path, use.line, use.access), use)
    return best.values()


def _order(reader: Reader, use: TracedUse) -> tuple[bool, bool, int, bool, str, int]:
    file = reader.index.files.at(use.path)
    is_product = file is not None and file.role is Role.SOURCE
    return (
        use.access is not Access.WRITE,
        not use.resolved,
        _ACCESS_ORDER.index(use.access),
        not is_product,
        use.path,
        use.line,
    )
