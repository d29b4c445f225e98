"""Why a file or a symbol is listed. Code tests a reason's kind and facts, and never its words."""

from collections.abc import Iterable
from enum import Enum, unique

from whydb.results.related import Related


@unique
class Why(Enum):
    """Each kind of reason, with its wording. "It" is what was asked about."""

    # Imports
    IMPORTS_IT = "imports it"
    IMPORTS_VIA = "imports {via}"
    IMPORTS_ITS_FILE = "imports its file"
    IMPORTED_BY_IT = "is imported by it"
    # The same, where a shared package or a header gives the names, and no import names the file
    DEPENDS_ON_IT = "depends on it"
    DEPENDS_VIA = "depends on {via}"
    DEPENDS_ON_ITS_FILE = "depends on its file"
    IT_DEPENDS_ON = "it depends on this"
    # Names
    NAMES = "names {names}"
    MAY_NAME = "may name {names}"
    USES_IT = "uses it"
    USES_SAME_NAMES = "uses the same rare names"
    NAMED_AFTER_IT = "is named after it"
    HAS_ITS_NAME = "has its name"
    NAMED_AFTER_ITS_FILE = "is named after its file"
    HAS_NAME_OF_ITS_FILE = "has the name of its file"
    DEPENDED_ON = "{files} files depend on it"
    # Calls and types. `caller` is empty outside any symbol.
    CALLS_IT = "{caller} calls it"
    MAY_CALL_IT = "{caller} may call it"
    MAY_CALL_IT_THROUGH = "{caller} may call it through {through}"
    CALLS = "{caller} calls {callee}"
    CALLS_AROUND_IT = "{caller} calls {callee}, which holds it"
    MAY_CALL_THROUGH = "may call {callee} through {through}"
    MAY_CALL = "may call {callee}"
    WRITES_IT = "{caller} writes it"
    READS_IT = "{caller} reads it"
    PASSES_IT = "{caller} passes or stores it"
    HAS_IT_AS_TYPE = "{caller} uses it as a type"
    MAY_WRITE_IT = "{caller} may write it"
    MAY_USE_IT = "{caller} may use it"
    OVERRIDES_IT = "{symbol} overrides it"
    OVERRIDDEN_BY_IT = "it overrides {symbol}"
    OVERRIDES_CHANGED = "overrides {symbol}, whose signature changed"
    EXTENDS_IT = "{symbol} extends it"
    # Notes
    EDGE_FROM_IT = "{type} in {note}"
    EDGE_TO_IT = "{type} this"
    EDGE_TO_IT_FROM_PINNED = "{type} this, says {note}"
    EDGE_TO_NOTHING = "{edge}; it has vanished"
    EDGE_TO_ABSENT = "{edge}; its repository is not linked here"
    ON_WHAT_IT_USES = "on {symbol}, which this uses"
    # History and changes
    CHANGED_WITH_IT = "changed with it in {together} of {commits} commits"
    CHANGED_WITH_ITS_FILE = "changed with its file in {together} of {commits} commits"
    CHANGED = "changed"
    CHANGED_INSIDE = "changed in {names}"
    MADE_STALE = "this change made it stale"
    GONE = "gone, or not indexed"
    NAMES_REMOVED = "still names {short}, which is removed"
    MAY_NAME_REMOVED = "still names {short}, and may mean the removed {name}"
    # Documents that a change may have made false
    NAMES_GONE = "names {name}, which is gone"
    NAMES_RENAMED = "names {name}, which is now {now}"
    NAMES_GONE_PARAMETER = "names {name}, which {function} no longer takes"
    STATES_OLD_VALUE = "states {old}, and {name} is now {new}"
    SAYS_WHAT_TO_DO = "says what to do when {name} changes"
    # Tests
    CALLS_A_CALLER = "calls {caller}, which leads to {name}"
    MAY_LEAD_TO = "calls {caller}, which may lead to {name}"
    SHARES_NAME = "shares the rare word {name}"
    SHARES_WORDS = "shares {words} rare words"
    CHANGED_WITH = "changed with {name} in {together} of {commits} commits"
    IN_LAST_COMMIT = "changed in the last commit"
    IN_LAST_COMMITS = "changed within the last {commits} commits"
    HAS_OWN_TESTS = "holds its own tests"
    MAY_READ = "may read {path}"
    # Guessed names
    EXACT_NAME = "exact name"
    SPELT_ALIKE = "spelt nearly the same"
    HAS_WORDS = "{place} has {words}"
    TAUGHT = "taught as its meaning"
    OPENED = "opened {times} after this guess"
    WAS_CALLED = "was called {old} until {commit}"
    NOTE_SAYS = "{note} on it says {title!r}"
    COMMIT_SAYS = "{commit} changed it: {subject!r}"
    # The brief of a project
    HAS_FILES = "{files:,} files"
    HAS_ONE_FILE = "1 file"
    DESCRIBED = "{what}"
    MAINLY = "mainly {what}"
    WORKED_ON = "{commits} of {counted} recent commits"
    FOR_EXAMPLE = "{date} {subject}"
    # Reports
    CHANGES_OFTEN = "{commits} commits in three years, {lines:,} lines"
    IN_A_CYCLE = "depends on {others}, which depends on it"
    NEVER_NAMED = "{lines} lines; its name is written nowhere else"
    NEVER_TESTED = "{lines:,} lines; no test imports it, names it or is named after it"
    MAY_REPEAT = "likely duplicate of {note} {title}"
    MAY_CONFLICT = "likely conflict with {note} {title}"
    OPPOSITE_CHECK = "conflict with {note} {title}: one requires {text}, and one forbids it"
    DECIDES_SAME_CODE = "may conflict with {note} {title}: both decide on {code}"
    LONG_STALE = "stale for {days:,} days, since {date}"
    MORE = "and {more} more"


class Reason:
    def __init__(self, why: Why, **facts: object) -> None:
        self.why, self.facts = why, facts

    def __str__(self) -> str:
        return self.why.value.format_map(self.facts).lstrip()


def related(
    path: str,
    reasons: Iterable[Reason] = (),
    *,
    ref: str = "",
    score: float = 0.0,
    line: int | None = None,
    state: str | None = None,
) -> Related:
    """`ref` is needed only for a place inside the file."""
    reasons = list(reasons)
    via = (str(reason.facts["via"]) for reason in reasons if "via" in reason.facts)
    through = (str(each.facts["through_ref"]) for each in reasons if "through_ref" in each.facts)
    return Related(
        ref=ref or path,
        path=path,
        score=score,
        reasons=tuple(map(str, reasons)),
        line=line,
        state=state,
        via=next(via, None),
        through=next(through, None),
    )
