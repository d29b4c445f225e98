"""Find the repositories that use one, or that it uses, and read the two together."""

from collections.abc import Sequence
from typing import NamedTuple

from whydb import refs
from whydb.caps import cap, only, some
from whydb.query.across.crossings import CrossingImports
from whydb.query.across.packages import packages_of
from whydb.query.shared.reader import Others, Reader
from whydb.results.repositories import Dependent
from whydb.sources.packages.records import Asked, Packages
from whydb.storage.joined.index import JoinedIndex

_MOST_PUBLISHED = 20  # Each takes some tenths of a second.


class Neighbour(NamedTuple):
    name: str
    packages: Packages


class UsingRepository:
    """A repository that uses this one, and a reader of both. `found` notes where it does."""

    def __init__(self, reader: Reader, neighbour: Neighbour, between: Sequence[Neighbour]) -> None:
        self.name = neighbour.name
        self._reader, self._neighbour, self._between = reader, neighbour, between
        self._paths: set[str] | None = None  # None until it is looked into.
        self._view: Reader | None = None

    @property
    def view(self) -> Reader:
        """With the other users that this one uses, which may pass the code on to it."""
        if self._view is None:
            self._view = joined(self._reader, [self._neighbour, *self._between])
            self._paths = set()
        return self._view

    def holds(self, path: str) -> bool:
        return path.startswith(refs.address_of(self.name))

    def found(self, path: str) -> None:
        assert self._paths is not None
        self._paths.add(path)

    def record(self) -> Dependent:
        asked, others = self._asked(), self._reader.others
        assert others
        return Dependent(
            repository=others.name_of_workspace if self.name == refs.PROJECT else self.name,
            package=asked and asked.package.partition(":")[2],
            version=asked and asked.version,
            ref=asked and refs.address_of(self.name) + asked.path,
            files=None if self._paths is None else len(self._paths),
        )

    def _asked(self) -> Asked | None:
        """Of several manifests, one that gives a version, and the nearest above the code found."""
        paths = [refs.within_collection(path) for path in self._paths or ()]

        def nearness(each: Asked) -> tuple[bool, bool, int]:
            folder = each.path.rpartition("/")[0]
            is_above = not folder or any(path.startswith(f"{folder}/") for path in paths)
            return is_above, bool(each.version), len(folder)

        asked = self._neighbour.packages.asks_of(packages_of(self._reader))
        return max(asked, key=nearness, default=None)


class UsingRepositories(NamedTuple):
    traced: Sequence[UsingRepository]
    untraced: Sequence[UsingRepository]

    def records(self) -> tuple[Dependent, ...] | None:
        """Those with most files first. None if no repository uses this one."""
        found = [user.record() for user in (*self.traced, *self.untraced)]
        return tuple(sorted(found, key=lambda each: -(each.files or 0))) or None


def users_of(reader: Reader) -> UsingRepositories:
    """Worked out once in a read."""
    return reader.once(_users)


def libraries_of(reader: Reader) -> list[Neighbour]:
    if reader.others is None:
        return []
    own = packages_of(reader)
    clones = [each for each in _clones(reader, reader.others) if own.uses(each.packages)]
    published = [x for x in _published(reader.others, own, users=False) if own.uses(x.packages)]
    report = only("published libraries that this repository uses are looked into", reader.warn)
    return [*clones, *cap(published, _MOST_PUBLISHED, report)]


def joined(reader: Reader, neighbours: Sequence[Neighbour]) -> Reader:
    """A reader of this repository and those, in which imports and calls cross."""
    assert reader.others
    names = [reader.others.home, *(each.name for each in neighbours)]
    view = reader.others.joined(names, follows_calls=True)
    packages = {refs.address_of(each.name): each.packages for each in neighbours}
    assert isinstance(view.index, JoinedIndex)
    view.index.graph.crossings = CrossingImports(view, packages | {"": packages_of(reader)})
    return view


def _users(reader: Reader) -> UsingRepositories:
    if reader.others is None:
        return UsingRepositories((), ())
    own = packages_of(reader)
    clones = [each for each in _clones(reader, reader.others) if each.packages.uses(own)]
    published = [x for x in _published(reader.others, own, users=True) if x.packages.uses(own)]
    report = only("published repositories that use this one are looked into", reader.warn)
    traced = [*clones, *cap(published, _MOST_PUBLISHED, report)]

    def with_those_between(user: Neighbour) -> UsingRepository:
        between = [x for x in traced if x is not user and user.packages.uses(x.packages)]
        return UsingRepository(reader, user, between)

    return UsingRepositories(
        traced=list(map(with_those_between, traced)),
        untraced=[UsingRepository(reader, each, ()) for each in published[_MOST_PUBLISHED:]],
    )


def _clones(reader: Reader, others: Others) -> list[Neighbour]:
    """It warns of the team's repositories that are neither here nor on the hub."""
    unlinked = [name for name, link in others.links.items() if link.folder is None]
    published = others.publications()
    if missing := [name for name in unlinked if name != others.home and name not in published]:
        reader.warn(f"Not linked on this machine, and so left out: {some(missing)}.")
    readers = {name: others.reader(name) for name in others.local_names()}
    return [
        Neighbour(name, packages_of(each))
        for name, each in readers.items()
        if each and not each.publication
    ]


def _published(others: Others, own: Packages, *, users: bool) -> list[Neighbour]:
    return [Neighbour(*each) for each in sorted(others.published_near(own, users=users).items())]
