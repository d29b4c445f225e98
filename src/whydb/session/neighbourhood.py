"""The other repositories of one request: the linked clones, and then the hub's."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from whydb.deferred import deferred
from whydb.errors import HubError, InputError, WhydbError
from whydb.hub import address
from whydb.query.shared.reader import Reader
from whydb.refs import PROJECT
from whydb.session import views
from whydb.session.session import Session
from whydb.sources import checkout as checkouts
from whydb.sources import repositories
from whydb.sources.git import remotes
from whydb.sources.repositories import Link, Publication
from whydb.storage.connection import DAMAGE
from whydb.storage.gaps import Gaps

if TYPE_CHECKING:
    from whydb.hub import client as clients
    from whydb.hub import hub as hubs
else:
    clients = deferred("whydb.hub.client")
    hubs = deferred("whydb.hub.hub")

_SECONDS_FOR_A_REPLY = 1.0  # With the start of a command, a hub that is down costs under two.
_SECONDS_MORE_IF_SLOW = 9.0


class _Opened(NamedTuple):
    session: Session
    reader: Reader
    gaps: Gaps


class _Identity(NamedTuple):
    own_name: str  # The one that a clone would be published under.
    remote: str | None


class Neighbourhood:
    """The workspace is in it too, as PROJECT. Each is read in one state, until `close`."""

    def __init__(self, workspace: Session) -> None:
        self.workspace = workspace
        self.warnings: list[str] = []
        self.links: Mapping[str, Link] = workspace.links
        self.hub_failure: HubError | None = None
        self.joined: list[views.JoinedView] = []
        self._settings = workspace.settings()
        self._open = ExitStack()
        self._opened: dict[str, _Opened | None] = {}
        self._published_readers: dict[str, Reader] = {}
        self._hub: hubs.Hub | None = None

    def canonical(self, name: str) -> str:
        """Others know the workspace by its own name."""
        return PROJECT if name not in self.links and name == self.workspace.own_name else name

    def local_names(self) -> list[str]:
        """Those that are meant to be on this machine, whether they can be read or not."""
        own = [] if self.workspace.checkout.clones_in else [PROJECT]
        return [*own, *(name for name, link in self.links.items() if link.folder)]

    def is_here(self, name: str) -> bool:
        return name == PROJECT or name in self._present

    def session(self, name: str) -> Session:
        """Of a clone. Its readers know the others."""
        session = self.workspace if name == PROJECT else self.workspace.of_linked(name)
        session.others_of = lambda reader: views.Viewpoint(self, name, reader)
        return session

    def reader(self, name: str) -> Reader | None:
        """A clone wins over its published copy. None, with a warning, if neither can be read."""
        if self.is_here(name) and (opened := self._clone(name)):
            return opened.reader
        if name in self.publications():
            if name not in self._published_readers:
                self._published_readers[name] = views.of_published(self, name)
            self.warn_if_absent(name, "its published copy is used")
            return self._published_readers[name]
        self.warn_if_absent(name, "it is left out")
        return None

    def clone_reader(self, name: str) -> Reader | None:
        """Silent about one that is not here."""
        opened = self._clone(name) if self.is_here(name) else None
        return opened.reader if opened else None

    def warn_if_absent(self, name: str, consequence: str) -> None:
        link = self.links.get(name)
        if link and link.absence and (link.folder or name not in self.publications()):
            self.warnings.append(f"The repository {name} {link.absence}, so {consequence}.")

    def hub(self) -> "hubs.Hub | None":
        """None if there is none, or it has failed."""
        environment = self.workspace.checkout.environment
        if self.hub_failure or not address.is_named(self._settings.hub, environment):
            return None
        if self._hub is None:
            try:
                found = address.of(self._settings.hub, environment)
            except InputError as error:
                raise HubError(str(error)) from None
            client = clients.Client(
                found,
                seconds=found.seconds or _SECONDS_FOR_A_REPLY,
                grace=0 if found.seconds else _SECONDS_MORE_IF_SLOW,
            )
            self._hub = hubs.Hub(self._open.enter_context(closing(client)))
        return self._hub

    def publications(self) -> dict[str, Publication]:
        """Those that have no clone here, under any name."""
        hub = self.hub()
        if hub is None:
            return {}
        found = {}
        for name, each in hub.publications.items():
            if self._has_clone(each):
                continue
            if self._is_taken(name):
                self.warnings.append(
                    f"The hub's {name} ({each.remote or 'no remote'}) is left out, since that is"
                    " the name of something else here."
                )
            else:
                found[name] = each
        return found

    def published_as(self, name: str) -> Publication | None:
        """If the answer has taken anything of that repository from the hub."""
        found = self._hub.publications.get(name) if self._hub else None
        return None if found is None or self._has_clone(found) or self._is_taken(name) else found

    def confirm_hub(self) -> None:
        if self._hub and not self.hub_failure:
            self._hub.confirm_unmoved()

    def gathered_warnings(self) -> list[str]:
        found = list(self.warnings)
        for name, opened in self._opened.items():
            if opened:
                own = [*opened.session.warnings, *opened.reader.warnings, *opened.gaps.warnings()]
                found += own if name == PROJECT else [f"In {name}: {each}" for each in own]
        for name, reader in self._published_readers.items():
            found += [f"In {name}: {each}" for each in reader.warnings]
        return found

    def close(self) -> bool:
        """It stores what the reads worked out. True if an answer would now be fuller."""
        for view in self.joined:
            view.pass_on_facts()
        self._open.close()
        opened = list(filter(None, self._opened.values()))
        self._opened, self._published_readers, self.joined, self._hub = {}, {}, [], None
        return any([each.session.fill(each.gaps) for each in opened])  # noqa: C419 - all are filled.

    def repair_after(self, error: Exception) -> bool:
        """False unless the error is damage, which may lie in any of the indexes that were read."""
        if not isinstance(error, DAMAGE):
            return False
        for name in [name for name, opened in self._opened.items() if opened and name != PROJECT]:
            self._open.close()
            self._opened[name] = None
            if self.workspace.of_linked(name).rebuild_if_damaged():
                self.warnings.append(f"The index of {name} was damaged, and has been rebuilt.")
        return True

    @cached_property
    def _present(self) -> set[str]:
        return {name for name, link in self.links.items() if link.absence is None}

    def _clone(self, name: str) -> _Opened | None:
        if name not in self._opened:
            self._opened[name] = None
            try:
                session, gaps = self.session(name), Gaps()
                reader = self._open.enter_context(session.reading(gaps))
                self._opened[name] = _Opened(session, reader, gaps)
            except (WhydbError, OSError) as error:
                self.warnings.append(
                    f"The repository {name} cannot be read, so it is left out. {error}"
                )
        return self._opened[name]

    def _has_clone(self, publication: Publication) -> bool:
        """Where a remote is not known, the name decides."""
        for name, (own_name, remote) in self._readable_clones().items():
            if remotes.identity(remote) and publication.remote:
                if remotes.are_same(remote, publication.remote):
                    return True
            elif publication.name in (name, own_name):
                return True
        return False

    def _is_taken(self, name: str) -> bool:
        return name in self._settings.collections or self.canonical(name) in self._readable_clones()

    def _readable_clones(self) -> dict[str, _Identity]:
        return {name: x for name, x in self._clones.items() if self._opened.get(name, True)}

    @cached_property
    def _clones(self) -> dict[str, _Identity]:
        found = {}
        for name in filter(self.is_here, self.local_names()):
            folder = self.links[name].folder if name != PROJECT else None
            own = self.workspace.checkout
            checkout = checkouts.at(folder, own.environment) if folder else own
            found[name] = _Identity(
                own_name=repositories.own_name(checkout, self._settings),
                remote=remotes.main_address(checkout) if checkout.root == checkout.top else None,
            )
        return found
