"""The other repositories as one of them sees them, and readers of several at once."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from whydb import refs
from whydb.config import settings as config
from whydb.config.contexts import EVERYTHING, prefix_of
from whydb.config.settings import Collection, Settings
from whydb.deferred import deferred
from whydb.query.shared.reader import Reader
from whydb.refs import PROJECT
from whydb.session import readers
from whydb.sources import repositories
from whydb.sources.checkout import Checkout
from whydb.sources.packages.records import Packages
from whydb.sources.repositories import Link, Publication
from whydb.storage.graph import DeferredFacts
from whydb.storage.joined import mounts
from whydb.storage.joined.mounts import ROOT, Mount
from whydb.storage.joined.tables import Holds

if TYPE_CHECKING:
    from whydb.hub import store as hub_stores
    from whydb.session.neighbourhood import Neighbourhood
    from whydb.storage.joined import index as joined
    from whydb.storage.joined import stores
else:
    hub_stores = deferred("whydb.hub.store")
    joined = deferred("whydb.storage.joined.index")
    stores = deferred("whydb.storage.joined.stores")


_NOWHERE = Path("\0")  # No path that a person types lies in it.


class JoinedView(NamedTuple):
    """A joined index, and the readers of the clones in it."""

    joined_index: "joined.JoinedIndex"
    clones: Mapping[Mount, Reader]

    def pass_on_facts(self) -> None:
        """Those that it extracted are stored in the index of the file's own repository."""
        for file_id, facts in self.joined_index.gaps.facts.items():
            mount = self.joined_index.loader.mounts[mounts.slot_of(Holds.FILE, file_id)]
            if clone := self.clones.get(mount):
                file = DeferredFacts(mount.own(Holds.FILE, file_id), facts.language, facts.source)
                clone.index.graph.offer_facts(file, facts.packed)


class Viewpoint:
    """An `Others`."""

    def __init__(self, neighbourhood: "Neighbourhood", home: str, reader: Reader) -> None:
        self.home = home
        self._neighbourhood, self._reader = neighbourhood, reader

    @property
    def links(self) -> Mapping[str, Link]:
        return self._neighbourhood.links

    @property
    def name_of_workspace(self) -> str:
        return self._neighbourhood.workspace.own_name

    def canonical(self, name: str) -> str:
        return self._neighbourhood.canonical(name)

    def local_names(self) -> list[str]:
        return [name for name in self._neighbourhood.local_names() if name != self.home]

    def publications(self) -> dict[str, Publication]:
        found = self._neighbourhood.publications()
        return {name: each for name, each in found.items() if name != self.home}

    def is_hub_down(self) -> bool:
        return self._neighbourhood.hub_failure is not None

    def reader(self, name: str) -> Reader | None:
        return self._reader if name == self.home else self._neighbourhood.reader(name)

    def clone(self, name: str) -> Reader | None:
        name = self.canonical(name)
        return self._reader if name == self.home else self._neighbourhood.clone_reader(name)

    def names_of_home(self, other: Reader) -> set[str]:
        links = repositories.links_of(other.checkout, other.settings).values()
        own = self._neighbourhood.workspace.own_name if self.home == PROJECT else self.home
        return {own, *(link.name for link in links if link.folder == self._reader.checkout.root)}

    def published_near(self, packages: Packages, *, users: bool) -> dict[str, Packages]:
        hub = self._neighbourhood.hub()
        if hub is None:
            return {}
        found = hub.that_may_use(packages) if users else hub.that_may_serve(packages)
        elsewhere = self.publications()
        return {name: each for name, each in found.items() if name in elsewhere}

    def published_packages(self) -> Packages:
        hub = self._neighbourhood.hub()
        assert hub
        return hub.packages_of(self.home)

    def joined(self, names: Sequence[str], *, follows_calls: bool) -> Reader:
        root = self.home if self.home in names else None
        clones = {name: self.clone(name) for name in names}
        if self._reader.publication:
            clones.pop(self.home, None)
        return _joined(
            self._neighbourhood,
            root,
            clones={name: reader for name, reader in clones.items() if reader},
            published=[name for name in names if not clones.get(name)],
            base=self._reader,
            follows_calls=follows_calls,
        )


def of_published(neighbourhood: "Neighbourhood", name: str) -> Reader:
    """It stands in a folder that does not exist, and has no git."""
    hub, own = neighbourhood.hub(), neighbourhood.workspace.checkout
    assert hub
    nowhere = own.cache / "published" / name
    checkout = Checkout(root=nowhere, private=nowhere, cache=nowhere, environment=own.environment)
    settings = config.empty(nowhere)._replace(**hub.settings_of(name))
    warnings: list[str] = []
    store = hub_stores.HubStore(hub, [Mount(ROOT, name)], warnings.append)
    index = joined.JoinedIndex([store], languages=settings.languages, follows_calls=True)
    reader = readers.make(index, index.loader, checkout=checkout, settings=settings, cwd=nowhere)
    reader.warnings, reader.publication = warnings, hub.publications[name]
    reader.others = Viewpoint(neighbourhood, name, reader)
    return reader


def _joined(
    neighbourhood: "Neighbourhood",
    root: str | None,
    *,
    clones: Mapping[str, Reader],
    published: Sequence[str],
    base: Reader,
    follows_calls: bool,
) -> Reader:
    """It shares the warnings of `base`."""
    mounted = [name for name in (*clones, *published) if name != root]
    mount_of = {name: Mount(slot, name) for slot, name in enumerate(mounted, ROOT + 1)}
    mount_of |= {root: Mount(ROOT, root)} if root else {}
    sources: list[stores.Store] = [
        stores.LocalStore(mount_of[name], each.index, each.content) for name, each in clones.items()
    ]
    if published and (hub := neighbourhood.hub()):
        in_hub = [mount_of[name] for name in published]
        sources.append(
            hub_stores.HubStore(hub, in_hub, base.warn, skips_common_names=not follows_calls)
        )
    index = joined.JoinedIndex(
        sources, languages=base.settings.languages, follows_calls=follows_calls
    )
    neighbourhood.joined.append(
        JoinedView(index, {mount_of[name]: x for name, x in clones.items()})
    )
    reader = readers.make(
        index,
        index.loader,
        checkout=base.checkout._replace(has_git=False),
        settings=_settings_with(base.settings, mounted, clones),
        cwd=base.cwd,
    )
    reader.warnings = base.warnings
    return reader


def _settings_with(own: Settings, mounted: Sequence[str], clones: Mapping[str, Reader]) -> Settings:
    """A mounted repository passes for a collection, so that filters and contexts apply to it."""
    inside = {name: x for name, x in own.collections.items() if not refs.is_outside(x.prefix)}
    collections, contexts = dict(inside), dict(own.contexts)
    for name in mounted:
        collections[name] = Collection(
            name=name,
            folder=clones[name].checkout.root if name in clones else _NOWHERE,
            prefix=refs.address_of(name),
            masks=(),
            ignore=(),
            default=True,
            local=True,
        )
        theirs = clones[name].settings if name in clones else own._replace(contexts={})
        for written, text in theirs.contexts.items():
            if not refs.is_outside(start := prefix_of(theirs, written)):
                key = refs.address_of(name) + ("" if start == EVERYTHING else start)
                contexts[key] = "\n\n".join(filter(None, (contexts.get(key), text)))
    return own._replace(collections=collections, contexts=contexts, semantic={})
