"""Tell which names of a reference today's code lacks. It needs no git."""

import posixpath
import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache, cached_property
from typing import NamedTuple

from whydb import terms
from whydb.kinds import CALLABLE_KINDS, VALUE_KINDS, Role
from whydb.patterns import pattern
from whydb.query.references import words
from whydb.query.shared.reader import Reader
from whydb.sources.references import past
from whydb.sources.references.imports import modules_by_name
from whydb.sources.references.spelling import Form, Reference, is_distinctive, is_plain_word
from whydb.storage.fulltext import Corpus, whole_words
from whydb.storage.symbols import Span

_FEW_FILES = 2
_SHORTEST_NAME = 3
_FILES_THAT_ARE_MODULES = (".py", ".pyi", ".rs")
_MANIFESTS = ("package.json", "Cargo.toml", "composer.json")
_PACKAGE_NAME = pattern(r"""(?m)^[ \t]*"?name"?\s*[:=]\s*"@?([\w-]+)""")
_WILDCARD = pattern(
    r"globals\(\)|import \*|export \*|::\*|__getattr__|method_missing|__call\b|__get\b"
)
_TYPE_NAME = pattern(r"\b(?:\w+(?:\.|::))*_?[A-Z]\w+")


class Lack(StrEnum):
    """How a name is missing."""

    EVERYWHERE = "everywhere"  # No code has the word.
    IN_OWNER = "in owner"  # The type or module before it has not, though other code has.
    UNDEFINED = "undefined"  # Code still has the word, but only a test defines it, if any.


class Missing(NamedTuple):
    name: str
    qualifier: str  # The name that stands before it, if any.
    lack: Lack


