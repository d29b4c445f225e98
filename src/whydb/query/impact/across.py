"""The files of other repositories that a change here may break."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from whydb.query.across.dependencies import UsingRepository, users_of
from whydb.query.calls import mentions, walk
from whydb.query.calls.graph import graph_of
from whydb.query.impact import calling, using
from whydb.query.impact.gathering import is_function
from whydb.query.impact.signals import Evidence, Gathered, Signal
from whydb.query.impact.weighing import weighed
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.refs import Location
from whydb.results.related import Related


def affected(reader: Reader, subjects: Sequence[Location], depth: int) -> list[list[Related]]:
    """A list for each repository, the best first. Only what its code says is evidence."""
    return in_users(reader, lambda view: weighed_in(view, subjects, depth))


def in_users(reader: Reader, find: Callable[[Reader], Iterable[Related]]) -> list[list[Related]]:
    """What `find` gives in each repository that uses this one, when the two are read together."""
    return [_in_user(user, find) for user in users_of(reader).traced]


def _in_user(user: UsingRepository, find: Callable[[Reader], Iterable[Related]]) -> list[Related]:
    found = [each for each in find(user.view) if user.holds(each.path)]
    for each in found:
        user.found(each.path)
    return found


def weighed_in(view: Reader, subjects: Sequence[Location], depth: int) -> list[Related]:
    gathered = Gathered(evidence=defaultdict(Evidence), guesses={})
    for subject in subjects:
        file = view.index.files.at(subject.path)
        if file is None or graph_of(view).open(file.id) is None:
            continue
        if subject.symbol:
            if not is_function(view, subject):
                using.gather(view, subject, gathered)
            calling.gather(view, subject, depth, gathered)
        else:
            _gather_for_file(view, subject, file.id, gathered)
    # That the library happens to fit one of their protocols does not make them depend on it.
    files = (
        weighed(path, evidence)
        for path, evidence in gathered.evidence.items()
        if evidence.reasons.keys() != {Signal.OVERRIDDEN_BY_IT}
    )
    return sorted((x for x in files if x.reasons), key=lambda each: (-each.score, each.path))


def _gather_for_file(view: Reader, subject: Location, file_id: int, gathered: Gathered) -> None:
    """Others seldom import the very file, since a package passes its names on from its top."""
    for step in walk.to_callers(view, subject, depth=1).steps:
        site = step.site
        if site.resolved or site.through is not None:
            names = {
                "caller": step.far_end.name,
                "callee": view.index.symbols.get(site.callee).name,
            }
            reason = Reason(Why.CALLS if site.resolved else Why.MAY_CALL, **names)
            evidence = gathered.evidence[site.path]
            evidence.add(Signal.CALLS_IT if site.resolved else Signal.MAY_CALL_IT, 1.0, reason)
            evidence.line = evidence.line or site.line
    spans = [span.id for span in view.index.symbols.inside(subject) if not span.parent]
    for path in mentions.users(view, spans):
        reason = Reason(Why.USES_IT)
        evidence = gathered.evidence[path]
        evidence.add(Signal.NAMES_IT, 1.0, None if evidence.reasons else reason)
    for importer in view.index.graph.importers_of([file_id]):
        why = Why.IMPORTS_IT if importer.is_stated else Why.DEPENDS_ON_IT
        evidence = gathered.evidence[importer.path]
        evidence.add(Signal.IMPORTS_IT, 1.0, Reason(why))
        evidence.line = evidence.line or importer.line
