"""Find the pull request that brought a commit in, from the messages in the index."""

import re
from typing import NamedTuple

from whydb.query.shared.reader import Reader
from whydb.sources.git import merges, remotes
from whydb.sources.git.merges import Request
from whydb.storage.history import Commit


class PullRequest(NamedTuple):
    number: int
    label: str  # "#12", or GitLab's "!12".
    title: str  # Empty if the merge's message gives none.
    body: str  # The rest of the merge's message; empty for a squash.
    commit: Commit  # The merge, or the squashed commit itself.


def pull_request_of(reader: Reader, commit: Commit) -> PullRequest | None:
    """The innermost: the one in which the change itself was reviewed."""
    subject, body = commit.subject, commit.body
    if own := merges.merged_request(subject, body) or merges.request_in_trailer(subject, body):
        return _pull_request(own, commit, body=own.body if commit.size == 0 else "")
    merged = _from_merges(reader, commit)
    squashed = merges.request_in_subject(subject)
    # If the merge names the subject's number too, that is the issue which its branch was for.
    if squashed and not (merged and _names(merged.commit, squashed.number)):
        return _pull_request(squashed, commit, body="")
    return merged


def _from_merges(reader: Reader, commit: Commit) -> PullRequest | None:
    """Merging a stable branch is not the reason for what was committed on it."""
    for merge in reader.index.history.merges_that_brought(commit):
        subject, body = merge.subject, merge.body
        request = merges.merged_request(subject, body)
        branch = request.branch if request else merges.merged_branch(subject)
        if merges.is_long_lived(branch) and not (request and _is_from_a_fork(reader, request)):
            return None
        if request:
            return _pull_request(request, merge, body=request.body)
        if request := merges.request_in_subject(subject) or merges.request_in_trailer(
            subject, body
        ):
            return _pull_request(request, merge, body=body)
    return None


def _is_from_a_fork(reader: Reader, request: Request) -> bool:
    forge = remotes.web_address(reader.checkout)
    if not (forge and request.owner):
        return False
    return request.owner.lower() != forge.path.partition("/")[0].lower()


def _names(merge: Commit, number: int) -> bool:
    return str(number) in re.findall(r"\d+", f"{merge.subject}\n{merge.body}")


def _pull_request(request: Request, commit: Commit, *, body: str) -> PullRequest:
    return PullRequest(request.number, request.label, request.title, body, commit)
