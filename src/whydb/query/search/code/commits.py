"""Find the commits whose messages have a query's words, and the files that they changed."""

import math

from whydb.kinds import FileKind, Role
from whydb.policy import is_sweeping
from whydb.query.search import history
from whydb.query.search.ranked import Search
from whydb.query.shared.reader import Reader
from whydb.storage.fulltext import Corpus, best_with_ties, scaled

_POOL = 40


def alike(search: Search) -> dict[int, float]:
    """A weight for each commit, which is less for a large one. The newest come first."""
    index = search.reader.index
    if index.history.is_empty():
        return {}
    scores = index.text.score(
        Corpus.COMMITS, search.question.terms, field_weights=history.FIELD_WEIGHTS, pool=_POOL
    ).scores
    return {
        commit.id: scores[commit.id] ** 3 / math.sqrt(commit.size)
        for commit in index.history.with_ids(best_with_ties(scores, _POOL))
        if commit.size and not is_sweeping(commit.size)
    }


def changed_by(reader: Reader, commits: dict[int, float]) -> dict[int, float]:
    """From 0 to 1, by source file."""
    if not commits:
        return {}
    commits_by_file = reader.index.history.commits_by_file(commits)
    sums = {
        file.id: math.fsum(commits[commit] for commit in commits_by_file[file.path])
        for file in reader.index.files.at_paths(commits_by_file)
        if file.kind is FileKind.CODE and file.role is Role.SOURCE
    }
    return {file_id: math.sqrt(value) for file_id, value in scaled(sums).items()}
