"""What a question may know of the other repositories."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from whydb.query.shared.reader import Reader
    from whydb.sources.packages.records import Packages
    from whydb.sources.repositories import Link, Publication


class Others(Protocol):
    """What needs the hub may raise `HubError`. The question is then asked again without the hub.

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
