"""What was tried on some code, and taken back."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from whydb import refs
from whydb.lineage.trail import Step
from whydb.policy import TELLING_SUBJECT_WORDS
from whydb.query.shared.hits import commit_hit
from whydb.query.shared.pull_requests import pull_request_of
from whydb.query.shared.reader import Reader
from whydb.results.hits import Hit
from whydb.sources.git import messages
from whydb.storage.history import Commit, FileChange

_SOON_SECONDS = 90 * 86400  # Code that is taken out later than this has served its time.
_REASON_CHARACTERS = 240
_FAR_BACK = 50  # How many commits before a revert are searched for a pull request's.


class Reverted(NamedTuple):
    attempts: list[Commit]  # The newest first. A pull request may have had several.
    revert: Commit


def among(reader: Reader, commits: Sequence[Commit], steps: Mapping[str, Step]) -> list[Reverted]:
    """`commits` changed one piece of code, the newest first. `steps` say how, where that is known.

    An attempt that was made again, or whose revert was reverted, is left out.
    """
    found = []
    undone: set[Commit] = set()
    for position, revert in enumerate(commits):
        if revert in undone:
            continue
        attempts = list(_undone_by(reader, revert, commits[position + 1 :], steps))
        if not attempts:
            continue
        undone.update(attempts)
        later = [commit for commit in commits[:position] if commit not in undone]
        is_moot = any(_is_revert(each) or _is_redone(each, later, steps) for each in attempts)
        if not is_moot:
            found.append(Reverted(attempts, revert))
    return found


def changes_to(reader: Reader, path: str) -> list[FileChange]:
    """What the commits that call themselves reverts did to a file."""
    history = reader.index.history
    ids = {commit.id for commit in history.reverts_touching([path]) if _is_revert(commit)}
    return [each for each in history.changes_of(path) if each.commit_id in ids] if ids else []


def named_by(reader: Reader, sha: str) -> str | None:
    """The earlier commit whose hash a commit gives as the one that it reverts."""
    history = reader.index.history
    commit = history.with_sha(sha)
    said = messages.reverts(commit.subject, commit.body) if commit else None
    shas = (
        whole for start in (said.shas if said else ()) for whole in history.shas_starting(start)
    )
    earlier = [
        each for each in map(history.with_sha, shas) if each and commit and each.id < commit.id
    ]
    return min(earlier).sha if earlier else None


def hit_of(reader: Reader, reverted: Reverted, steps: Mapping[str, Step]) -> Hit:
    """The attempt, with the reason for which it was taken back as its snippet."""
    attempt, revert = reverted.attempts[-1], reverted.revert
    step = steps.get(attempt.sha)
    return commit_hit(
        reader,
        attempt,
        snippet=_reason(reader, revert),
        reverted_by=refs.of_commit(revert.sha),
        before=(step and step.before) or None,
        after=(step and step.after) or None,
    )


def _reason(reader: Reader, revert: Commit) -> str:
    """From its message; else from its pull request's; else its title, unless git wrote that."""
    texts = [(revert.subject, revert.body)]
    if request := pull_request_of(reader, revert):
        texts.append((request.title, request.body))
    for subject, body in texts:
        if reason := messages.excerpt(subject, body, characters=_REASON_CHARACTERS):
            return reason
    title, _ = messages.split_message(revert.subject, revert.body)
    is_by_git = messages.without_backport_marks(title).endswith('"')
    return "" if is_by_git else title


def _undone_by(
    reader: Reader, revert: Commit, earlier: Sequence[Commit], steps: Mapping[str, Step]
) -> Iterator[Commit]:
    """Those that its message names; else the one whose very lines it put back."""
    said = messages.reverts(revert.subject, revert.body)
    if said and (named := _named(reader, said, earlier)):
        yield from named
    elif step := steps.get(revert.sha):
        for commit in earlier:
            is_soon = revert.time - commit.time < _SOON_SECONDS
            if (said or is_soon) and step.undoes(steps[commit.sha]):
                yield commit
                return
    elif said and earlier and not (said.shas or said.subject or said.pull_request):
        yield earlier[0]


def _named(reader: Reader, said: messages.Revert, earlier: Sequence[Commit]) -> list[Commit]:
    if by_hash := [commit for commit in earlier if commit.sha.startswith(said.shas)]:
        return by_hash
    subject = messages.without_backport_marks(said.subject)
    for commit in earlier if subject else ():
        if messages.without_backport_marks(commit.subject) == subject:
            return [commit]
    return [commit for commit in earlier[:_FAR_BACK] if _came_with(reader, commit, said)]


def _came_with(reader: Reader, commit: Commit, said: messages.Revert) -> bool:
    """Whether a commit came with the merge or the pull request that a revert names."""
    merges = reader.index.history.merges_that_brought(commit) if said.shas else []
    if any(merge.sha.startswith(said.shas) for merge in merges):
        return True
    request = pull_request_of(reader, commit) if said.pull_request else None
    return request is not None and request.number == said.pull_request


def _is_revert(commit: Commit) -> bool:
    return messages.reverts(commit.subject, commit.body) is not None


def _is_redone(attempt: Commit, later: Sequence[Commit], steps: Mapping[str, Step]) -> bool:
    """By its lines where those are known, or by a subject that is too long to recur by chance."""
    subject = messages.without_backport_marks(attempt.subject)
    is_telling = len(subject.split()) >= TELLING_SUBJECT_WORDS
    for commit in later:
        if is_telling and messages.without_backport_marks(commit.subject) == subject:
            return True
        if steps and steps[commit.sha].redoes(steps[attempt.sha]):
            return True
    return False
