"""Gather what ties other files to a file or a symbol."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from heapq import nlargest
from itertools import islice
from posixpath import dirname, join
from typing import TYPE_CHECKING

from whydb import kept, terms
from whydb.caps import cap, only
from whydb.deferred import deferred
from whydb.kinds import CALLABLE_KINDS, FileKind, Role
from whydb.patterns import pattern
from whydb.policy import module_name
from whydb.query.impact import cochange
from whydb.query.impact.signals import Evidence, Gathered, Signal
from whydb.query.shared.locating import file_of
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.refs import Location, RefKind
from whydb.sources.code.languages import BY_NAME
from whydb.storage.files import IndexedFile
from whydb.storage.fulltext import Corpus, Phrase
from whydb.storage.symbols import Span

if TYPE_CHECKING:
    from whydb.query.calls import guesses, mentions
    from whydb.query.impact import calling, using
else:
    calling = deferred("whydb.query.impact.calling")
    guesses = deferred("whydb.query.calls.guesses")
    mentions = deferred("whydb.query.calls.mentions")
    using = deferred("whydb.query.impact.using")

_TEST_WORDS = pattern(
    r"(?i:^test_?|[._-](?:unit)?(?:tests?|spec)$)|(?<=[a-z0-9])(?:Tests?|Spec|IT)$"
)
_USES = (Signal.CALLS_IT, Signal.DISPATCHES_TO_IT, Signal.WRITES_IT, Signal.READS_IT)
_MOST_TRACED = 8  # To find every use of more symbols would take too long.
_MOST_FOLLOWED = 200
_ALIKE_POOL = 200
_ALIKE = 0.12
_REPEATEDLY = 3  # Commits.
_USUALLY = 0.25
_CHECKED_USERS = 10  # To find out what a name means in more files would take too long.
_COMMON = 60  # A name that more files use does not point at any of them.


def gather(
    reader: Reader,
    subjects: Sequence[Location],
    depth: int,
    own_commits: Mapping[Location, Collection[int]],
) -> Gathered:
    gathered = Gathered(evidence=defaultdict(Evidence), guesses={})
    evidence = gathered.evidence
    values = [each for each in subjects if each.symbol and not is_function(reader, each)]
    report = only("fields, constants and types are traced to their uses", reader.warn)
    traced = cap(values, _MOST_TRACED, report)
    for subject in subjects:
        gatherer = _Gatherer(reader, subject, evidence)
        if subject.kind is RefKind.SYMBOL:
            if subject in traced:
                using.gather(reader, subject, gathered)
            calling.gather(reader, subject, depth, gathered)
            gatherer.tests_of_file()
            gatherer.namesakes()
        else:
            gatherer.namesakes()
            gatherer.imports(depth)
            gatherer.own_names()
            gatherer.same_rare_names()
        # A field without a symbol has no commits of its own, and its file's say little about it.
        if not subject.symbol or reader.index.symbols.definitions(subject):
            gatherer.history(own_commits.get(subject, ()))
    for subject in subjects:  # Its own file is listed only where a symbol is used there.
        if not (subject.symbol and evidence[subject.path].has(*_USES)):
            evidence.pop(subject.path, None)
    return gathered


def warn_of_doubts(reader: Reader, subjects: Sequence[Location]) -> None:
    """Name the files that may use one of these symbols in a way that is not understood."""
    symbols = [subject for subject in subjects if subject.symbol]
    for symbol in cap(symbols, _MOST_TRACED, only("symbols' names are accounted for", reader.warn)):
        using.warn_of_doubts(reader, symbol)


def is_function(reader: Reader, symbol: Location) -> bool:
    spans = reader.index.symbols.definitions(symbol)
    return bool(spans) and all(span.kind in CALLABLE_KINDS for span in spans)


class _Gatherer:
    """Each method adds one kind of evidence for one subject."""

    def __init__(self, reader: Reader, subject: Location, evidence: dict[str, Evidence]) -> None:
        self._reader, self._index = reader, reader.index
        self._subject, self._file = subject, file_of(reader, subject)
        self._on = evidence

    def imports(self, depth: int) -> None:
        graph = self._index.graph
        level, seen = {self._file.id: self._file.path}, {self._file.id}
        for step in range(1, depth + 1):
            importers = graph.importers_of(level)
            share = 1 / math.sqrt(len(importers) or 1)
            for each in importers:
                if step == 1:
                    reason = Reason(Why.IMPORTS_IT if each.is_stated else Why.DEPENDS_ON_IT)
                    self._on[each.path].add(Signal.IMPORTS_IT, share, reason)
                    self._on[each.path].line = each.line
                elif each.file_id not in seen:
                    why = Why.IMPORTS_VIA if each.is_stated else Why.DEPENDS_VIA
                    reason = Reason(why, via=level[each.target_id])
                    self._on[each.path].add(Signal.REACHES_IT, share / (step - 1), reason)
            if step < depth:
                new = {each.file_id: each.path for each in importers if each.file_id not in seen}
                report = only(f"files at depth {step} are followed further", self._reader.warn)
                level = dict(cap(list(new.items()), _MOST_FOLLOWED, report))
                seen.update(new)
        stated = set(graph.stated_imports(self._file.id))
        for file in graph.imported_by(self._file.id):
            share = 1 / math.sqrt(graph.count_importers(file.id))
            reason = Reason(Why.IMPORTED_BY_IT if file.id in stated else Why.IT_DEPENDS_ON)
            self._on[file.path].add(Signal.IMPORTED_BY_IT, share, reason)

    def own_names(self) -> None:
        """A name that only this file defines leads here, even through a package's re-export."""
        symbols, graph = self._index.symbols, self._index.graph
        users: dict[str, int] = {}
        used: dict[IndexedFile, list[Span]] = defaultdict(list)
        for name, span in {s.short: s for s in symbols.inside(self._file.location)}.items():
            is_distinctive = len(name) > 3 and (len(terms.parts(name)) > 1 or name[0].isupper())
            if not is_distinctive or symbols.is_defined_elsewhere(span, by_prototype=False):
                continue
            users[name] = graph.count_users(name, at_most=_COMMON + 1)
            if 0 < users[name] <= _COMMON:
                for file in graph.files_using([name]):
                    if _family(file.language) == _family(self._file.language):
                        used[file].append(span)
        weights = {file: sum(1 / users[s.short] for s in spans) for file, spans in used.items()}
        for rank, file in enumerate(sorted(used, key=lambda file: (-weights[file], file.path))):
            spans = sorted(used[file], key=lambda span: (users[span.short], span.short))
            spans = [span for span in spans if not _is_standard_member(span)]
            is_checked = rank < _CHECKED_USERS
            meant = (s for s in spans if not is_checked or mentions.names(self._reader, file.id, s))
            names = [span.short for span in islice(meant, 3)]
            shown = ", ".join(names if len(names) <= 2 else [*names[:2], "…"])
            reason = Reason(Why.NAMES if is_checked else Why.MAY_NAME, names=shown)
            # A namesake is no reason to list a file, but it still hints at like work.
            strength = weights[file] / (weights[file] + 1)
            self._on[file.path].add(Signal.NAMES_IT, strength, reason if names else None)

    def same_rare_names(self) -> None:
        """Files that use the same rare names do like work, and tend to change for like reasons."""
        graph = self._index.graph
        files = graph.count_files_with_facts()
        own_names = graph.shared_names(self._file.id, at_most=_COMMON + 1)
        overlap: dict[int, float] = defaultdict(float)
        for name in sorted(own_names):
            if name.users <= _COMMON:
                for file_id in graph.users_of(name):
                    overlap[file_id] += math.log(files / name.users) ** 2
        with_itself = overlap.pop(self._file.id, 0) or 1
        for file in self._index.files.with_ids(
            nlargest(_ALIKE_POOL, overlap, key=overlap.__getitem__)
        ):
            size_ratio = len(own_names) / graph.count_names_used_by(file.id)
            likeness = min(overlap[file.id] / with_itself * math.sqrt(size_ratio), 1)
            if likeness >= _ALIKE:
                self._on[file.path].add(
                    Signal.SAME_RARE_NAMES, likeness, Reason(Why.USES_SAME_NAMES)
                )
            elif file.path in self._on:
                self._on[file.path].add(Signal.SAME_RARE_NAMES, likeness)

    def tests_of_file(self) -> None:
        for importer in self._index.graph.importers_of([self._file.id]):
            if importer.role is Role.TEST:
                why = Why.IMPORTS_ITS_FILE if importer.is_stated else Why.DEPENDS_ON_ITS_FILE
                self._on[importer.path].add(Signal.REACHES_IT, 0.5, Reason(why))

    def namesakes(self) -> None:
        """Tests, headers and other variants that are named after the file."""
        path, is_symbol = self._file.path, bool(self._subject.symbol)
        if not (own := stem_words(path)):
            return
        rows = self._index.text.rows_with(Corpus.FILES, [Phrase(tuple(own), fields=("path",))])
        folders, suffix = set(terms.of_text(dirname(path)).split()), path[path.rfind(".") :]
        language = self._index.files.language_of(path)
        family = _family(language.name if language else None)
        for other in self._index.files.with_ids(rows):
            words = stem_words(other.path)
            is_code_alike = other.kind is FileKind.CODE and _family(other.language) == family
            if not (is_code_alike and set(own) <= set(words)):
                continue
            if other.role is Role.TEST:
                fit = (len(own) + len(folders.intersection(words) - set(own))) / len(words)
                reason = Reason(Why.NAMED_AFTER_ITS_FILE if is_symbol else Why.NAMED_AFTER_IT)
                if self._has_a_nearer_namesake(other.path):
                    continue
                self._on[other.path].add(Signal.NAMED_AFTER_IT, min(fit, 1) ** 2, reason)
            elif words == own and not other.path.endswith(suffix):
                reason = Reason(Why.HAS_NAME_OF_ITS_FILE if is_symbol else Why.HAS_ITS_NAME)
                self._on[other.path].add(Signal.NAMED_AFTER_IT, 1.0, reason)

    def _has_a_nearer_namesake(self, test: str) -> bool:
        """Whether a test lies beside another file of this one's name, and so is that file's."""
        beside = join(dirname(test), self._file.name)
        return beside not in (self._file.path, test) and self._index.files.at(beside) is not None

    def history(self, among: Collection[int]) -> None:
        """`among` are the commits of a symbol. Without any, those of its file count."""
        is_own = among or not self._subject.symbol
        why = Why.CHANGED_WITH_IT if is_own else Why.CHANGED_WITH_ITS_FILE
        for path, each in cochange.together(self._reader, self._file.path, among).items():
            evidence = self._on[path]
            reason = Reason(why, together=each.commits, commits=each.of)
            evidence.add(Signal.COCHANGE, math.sqrt(each.share), reason)
            evidence.add(Signal.COCHANGE_LATELY, math.sqrt(each.lately))
            if each.commits >= _REPEATEDLY and each.share >= _USUALLY:
                evidence.add(Signal.COCHANGE_USUALLY, each.share, reason)


def _is_standard_member(span: Span) -> bool:
    """A file that has a name such as `Close` or `toString` may well mean a library's."""
    return bool(span.parent) and guesses.is_standard(span.short)


@kept.by_arguments
def stem_words(path: str) -> list[str]:
    """The words of a file's name, less those that only say that it is a test."""
    stem = _TEST_WORDS.sub("", module_name(path).stem)
    return [terms.stem(part) for part in terms.parts(stem)]


def _family(language: str | None) -> str:
    """Languages of one family can use each other's names."""
    name = BY_NAME[language].folder if language else ""
    return {"typescript": "javascript", "cpp": "c", "kotlin": "java"}.get(name, name)
