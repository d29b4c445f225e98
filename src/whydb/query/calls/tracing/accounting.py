"""Account for each file that has the subject's name, beyond the places that an answer lists."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from whydb.caps import Totals, some
from whydb.kinds import Access, Role
from whydb.query.calls.result import Unlisted, UnlistedFile
from whydb.query.calls.sites import Site
from whydb.query.calls.tracing.files import unindexed_with
from whydb.query.calls.tracing.listing import TracedUse, TracedUses
from whydb.query.calls.tracing.reasons import Dismissal, Doubt, Doubted
from whydb.query.calls.tracing.subject import Subject
from whydb.query.calls.tracing.trace import Trace
from whydb.query.calls.tracing.unnamed import unnamed_calls
from whydb.query.calls.tracing.verdicts import Verdict
from whydb.query.shared.reader import Reader
from whydb.refs import Location

_PLACES_IN_A_WARNING = 3
_DOUBT_ORDER = list(Doubt)
_DISMISSAL_ORDER = list(Dismissal)


class Account:
    """Each file that is not listed is in `doubted` or `dismissed`. A listed one may be doubted."""

    def __init__(
        self,
        reader: Reader,
        subject: Subject,
        *,
        listed: Collection[str],
        doubted: Iterable[Doubted],
        dismissed: Mapping[str, set[Dismissal]],
    ) -> None:
        self._reader, self._subject = reader, subject
        outside = (
            Doubted(each.path, each.line, Doubt.NOT_INDEXED, detail=each.reason)
            for each in unindexed_with(reader, subject.all_spellings)
        )
        unnamed = unnamed_calls(subject, has_users=bool(listed))
        firsts: dict[tuple[str, Doubt], Doubted] = {}
        for each in sorted([*doubted, *outside, *unnamed], key=self._order):
            firsts.setdefault((each.path, each.reason), each)
        self.doubted = list(firsts.values())
        named = {*listed, *(each.path for each in self.doubted)}
        self.dismissed = {
            path: min(reasons, key=_DISMISSAL_ORDER.index)
            for path, reasons in sorted(dismissed.items())
            if path not in named
        }

    def warn(self) -> None:
        """Once for each reason."""
        places: dict[str, list[str]] = defaultdict(list)
        for each in self.doubted:
            places[each.explanation].append(f"{each.path}:{each.line}" if each.line else each.path)
        for explanation, where in places.items():
            name, shown = self._subject.location.short, some(where, _PLACES_IN_A_WARNING)
            self._reader.warn(f"Not understood: {name} in {shown}. {explanation}")

    def record(self, totals: Totals, limit: int) -> Unlisted:
        doubted = [
            UnlistedFile(path=x.path, line=x.line, reason=x.reason.value, detail=x.detail or None)
            for x in self.doubted
        ]
        dismissed = [UnlistedFile(path=p, reason=why.value) for p, why in self.dismissed.items()]
        return Unlisted(
            not_understood=totals.cut("not_understood", doubted, limit),
            ruled_out=totals.cut("ruled_out", dismissed, limit),
        )

    def _order(self, doubted: Doubted) -> tuple[int, bool, str, int]:
        file = self._reader.index.files.at(doubted.path)
        is_product = file is not None and file.role is Role.SOURCE
        return _DOUBT_ORDER.index(doubted.reason), not is_product, doubted.path, doubted.line or 0


def of_calls(
    reader: Reader, location: Location, listed: Sequence[Site], guesses: Sequence[Site]
) -> Account:
    """For an answer that lists calls alone."""
    subject = Subject(reader, location)
    trace = Trace(reader, subject, calls=[*listed, *guesses])
    doubted = [*trace.doubted, *_of_guesses(guesses)]
    users: dict[str, None] = {}
    for found in trace.found:
        is_meant = found.verdict <= Verdict.THROUGH_A_BASE
        is_call = found.access is Access.CALL or found.calls_an_accessor
        if is_call or (found.access is Access.VALUE and not is_meant):
            doubted.append(Doubted(found.path, found.line, found.doubt))
        elif found.access is Access.VALUE:
            doubted.append(Doubted(found.path, found.line, Doubt.VALUE))
        else:
            trace.dismissed[found.path].add(Dismissal.NO_CALL)
            if found.access is not Access.IMPORT:
                users[found.path] = None
    if users and not listed:
        paths = some(list(users), _PLACES_IN_A_WARNING)
        reader.warn(f"{location.short} is used, but not called, in {paths}. See `whydb uses`.")
    calling = {site.path for site in listed}
    return Account(reader, subject, listed=calling, doubted=doubted, dismissed=trace.dismissed)


def of_uses(reader: Reader, uses: TracedUses) -> Account:
    return Account(
        reader,
        uses.subject,
        listed={use.path for use in uses.listed},
        doubted=[*uses.doubted, *_of_guesses(uses.guesses)],
        dismissed=uses.dismissed,
    )


def _of_guesses(guesses: Iterable[Site | TracedUse]) -> list[Doubted]:
    return [Doubted(each.path, each.line, Doubt.UNKNOWN_RECEIVER) for each in guesses]
