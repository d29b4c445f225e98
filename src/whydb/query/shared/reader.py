"""All that a question may look at, in one consistent state, and the warnings that it gathers."""

import os
import posixpath
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from whydb import kept, refs
from whydb.config.contexts import Contexts
from whydb.config.settings import Settings
from whydb.errors import InputError, one_of
from whydb.refs import Location
from whydb.resolver import Resolver
from whydb.sources.checkout import Checkout
from whydb.sources.code.views.view import FileView
from whydb.sources.files.real_paths import real_path
from whydb.storage.content import Content
from whydb.storage.reader import IndexReader

if TYPE_CHECKING:
    from whydb.sources.packages.records import Packages
    from whydb.sources.repositories import Link, Publication
    from whydb.storage.graph import DeferredFacts

    ExtractFacts = Callable[[list[DeferredFacts]], Iterable[tuple[DeferredFacts, bytes | None]]]

T = TypeVar("T")


class Others(Protocol):
    """What a question may know of the other repositories.

    What needs the hub may raise `HubError`. The question is then asked again without the hub.
    Seen from another repository, the workspace is one of the others, and is named PROJECT.
    """

    home: str  # The name of the repository that is being read.

    @property
    def links(self) -> "Mapping[str, Link]":
        """The workspace's."""

    @property
    def name_of_workspace(self) -> str:
        """Its own, by which the team knows it."""

    def canonical(self, name: str) -> str:
        """PROJECT for the workspace's own name; else the name itself."""

    def local_names(self) -> list[str]:
        """Those that are meant to be on this machine, whether they can be read or not."""

    def publications(self) -> "dict[str, Publication]":
        """Those on the hub that have no clone here."""

    def is_hub_down(self) -> bool: ...

    def reader(self, name: str) -> "Reader | None":
        """Of its clone, or else of its published copy. None comes with a warning."""

    def clone(self, name: str) -> "Reader | None":
        """None if it is not on this machine. The hub is not asked."""

    def names_of_home(self, other: "Reader") -> set[str]:
        """Those by which another repository's notes may know this one."""

    def published_near(self, packages: "Packages", *, users: bool) -> "dict[str, Packages]":
        """The published repositories that may use one with these packages; or that it may use."""

    def published_packages(self) -> "Packages":
        """Those of home, if that is a published copy."""

    def joined(self, names: Sequence[str], *, follows_calls: bool) -> "Reader":
        """A reader of them all. Those of home keep their paths, and others get `whydb://NAME/`."""


class Reader:
    def __init__(
        self,
        *,
        index: IndexReader,
        content: Content,
        checkout: Checkout,
        settings: Settings,
        cwd: Path,
        is_behind: bool = False,
        find_inherited: "Callable[[Reader, str], Location | None]" = lambda _reader, _ref: None,
        find_fields: "Callable[[Reader, str], list[Location]]" = lambda _reader, _ref: [],
        extract_facts: "ExtractFacts" = lambda _files: (),
    ) -> None:
        self.index = index
        self.content = content
        self.checkout = checkout
        self.settings = settings
        self.cwd = cwd
        self.is_behind = is_behind  # The index was due an update, and did not get it.
        self.find_inherited = find_inherited  # It needs the call graph, which builds on this.
        self.find_fields = find_fields  # Those without a symbol. It needs the call graph too.
        self.extract_facts = extract_facts  # Of many files at once, which needs the workers.
        self.contexts = Contexts(settings)
        self.spellings = partial(_spellings, checkout.root, settings, cwd)
        self.resolver = Resolver(index, self.spellings)  # For the refs that a person types.
        self.warnings: list[str] = []
        self.others: Others | None = None  # None if no other repository is known, and in a hook.
        self.publication: Publication | None = None  # If this reads a copy on the hub.
        # Called between slow steps. Work that no one waits for sets one that raises to stop it.
        self.may_stop: Callable[[], None] = lambda: None
        self._views: dict[str, FileView | None] = {}
        self._made: dict[object, Any] = {}

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def once(self, make: "Callable[[Reader], T]") -> T:
        """What `make` gives for this read. It is called only the first time."""
        if make not in self._made:
            self._made[make] = make(self)
        return cast(T, self._made[make])

    def from_outside(self, ref: str) -> str:
        """One of its refs, as it is spelt in the workspace from which the question came."""
        home = self.others.home if self.others else refs.PROJECT
        return ref if home == refs.PROJECT or refs.is_outside(ref) else refs.address_of(home) + ref

    def clone_at(self, ref: str) -> "tuple[Reader, str] | None":
        """For a ref into another clone on this machine: its reader, and its own ref."""
        address = refs.split_address(ref)
        clone = self.others.clone(address[0]) if address and self.others else None
        return (clone, address[1]) if address and clone else None

    def is_elsewhere(self, ref: str) -> bool:
        """Whether a ref leads into another repository, be that here or not."""
        address = refs.split_address(ref)
        return address is not None and address[0] not in (refs.PROJECT, *self.settings.collections)

    def view(self, path: str) -> FileView | None:
        """An indexed file's language and texts; None if it cannot be read now."""
        if path not in self._views:
            raw = self.content.text(path)
            self._views[path] = None if raw is None else self.index.files.languages.view(path, raw)
        return self._views[path]

    def text(self, path: str) -> str | None:
        """An indexed file's text, as it is searched and shown."""
        view = self.view(path)
        return view.readable if view else None

    def lines(self, path: str, line: int = 1, end_line: int | None = None) -> list[str]:
        return _lines_of(self.text(path) or "")[line - 1 : end_line]

    def excerpt(self, path: str, line: int = 1, end_line: int | None = None) -> str:
        view = self.view(path)
        return view.shown("\n".join(self.lines(path, line, end_line))) if view else ""

    def line_naming(self, path: str, line: int, name: str) -> str:
        """A line, or where it stands for several, as in a notebook, the one with this name."""
        parts = self.excerpt(path, line, line).split("\n")
        used = (part for part in parts if f"{name}(" in part and f"def {name}(" not in part)
        return next(used, None) or next((part for part in parts if name in part), parts[0])

    def text_of(self, location: Location) -> str:
        """That of one definition or section, even if it shares its lines with others."""
        view = self.view(location.path)
        own = view.part_named(location) if view and location.name else None
        return own or self.excerpt(location.path, location.line, location.end_line)


@kept.by_arguments
def _lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


def _spellings(root: Path, settings: Settings, cwd: Path, written: str) -> list[str]:
    """The paths that `written` may mean, as the index would have them."""
    if "\0" in written:
        raise InputError("A path cannot hold a NUL character.")
    if address := refs.split_address(written):
        name, path = address
        one_of(name, [refs.PROJECT, *settings.collections], "collection")
        return [path if name == refs.PROJECT else settings.collections[name].prefix + path]
    written = written.replace(os.sep, "/")
    found = []
    if not (os.path.isabs(written) or written.split("/")[0] in (".", "..")):
        found.append(posixpath.normpath(written))
    full = os.path.abspath(os.path.join(cwd, written))
    homes = [(root, ""), *((each.folder, each.prefix) for each in settings.collections.values())]
    for file in dict.fromkeys((full, real_path(full))):
        for folder, prefix in homes:
            if f"{file}{os.sep}".startswith(start := os.path.join(folder, "")):
                found.append(prefix + file[len(start) :].replace(os.sep, "/"))
    # On macOS, a shell may complete `é` as two characters, where git lists it as one.
    other_forms = [unicodedata.normalize(form, path) for form in ("NFC", "NFD") for path in found]
    return list(dict.fromkeys(found + other_forms))
