"""Find the location that a ref means. Only indexed files can be reached."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from whydb import refs
from whydb.kinds import CALLABLE_KINDS, Role, SymbolKind
from whydb.lookups import Lookup, LookupKind
from whydb.refs import Location, RefKind
from whydb.storage.files import IndexedFile
from whydb.storage.reader import IndexReader
from whydb.storage.section_names import sections_called

if TYPE_CHECKING:
    from whydb.storage.symbols import Span

_QUOTED_OPERATORS = ("<", "<<", "<=", "<=>")  # Ruby's. Unquoted, they would be marks of a chain.


class Outcome(Enum):
    FOUND = auto()
    AMBIGUOUS = auto()
    MISSING = auto()


class Resolution(NamedTuple):
    outcome: Outcome
    location: Location  # What was found; or else what was looked for.
    candidates: Sequence[str] = ()  # The refs among which an ambiguous one could choose.

    @property
    def found(self) -> Location | None:
        return self.location if self.outcome is Outcome.FOUND else None


class Resolver:
    """Resolves the refs that a person types, and those stored in notes and documents.

    For typed refs, give `spellings`: the indexed paths that a typed path may mean. The end of a
    path will then do, too. A stored ref must mean the same in every clone, so its path counts
    from the workspace's root, and a bare name does not reach into outside collections.
    """

    def __init__(
        self, index: IndexReader, spellings: Callable[[str], list[str]] | None = None
    ) -> None:
        self._index = index
        self._spellings = spellings
        self.lookups: set[Lookup] = set()  # All that the answers about files have rested on.

    def resolve(self, ref: str) -> Resolution:
        """Tried in this order: a path, a note or commit, a bare symbol, the end of a path."""
        if self._spellings is None:
            ref = ref.removeprefix("./")
        for wanted in refs.interpretations(ref):
            if file := self.file(wanted.path):
                return self._in_file(file, wanted)
        if ref.startswith(refs.NOTE_PREFIX):
            return self._note(ref.removeprefix(refs.NOTE_PREFIX))
        if ref.startswith(refs.COMMIT_PREFIX):
            return self._commit(ref.removeprefix(refs.COMMIT_PREFIX))
        symbol = self._symbol(ref, path="")
        if symbol.outcome is Outcome.MISSING and "#" in ref:  # As Ruby and Java name a method.
            symbol = self._symbol(ref.replace("#", "."), path="")
        if symbol.outcome is not Outcome.MISSING:
            return symbol
        if self._spellings and (by_end := self._by_end_of_path(ref)):
            return by_end
        return Resolution(Outcome.MISSING, _normalized(refs.likeliest(ref)))

    def parse(self, ref: str) -> Location:
        """What a ref in full spells, whether or not that exists now."""
        ref = ref.removeprefix("./")
        in_a_file = (wanted for wanted in refs.interpretations(ref) if self.file(wanted.path))
        return next(in_a_file, None) or refs.likeliest(ref)

    def file(self, written: str) -> IndexedFile | None:
        for path in self._spellings(written) if self._spellings else [written]:
            self.lookups.add(Lookup(LookupKind.IS_INDEXED, path))
            if file := self._index.files.at(path):
                return file
        return None

    def files_ending_in(self, written: str) -> list[IndexedFile]:
        """By whole parts of the path, and in either Unicode form."""
        forms = {unicodedata.normalize(form, written) for form in ("NFC", "NFD")}
        for form in forms - {written}:
            if file := self.file(form):
                return [file]
        endings = tuple(f"/{form}" for form in forms)
        names = {form.rpartition("/")[2] for form in forms}
        self.lookups.update(Lookup(LookupKind.FILES_NAMED, name) for name in names)
        named = {file for name in names for file in self._index.files.named(name)}
        return sorted((f for f in named if f.path.endswith(endings)), key=lambda file: file.path)

    def section(self, file: IndexedFile, written: str) -> Resolution:
        """By its name or its title, or by a short form of these that no other section has."""
        self.lookups.add(Lookup(LookupKind.CONTENT, file.path))
        sections, wanted = self._index.documents.sections(file.id), written.strip().lower()
        named = sections_called(wanted, sections)
        if len(named) != 1:
            return Resolution(Outcome.MISSING, Location(RefKind.SECTION, file.path, wanted))
        return Resolution(Outcome.FOUND, named[0].location)

    def _by_end_of_path(self, ref: str) -> Resolution | None:
        for wanted in refs.interpretations(ref):
            files = self.files_ending_in(wanted.path)
            if len(files) > 1:
                return Resolution(Outcome.AMBIGUOUS, wanted, [file.path for file in files])
            if files:
                return self._in_file(files[0], wanted)
        return None

    def _in_file(self, file: IndexedFile, wanted: Location) -> Resolution:
        if wanted.kind is RefKind.SYMBOL:
            return self._symbol(wanted.name, file.path)
        if wanted.kind is RefKind.SECTION:
            return self.section(file, wanted.name)
        self.lookups.add(Lookup(LookupKind.CONTENT, file.path))
        if wanted.kind is RefKind.FILE:
            return Resolution(Outcome.FOUND, file.location)
        wanted, last = wanted._replace(path=file.path), min(wanted.end_line, file.lines)
        if not 1 <= wanted.line <= last:
            return Resolution(Outcome.MISSING, wanted)
        return Resolution(Outcome.FOUND, wanted._replace(end_line=last))

    def _symbol(self, written: str, path: str) -> Resolution:
        """By its dotted name, or by the end of that, which may start with its module's name."""
        wanted = _normalized(Location(RefKind.SYMBOL, path, written))
        name = wanted.name
        spans = self._symbols_named(wanted.short)
        if path:
            spans = [span for span in spans if span.path == path]
        elif self._spellings is None:
            spans = [span for span in spans if not refs.is_outside(span.path)]
        spans = [span for span in spans if _qualified_name(span).endswith(f".{name}")]
        if path or "." in name:
            spans = [span for span in spans if span.name == name] or spans
        spans = self._preferred(spans, keeps_prototypes=bool(path))
        candidates = sorted({span.ref for span in spans})
        if path and not candidates:  # A name such as `../..` must not be normalized.
            self.lookups.add(Lookup(LookupKind.CONTENT, path))
            if as_written := self._index.symbols.find(path, written):
                return Resolution(Outcome.FOUND, as_written)
        if len(candidates) != 1:
            outcome = Outcome.AMBIGUOUS if candidates else Outcome.MISSING
            return Resolution(outcome, wanted, candidates)
        end_line = max(span.end_line for span in spans)
        return Resolution(Outcome.FOUND, spans[0].location._replace(end_line=end_line))

    def _preferred(self, spans: "list[Span]", keeps_prototypes: bool) -> "list[Span]":
        """A prototype yields to its definition, a constructor to its class, a local to the rest.

        For a typed ref, a test's name yields to the product's too.
        """
        defined = {span.name for span in spans if span.kind is not SymbolKind.PROTOTYPE}
        if not keeps_prototypes:
            spans = [
                s for s in spans if s.kind is not SymbolKind.PROTOTYPE or s.name not in defined
            ]
        spans = [span for span in spans if span.parent not in defined]
        spans = [span for span in spans if not self._is_local(span)] or spans
        if self._spellings:  # What a stored ref means must not depend on the role of a file.
            spans = [span for span in spans if span.role is not Role.TEST] or spans
        return spans

    def _is_local(self, span: "Span") -> bool:
        """Whether a symbol is defined inside a function."""
        if not span.parent:
            return False
        self.lookups.add(Lookup(LookupKind.CONTENT, span.path))
        parents = self._index.symbols.definitions(Location(RefKind.SYMBOL, span.path, span.parent))
        return any(parent.kind in CALLABLE_KINDS for parent in parents)

    def _symbols_named(self, short: str) -> "list[Span]":
        self.lookups.add(Lookup(LookupKind.SYMBOLS_NAMED, short))
        return self._index.symbols.named(short)

    def _note(self, start: str) -> Resolution:
        ids = self._index.notes.ids_starting(start) if start else []
        if len(ids) > 1 and ids[0] != start:
            candidates = [refs.of_note(note_id) for note_id in ids]
            return Resolution(Outcome.AMBIGUOUS, Location(RefKind.NOTE, name=start), candidates)
        if not ids:
            return Resolution(Outcome.MISSING, Location(RefKind.NOTE, name=start))
        return Resolution(Outcome.FOUND, Location(RefKind.NOTE, name=ids[0]))

    def _commit(self, start: str) -> Resolution:
        is_hash = re.fullmatch("[0-9a-fA-F]{4,}", start)
        shas = self._index.history.shas_starting(start.lower()) if is_hash else []
        if len(shas) == 1:
            return Resolution(Outcome.FOUND, Location(RefKind.COMMIT, name=shas[0]))
        outcome = Outcome.AMBIGUOUS if shas else Outcome.MISSING
        candidates = [refs.COMMIT_PREFIX + sha[:16] for sha in shas]
        return Resolution(outcome, Location(RefKind.COMMIT, name=start), candidates)


def _normalized(wanted: Location) -> Location:
    """With its name as the index spells names: `Cart::total()` is `Cart.total`."""
    if wanted.kind is not RefKind.SYMBOL:
        return wanted._replace(name=wanted.name.lower())
    name = wanted.name.replace("::", ".").replace("#", ".#").replace("..", ".")
    if not name.endswith("operator()"):
        name = name.removesuffix("()")
    owner, dot, short = name.rpartition(".")
    if short in _QUOTED_OPERATORS:
        name = f"{owner}{dot}`{short}`"
    return wanted._replace(name=name.removeprefix("."))


def _qualified_name(span: "Span") -> str:
    """`.shop.cart.Cart.total`, for `Cart.total` in `shop/cart.py`."""
    module = span.path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")
    return f".{module}.{span.name}"
