"""Tell which repository each ref of a request lies in."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from whydb import refs
from whydb.caps import some
from whydb.engine.operations import Operation
from whydb.errors import InputError, did_you_mean
from whydb.query.shared.reader import Reader
from whydb.refs import PROJECT
from whydb.resolver import Outcome
from whydb.session.neighbourhood import Neighbourhood

Arguments = dict[str, Any]

_OTHER_REFS = ("pins", "drop")  # Arguments whose refs count from the repository that is written to.


class Homes:
    """Its methods give each repository its arguments, with refs that count from its root."""

    def __init__(self, operation: Operation, neighbourhood: Neighbourhood) -> None:
        self._operation, self._neighbourhood = operation, neighbourhood
        self._workspace = neighbourhood.workspace
        self._folder = self._workspace.checkout.clones_in

    def by_spelling(self, arguments: Arguments) -> dict[str, Arguments]:
        return self._shares(arguments, self._spelt)

    def by_lookup(self, arguments: Arguments) -> dict[str, Arguments]:
        """A ref that names nothing in the workspace may be in just one of the clones."""
        return self._shares(arguments, self._looked_up)

    def is_asking_all(self, arguments: Arguments) -> bool:
        return bool(self._folder and self._operation.in_each_clone and not self._refs(arguments))

    def unknown(self, name: str) -> str:
        known = [
            *(PROJECT, *self._workspace.settings().collections),
            *(*self._neighbourhood.links, *self._neighbourhood.publications()),
        ]
        hint = did_you_mean(name, known) or f" Choose from: {some(known, 20)}."
        return f"Unknown collection or repository {name!r}.{hint}"

    def _refs(self, arguments: Arguments) -> list[str]:
        given = arguments.get(self._operation.routed_by) or []
        return [given] if isinstance(given, str) else list(given)

    def _shares(
        self, arguments: Arguments, find: Callable[[str], tuple[str, str]]
    ) -> dict[str, Arguments]:
        operation, field = self._operation, self._operation.routed_by
        if self.is_asking_all(arguments):
            return dict.fromkeys(self._neighbourhood.local_names(), arguments)
        if field == "pins":
            return self._of_a_new_note(arguments, find)
        by_home: dict[str, list[str]] = {}
        for home, ref in map(find, self._refs(arguments)):
            by_home.setdefault(home, []).append(ref)
        if not by_home and self._folder and operation.writes:
            raise InputError(f"{self._folder} only holds clones. Run this in one of them.")
        if len(by_home) > 1 and operation.writes:
            raise InputError("These lie in several repositories. Change one at a time.")
        is_one = isinstance(arguments.get(field), str)
        shares = {
            # The address of a whole repository is no ref in it.
            home: _counted_from(home, arguments)
            | {field: own[0] if is_one else list(filter(None, own))}
            for home, own in by_home.items()
        }
        return shares or {PROJECT: arguments}

    def _of_a_new_note(
        self, arguments: Arguments, find: Callable[[str], tuple[str, str]]
    ) -> dict[str, Arguments]:
        """It is the workspace's. In a folder of clones, it goes where its first pin lies."""
        pins = [find(ref) for ref in self._refs(arguments)]
        home = PROJECT
        if self._folder and not pins:
            raise InputError(f"{self._folder} only holds clones. Pin the note, or run this in one.")
        if self._folder:
            home = pins[0][0]
        written = [ref if name == home else refs.address_of(name) + ref for name, ref in pins]
        return {home: arguments | {"pins": written}}

    def _spelt(self, ref: str) -> tuple[str, str]:
        """By its address, or by the folder in which its path lies."""
        if address := refs.split_address(ref):
            name, rest = address
            if name == PROJECT or name in self._workspace.settings().collections:
                return PROJECT, ref
            return self._neighbourhood.canonical(name), rest
        own_root = self._workspace.checkout.root
        full = Path(os.path.abspath(self._workspace.context.cwd / ref.replace("\0", " ")))
        for link in self._neighbourhood.links.values():
            for folder in filter(None, (link.folder, self._folder and self._folder / link.name)):
                if full.is_relative_to(folder) and not own_root.is_relative_to(folder):
                    return link.name, "/".join(full.relative_to(folder).parts)
        return PROJECT, ref

    def _looked_up(self, ref: str) -> tuple[str, str]:
        spelt = self._spelt(ref)
        if spelt != (PROJECT, ref) or refs.is_outside(ref) or not ref.isprintable():
            return spelt
        having = []
        for name in self._neighbourhood.local_names():
            reader = self._neighbourhood.clone_reader(name)
            if reader and self._has(reader, ref):
                if name == PROJECT:
                    return spelt
                having.append(name)
        if len(having) > 1:
            choices = some([refs.address_of(name) + ref for name in having])
            raise InputError(f"{ref!r} is in several repositories. Choose from: {choices}.")
        return (having[0], ref) if having else spelt

    def _has(self, reader: Reader, ref: str) -> bool:
        if self._operation.writes and self._operation.routed_by != "pins":  # It is a note's id.
            ref = refs.of_note(ref.removeprefix(refs.NOTE_PREFIX))
        return reader.resolver.resolve(ref).outcome is not Outcome.MISSING


def _counted_from(home: str, arguments: Arguments) -> Arguments:
    own = refs.address_of(home)
    return arguments | {
        field: [ref.removeprefix(own) for ref in arguments[field]]
        for field in _OTHER_REFS
        if field in arguments
    }
