"""A repository's document on the hub."""

from typing import NamedTuple

from whydb.hub import layout
from whydb.hub.client import Json
from whydb.hub.ledger import Ledger
from whydb.sources.packages.records import Asked, Packages
from whydb.sources.repositories import Publication

LISTED_FIELDS = ["version", "generation", "publication"]
PACKAGE_FIELDS = ["name", "generation", "provides", "exports", "takes", "asked"]


class Contents(NamedTuple):
    """What is known of a repository as a whole, once it has been indexed."""

    packages: Packages
    languages: dict[str, str]  # These two are its tracked settings.
    contexts: dict[str, str]


def to_json(publication: Publication, contents: Contents, ledger: Ledger, recipe: str) -> Json:
    packages = contents.packages
    return header(publication.name, ledger) | {
        "publication": publication._asdict(),
        "recipe": recipe,
        "settings": {"languages": contents.languages, "contexts": contents.contexts},
        "provides": sorted(packages.provides),
        "requires": sorted({each.package for each in packages.asked}),
        "exports": sorted(packages.exports),
        "takes": sorted(packages.takes),
        "asked": packages.asked,
    }


def header(name: str, ledger: Ledger) -> Json:
    """It stays after a removal, so that a publish which began before cannot bring half back."""
    return {
        "version": layout.VERSION,
        "name": name,
        "generation": ledger.generation,
        "ledger": ledger.to_json(),
    }


def publication_in(stored: Json) -> Publication | None:
    return Publication(**stored["publication"]) if "publication" in stored else None


def packages_in(stored: Json) -> Packages:
    return Packages(
        provides=frozenset(stored.get("provides", ())),
        asked=tuple(map(Asked._make, stored.get("asked", ()))),
        exports=frozenset(stored.get("exports", ())),
        takes=frozenset(stored.get("takes", ())),
    )
