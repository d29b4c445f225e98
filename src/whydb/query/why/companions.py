"""What a commit wrote along with some code: a changelog entry, a test, a passage of the manual."""

import json
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from whydb import refs, terms
from whydb.kinds import ChangeKind, Role
from whydb.patterns import pattern
from whydb.query.shared.hits import make_hit
from whydb.query.shared.reader import Reader
from whydb.query.shared.withheld import withheld
from whydb.query.why import places_today
from whydb.query.why.pieces import Piece, Written
from whydb.query.why.relevance import Overlap, Relevance
from whydb.refs import RefKind
from whydb.render.safe import clipped
from whydb.results.hits import Hit, HitKind
from whydb.sources.code.cases import cases
from whydb.sources.code.views.choosing import USUAL
from whydb.sources.files import roles
from whydb.sources.git import patches
from whydb.sources.git.command import GitError
from whydb.storage.history import Commit, FileChange

_KINDS = (HitKind.CHANGELOG, HitKind.TEST, HitKind.MANUAL)
_PROSE_SUFFIX = r"\.(?:md|mdx|markdown|rst|txt|adoc|asciidoc|rdoc|org|texi|pod)"
_CHANGELOG = pattern(
    r"(?:.*/)?(?:change(?:s|log)|history|news|rel(?:ease)?[-_ ]?notes?|releases|whats[-_]?new)"
    rf"(?:[-_.]?v?[\d.x]+)?(?:{_PROSE_SUFFIX})?"
    r"|(?:.*/)?(?:\.changesets?|\.?changes|changelogs?(?:\.d|_unreleased)?|news(?:\.d|fragments)?"
    r"|rel(?:ease)?[-_]?notes|releases|whats[-_]?new)/(?!readme|config\.).+",
    re.IGNORECASE,
)
_MANUAL = pattern(
    rf".*(?:{_PROSE_SUFFIX}|\.[1-8])|(?:.*/)?readme|(?:.*/)?(?:docs?|man)/.*manual\.ya?ml", re.I
)
_NO_MANUAL = pattern(
    r"(?:.*/)?(?:authors|contributors|thanks|licen[sc]e|copying|notice|cmakelists"
    r"|[^/]*requirements)[^/]*|(?:.*/)?(?:\.whydb|\.github|requirements)/.*",
    re.IGNORECASE,
)
_TEST_SCRIPTS = (".test", ".t", ".bats", ".feature")
_CONTEXT_LINES = 40  # Enough to reach, in most cases, the name of a test that was changed.
_FILES_OF_A_KIND = 12
_SNIPPET = 200
# In a small commit that wrote few pieces of a kind, any shared word will do.
_SMALL_COMMIT_FILES = 8
_FEW_PIECES = {HitKind.CHANGELOG: 3, HitKind.TEST: 12, HitKind.MANUAL: 30}
# If it wrote no more than these, they are about its one change, whatever their words.
_SOLE_PIECES = {HitKind.CHANGELOG: 1, HitKind.TEST: 3, HitKind.MANUAL: 0}
_NEW_TEST_BONUS = 1.5


class _Candidate(NamedTuple):
    change: FileChange
    piece: Piece
    overlap: Overlap

    @property
    def merit(self) -> tuple[bool, float, bool]:
        bonus = _NEW_TEST_BONUS if self.piece.is_new else 1
        return bool(self.piece.name), self.overlap.score * bonus, self.piece.is_new


class _Companion(NamedTuple):
    kind: str
    path: str  # At HEAD.
    name: str  # Of a test.
    text: str


def written_along(
    reader: Reader, commit: Commit, *, path: str, words: Collection[str]
) -> list[Hit]:
    """At most one changelog entry, one test and one passage, in that order.

    `path` is the file of the code today, and `words` are its name, identifiers and literals.
    """
    key = ("companions", commit.sha, path, sorted(words), reader.settings.indexing)
    if (stored := reader.index.memos.get(key)) is None:
        try:
            stored = json.dumps(_choose(reader, commit, path, words))
        except GitError:  # A partial clone lacks them, and the trail says so.
            return []
        reader.index.memos.offer(key, stored)
    return [_hit(reader, commit, _Companion(*each)) for each in json.loads(stored)]