class Today:
    """Get it with `reader.once`, since it remembers what it has looked up."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self._index = reader, reader.index
        self.definitions = cache(self._index.symbols.named)
        self.has_word = cache(self._has_word)
        self._lacks_member = cache(self._owner_lacks)

    def missing(self, reference: Reference) -> Iterator[Missing]:
        """From left to right."""
        names = reference.names
        for qualifier, name in zip(["", *names], names, strict=False):
            is_set_off = reference.form is not Form.BARE or reference.text.endswith("()")
            is_likely_code = is_set_off and (name == names[-1] or name[0].isupper())
            if len(name) < _SHORTEST_NAME or not (is_distinctive(name) or is_likely_code):
                continue
            lack = self.lack_of(name, qualifier)
            is_a_mere_word = reference.text == name and is_plain_word(name)
            if lack and not (lack is Lack.UNDEFINED and is_a_mere_word):
                yield Missing(name, qualifier, lack)

    def lack_of(self, name: str, qualifier: str = "") -> Lack | None:
        is_defined = any(span.role is not Role.TEST for span in self.definitions(name))
        if not (self.definitions(name) or self.has_word(name)):
            return Lack.EVERYWHERE
        if qualifier and self._lacks_member(qualifier, name):
            return Lack.IN_OWNER
        return None if is_defined else Lack.UNDEFINED

    def foreign_bases(self, owner: str) -> set[str]:
        """Those of a type's bases, near or far, whose members the project's code does not show."""
        return {
            base
            for span in self._with_bases(owner)
            for base in _bases(span)
            if _last_part(base) == span.short or not self.definitions(_last_part(base))
        }

    def is_widespread(self, name: str) -> bool:
        """Whether several files have its words. It reads none of them, and so is quick."""
        phrases = whole_words(name)
        return len(self._index.text.rows_with(Corpus.FILES, phrases, _FEW_FILES + 1)) > _FEW_FILES

    def is_own_name(self, word: str) -> bool:
        """Whether the workspace, a package, a folder of code or a module is called so."""
        return terms.whole(word.replace("-", "")) in self._own_words

    def is_library(self, module: str) -> bool:
        """Whether an import, as an example writes it, names nothing of the project."""
        if module.startswith((".", "~", "$", "@/", "crate")):
            return False
        first = re.split(r"[./:\\]", module.removeprefix("@"))[0]
        return not self.is_own_name(first)

    def is_imported_from_a_library(self, name: str) -> bool:
        lines = (
            line for text in self.files_with(name) for line in text.split("\n") if name in line
        )
        return any(map(self.is_library, modules_by_name(lines).get(name, ())))

    def is_borrowed(self, name: str) -> bool:
        """Whether code uses a name that the project does not define."""
        return not self.definitions(name) and self._index.graph.count_users(name, at_most=1) > 0

    def is_family(self, name: str) -> bool:
        """Whether it starts the names of several definitions, as `uv_poll` does `uv_poll_start`."""
        return sum(each.startswith(f"{name}_") for each in self._short_names) > 1

    def files_with(self, name: str) -> Iterator[str]:
        """The texts of the code and the settings that may have a name, in any style."""
        file_ids = self._index.text.rows_with(Corpus.FILES, whole_words(name))
        for file_id in file_ids:
            file = self._index.files.with_id(file_id)
            if file and (file.language or not _only_mentions(file.path)):
                yield self._reader.text(file.path) or ""

    def _has_word(self, name: str) -> bool:
        is_flag = name.startswith("--")
        texts = self.files_with(name.removeprefix("--no-"))
        return any(
            words.has(name, text) or (is_flag and words.declares_flag(name, text)) for text in texts
        )

    def _owner_lacks(self, owner: str, name: str) -> bool:
        """Whether there is such a type or module, and no file of it has the name."""
        if any(span.parent.rpartition(".")[2] == owner for span in self.definitions(name)):
            return False
        if owner.islower() and any(span.parent for span in self.definitions(name)):
            return False  # It may be an object, which is named like a module.
        paths = {span.path for span in self._with_bases(owner) if not owner.islower()}
        paths.update(self._paths_by_module.get(owner, ()))
        texts = (self._reader.text(path) or "" for path in sorted(paths))
        has_it = any(words.has(name, text) or _WILDCARD.search(text) for text in texts)
        return bool(paths) and not has_it and not self.foreign_bases(owner)

    def _with_bases(self, owner: str) -> list[Span]:
        found: list[Span] = []
        waiting, seen = [owner], {owner}
        while waiting:
            for span in self.definitions(waiting.pop()):
                if span.kind not in CALLABLE_KINDS | VALUE_KINDS:
                    found.append(span)
                    bases = set(map(_last_part, _bases(span)))
                    waiting += bases - seen
                    seen |= bases
        return found

    @cached_property
    def _own_words(self) -> set[str]:
        paths = [self._reader.checkout.root.name, *self._index.files.paths_of_code()]
        names = {part for path in paths for part in posixpath.splitext(path)[0].split("/")}
        for manifest in _MANIFESTS:
            texts = (self._reader.text(file.path) for file in self._index.files.named(manifest))
            names.update(name for text in texts for name in _PACKAGE_NAME.findall(text or "")[:1])
        return {terms.whole(name.replace("-", "")) for name in names}

    @cached_property
    def _short_names(self) -> list[str]:
        return self._index.symbols.short_names()

    @cached_property
    def _paths_by_module(self) -> dict[str, list[str]]:
        """Each file under its own stem, and under each folder that it lies in."""
        found: dict[str, list[str]] = {}
        for path in self._index.files.paths_of_code():
            stem, suffix = posixpath.splitext(path)
            for name in stem.split("/") if suffix in _FILES_THAT_ARE_MODULES else ():
                found.setdefault(name, []).append(path)
        return found


def _only_mentions(path: str) -> bool:
    """Whether a file that is no code cannot be what gives a name its meaning."""
    return path.startswith(".github/") or past.is_past_document(path)


def _bases(owner: Span) -> set[str]:
    """The types that a type's signature names after its own name."""
    return set(_TYPE_NAME.findall(owner.signature.partition(owner.short)[2]))


def _last_part(name: str) -> str:
    return name.replace("::", ".").rpartition(".")[2]
