"""Packages as manifests name them. A package is spelt `ECOSYSTEM:NAME`, as in `pypi:requests`."""

import json
import re
import tomllib
from collections.abc import Iterable
from typing import Any, NamedTuple


class Requirement(NamedTuple):
    package: str
    version: str  # As written; empty if any will do.


class Manifest(NamedTuple):
    provides: Iterable[str] = ()
    requires: Iterable[Requirement] = ()


class Asked(NamedTuple):
    """A requirement, with the manifest that has it."""

    package: str
    version: str
    path: str


class Packages(NamedTuple):
    """All that ties one repository to others. `modules` says how imports are spelt."""

    provides: frozenset[str]
    asked: tuple[Asked, ...]
    exports: frozenset[str]
    takes: frozenset[str]

    def uses(self, library: "Packages") -> bool:
        return bool(self.takes & library.exports or self.asks_of(library))

    def asks_of(self, library: "Packages") -> list[Asked]:
        """A repository that builds a package itself does not take it from another."""
        return [each for each in self.asked if each.package in library.provides - self.provides]


def package(ecosystem: str, name: str) -> str:
    """Registries ignore case, and some take `-`, `_` and `.` for one another."""
    name = name.strip().lower()
    return f"{ecosystem}:{re.sub('[-_.]+', '-', name) if ecosystem in ('pypi', 'cargo') else name}"


def from_json(text: str) -> dict[str, Any]:
    return table(json.loads(text))


def from_toml(text: str) -> dict[str, Any]:
    return tomllib.loads(text)


def table(value: Any, *keys: str) -> dict[str, Any]:
    """The mapping that lies below these keys; empty if there is none."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def strings(*values: Any) -> list[str]:
    """Those that are strings, and the strings in those that are lists."""
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [item for item in items if isinstance(item, str)]


def version_in(value: Any) -> str:
    """Of a dependency in TOML, which is a version or a table."""
    if not isinstance(value, dict):
        return "".join(strings(value)[:1])
    written = (value.get(key) for key in ("version", "tag", "rev", "branch", "path", "git"))
    return "".join(strings(*written)[:1])
