"""The commits that changed some code, as one list in which each change stands once."""

from collections.abc import Sequence
from typing import NamedTuple

from whydb import refs, terms
from whydb.lineage.trail import Change, Ending, Step, Trail
from whydb.query.shared.reader import Reader
from whydb.sources.git import messages
from whydb.storage.history import Commit

_ENDINGS = {
    Ending.SHALLOW: (
        "The trail of {ref} ends at {commit}, where this shallow clone begins, so its origin is"
        " unknown. `git fetch --unshallow` gets the rest."
    ),
    Ending.UNREADABLE: (
        "The trail of {ref} ends at {commit}: git cannot give the version before it. That may be"
        " missing from this clone, too large, or no text."
    ),
    Ending.DOUBT: (
        "{ref} may be older than {commit}: another file of that commit is missing from this clone,"
        " too large, or withheld as secret or excluded."
    ),
    Ending.LOST: "The trail of {ref} is lost at {commit}, where the commits' order is unclear.",
    Ending.LIMIT: "The trail of {ref} is followed no further than {commit}, for its length.",
}


class Entry(NamedTuple):
    commit: Commit
    step: Step
    copies: tuple[Commit, ...] = ()  # Its backports and cherry-picks.

    @property
    def gave_meaning(self) -> bool:
        """Whether it did more than to rename or move the code."""
        return self.step.is_origin or Change.CHANGED in self.step.changes

    @property
    def words(self) -> set[str]:
        """The names and literals of the lines that it changed."""
        return set(terms.words(f"{self.step.before} {self.step.after}"))

    def excerpt(self, characters: int) -> str:
        """The sentences of its message that explain, and above all those about these lines."""
        subject, body = self.commit.subject, self.commit.body
        return messages.excerpt(subject, body, words=self.words, characters=characters)


def entries_of(reader: Reader, trails: Sequence[Trail]) -> list[Entry]:
    """The newest first. Only the last can be the origin."""
    steps: dict[str, Step] = {}
    for step in (step for trail in trails for step in trail.steps):
        steps[step.sha] = _joined(steps[step.sha], step) if step.sha in steps else step
    commits = filter(None, map(reader.index.history.with_sha, steps))
    entries = _without_copies([Entry(commit, steps[commit.sha]) for commit in commits])
    entries.sort(key=lambda entry: (entry.commit.depth, entry.commit.time, entry.commit.sha))
    origins = [entry for entry in entries if entry.step.is_origin]
    is_cut_short = any(trail.ending not in (None, Ending.DOUBT) for trail in trails)
    origin = origins[0] if origins and not is_cut_short else None
    later = [_as_a_change(entry) for entry in entries if entry is not origin]
    return [*reversed(later), *filter(None, [origin])]


def origin_among(entries: Sequence[Entry]) -> Entry | None:
    return entries[-1] if entries and entries[-1].step.is_origin else None


def warn_of_early_ends(reader: Reader, ref: str, trails: Sequence[Trail]) -> None:
    for trail in trails:
        if trail.ending:
            commit = refs.of_commit(trail.ends_at or "")
            reader.warn(_ENDINGS[trail.ending].format(ref=ref, commit=commit))


def _joined(first: Step, second: Step) -> Step:
    """What one commit did to two definitions of a symbol, or on two lines of descent."""
    is_origin = first.is_origin and second.is_origin
    steps = [each if is_origin else _demoted(each) for each in (first, second)]
    larger = max(steps, key=lambda step: step.lines)
    return larger._replace(changes=tuple(dict.fromkeys(steps[0].changes + steps[1].changes)))


def _as_a_change(entry: Entry) -> Entry:
    return entry._replace(step=_demoted(entry.step))


def _demoted(step: Step) -> Step:
    """To add an overload, or the same code on another branch, is to change what was there."""
    return step._replace(changes=(Change.CHANGED,), is_origin=False) if step.is_origin else step


def _without_copies(entries: list[Entry]) -> list[Entry]:
    """A cherry-pick keeps the date of its original, and may name it."""

    def originals_first(entry: Entry) -> tuple[int, bool, int, str]:
        commit = entry.commit
        return commit.time, bool(messages.picked_from(commit.body)), commit.depth, commit.sha

    kept: list[Entry] = []
    positions: dict[str, list[int]] = {}  # In `kept`, by subject and by hash.
    for entry in sorted(entries, key=originals_first):
        subject = messages.without_backport_marks(entry.commit.subject)
        picked = [sha[:7] for sha in messages.picked_from(entry.commit.body)]
        named = [n for sha in picked for n in positions.get(sha, [])]
        alike = [n for n in positions.get(subject, []) if entry.step.repeats(kept[n].step)]
        # What was reverted, and then applied again, is no copy.
        if (named or alike) and not any(other.step.undoes(entry.step) for other in entries):
            position = (named or alike)[0]
            kept[position] = kept[position]._replace(copies=(*kept[position].copies, entry.commit))
        else:
            for key in (subject, entry.commit.sha[:7]):
                positions.setdefault(key, []).append(len(kept))
            kept.append(entry)
    return kept