def _choose(reader: Reader, commit: Commit, path: str, words: Collection[str]) -> list[_Companion]:
    files = _files_by_kind(reader, commit, path)
    changes = [change for kind in _KINDS for change in files[kind]]
    paths = {name for change in changes for name in (change.path, change.old_path) if name}
    if not paths:
        return []
    found = patches.read(reader.checkout, commit.sha, sorted(paths), context=_CONTEXT_LINES)
    hunks = {patch.file.path: patch.lines for patch in found}
    relevance = Relevance(reader.index.text, words, commit.subject)
    chosen = []
    for kind in _KINDS:
        candidates = [
            _Candidate(change, piece, relevance.of(f"{piece.name} {piece.text}"))
            for change in files[kind]
            for piece in _pieces(kind, change, Written(hunks.get(change.path, [])))
            if change.path_now != path or piece.name not in words  # Not the asked code itself.
        ]
        if best := _best(kind, candidates, commit):
            text = _best_line(best.piece, relevance)
            chosen.append(_Companion(kind, best.change.path_now, best.piece.name, text))
    return chosen


def _files_by_kind(reader: Reader, commit: Commit, path: str) -> dict[HitKind, list[FileChange]]:
    """Of many files of one kind, those whose paths are most like that of the code."""
    found: dict[HitKind, list[FileChange]] = {kind: [] for kind in _KINDS}
    for change in reader.index.history.changes_in(commit.id):
        if change.status is ChangeKind.DELETED:
            continue
        if _has_inline_tests(reader, change.path_now):
            found[HitKind.TEST].append(change)
        elif change.path_now != path and (kind := _kind_of(change.path)):
            found[kind].append(change)
    if not any(found.values()):
        return found
    barred = withheld(reader, [change for changes in found.values() for change in changes])
    wanted = set(terms.of_text(path).split())

    def likeness(change: FileChange) -> int:
        return len(wanted.intersection(terms.of_text(change.path_now).split()))

    for kind, changes in found.items():
        allowed = (change for change in changes if change not in barred)
        found[kind] = sorted(allowed, key=likeness, reverse=True)[:_FILES_OF_A_KIND]
    return found


def _kind_of(path: str) -> HitKind | None:
    if roles.why_not_code(path):
        return None
    is_code = USUAL.by_name(path) is not None
    if roles.role_of(path) is Role.TEST and (is_code or path.endswith(_TEST_SCRIPTS)):
        return HitKind.TEST
    if is_code or roles.role_of(path) is Role.TEST:
        return None
    if _CHANGELOG.fullmatch(path):
        return HitKind.CHANGELOG
    return HitKind.MANUAL if _MANUAL.fullmatch(path) and not _NO_MANUAL.fullmatch(path) else None


def _has_inline_tests(reader: Reader, path: str) -> bool:
    file = reader.index.files.at(path)
    if file is None or file.language != "rust" or file.role is Role.TEST:
        return False
    return any(cases(reader.lines(path)))


def _pieces(kind: HitKind, change: FileChange, written: Written) -> Iterator[Piece]:
    if kind is HitKind.CHANGELOG:
        yield from written.entries()
    elif kind is HitKind.MANUAL:
        yield from written.sentences()
    else:
        yield from written.named_tests()
        if roles.role_of(change.path) is Role.TEST:
            yield from written.other_test_lines()


def _best(kind: HitKind, candidates: list[_Candidate], commit: Commit) -> _Candidate | None:
    """The more a commit did, the more a piece must share with the code to be its companion."""
    fitting = [each for each in candidates if each.overlap.is_distinctive]
    is_small = commit.size <= _SMALL_COMMIT_FILES and len(candidates) <= _FEW_PIECES[kind]
    if is_small and not fitting:
        are_sole = len(candidates) <= _SOLE_PIECES[kind]
        whole = (each for each in candidates if each.piece.name or kind is not HitKind.TEST)
        fitting = [each for each in whole if each.overlap.score or (are_sole and each.piece.is_new)]
    return max(fitting, key=lambda each: each.merit, default=None)


def _best_line(piece: Piece, relevance: Relevance) -> str:
    """Of a test, the line that has most to do with the code."""
    lines = [line for line in piece.text.split("\n") if not piece.name or piece.name not in line]
    return max(lines, key=lambda line: relevance.of(line).score, default=piece.name)


def _hit(reader: Reader, commit: Commit, companion: _Companion) -> Hit:
    kind, path, name, text = companion
    commit_ref = refs.of_commit(commit.sha)
    if kind == HitKind.TEST:
        place = places_today.of_test(reader, path, name, text)
        name = name or (place.short if place and place.name else "")
    else:
        place = places_today.of_text(reader, path, text)
    is_name_in_ref = place is not None and place.kind is RefKind.SYMBOL
    return make_hit(
        reader,
        ref=place.ref if place else commit_ref,
        kind=kind,
        path=place.path if place else None,
        line=place.line if place else None,
        end_line=place.end_line if place else None,
        title=name or path,
        symbol=place.symbol if place else None,
        snippet=clipped(text if is_name_in_ref else name or text, _SNIPPET),
        via=f"written by {commit_ref}",
    )
