"""Find code by way of the commits, tests and manual pages that speak of the same as a report."""

import math
from collections import defaultdict
from heapq import nlargest

from whydb.kinds import FileKind, Role
from whydb.policy import FOCUSED_COMMIT_FILES
from whydb.query.search.code.signals import NOTE_FIELDS
from whydb.query.search.ranked import Search
from whydb.query.shared.names import named_in
from whydb.query.shared.reader import Reader
from whydb.query.shared.written import spans_written_by
from whydb.storage.fulltext import Corpus, best_with_ties, scaled

_DIFFS_READ = 15
_LEADING_FILES = 100  # Tests are sought among so many.
_TESTS = 8
_COMMITS_OF_A_TEST = 40
_PAGES = 3


def written_by(reader: Reader, commits: dict[int, float]) -> dict[int, float]:
    """The symbols that still have lines from the weightiest of these commits."""
    chosen = nlargest(_DIFFS_READ, commits, key=commits.__getitem__)
    written = spans_written_by(reader, chosen) if chosen else {}
    sums: dict[int, float] = defaultdict(float)
    for commit in chosen:
        spans = [span for span in written.get(commit, ()) if span.role is Role.SOURCE]
        for span in spans:
            sums[span.id] += commits[commit] / math.sqrt(len(spans))
    return {span: math.sqrt(value) for span, value in scaled(sums).items()}


def tested_by(reader: Reader, matches: dict[int, float]) -> dict[int, float]:
    """The source files that have changed together with the tests among these matching files."""
    history, files = reader.index.history, reader.index.files
    leading = files.with_ids(best_with_ties(matches, _LEADING_FILES))
    tests = [file for file in leading if file.role is Role.TEST and file.kind is FileKind.CODE]
    sums: dict[int, float] = defaultdict(float)
    for test in nlargest(_TESTS, tests, key=lambda file: matches[file.id]):
        changes = history.changes_of(test.path)[:_COMMITS_OF_A_TEST]
        commits = [each.commit_id for each in changes if each.size <= FOCUSED_COMMIT_FILES]
        shared = history.commits_by_file(commits)
        for file in files.at_paths(shared):
            if file.role is Role.SOURCE and file.kind is FileKind.CODE:
                sums[file.id] += matches[test.id] ** 2 * len(shared[file.path]) / (len(commits) + 2)
    return scaled(sums)


def documented(search: Search) -> dict[int, float]:
    """The definitions that are named in the passages that match best."""
    reader, report = search.reader, search.question
    scores = scaled(
        reader.index.text.score(
            Corpus.KNOWLEDGE, report.terms, field_weights=NOTE_FIELDS, pool=_PAGES
        ).scores
    )
    passages = reader.index.passages.with_ids(best_with_ties(scores, _PAGES))
    passages.sort(key=lambda passage: (-scores[passage.id], passage.path, passage.line))
    found: dict[int, float] = defaultdict(float)
    for passage in passages[:_PAGES]:
        text = reader.excerpt(passage.path, passage.line, passage.end_line)
        for span, strength in named_in(reader, report._replace(text=text)).strengths.items():
            found[span] = max(strength * scores[passage.id], found[span])
    return dict(found)
