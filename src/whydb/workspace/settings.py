"""Add, list and remove contexts and collections."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from whydb.config.contexts import EVERYTHING, prefix_of
from whydb.config.settings import DEFAULT_MASKS, check_collection_name, folder_at
from whydb.errors import InputError, did_you_mean, one_of
from whydb.query.reader import as_list, check_text
from whydb.refs import SCHEME, split_address
from whydb.workspace.core import Core

if TYPE_CHECKING:
    from whydb.results.settings import Collections, Contexts, InheritedContext


class Configuring(Core):
    def contexts(self) -> "Contexts":
        """Every context, with the path that it describes."""
        from whydb.query.settings import contexts

        return self._read(contexts)

    def context(self, path: str) -> "InheritedContext":
        """What a file or folder inherits, from general to specific."""
        from whydb.query.settings import inherited

        return self._read(inherited, path)

    def add_context(self, path: str, text: str) -> "Contexts":
        """Describe everything (`/`), a collection or a path prefix, in place of any older text."""
        from whydb.query.settings import context_key

        if not text.strip():
            raise InputError("The context is empty. To take one away, use `context remove`.")
        self._set_context(self._read(context_key, path), check_text(text, "context"))
        return self.contexts()

    def remove_context(self, path: str) -> "Contexts":
        """Take a context away."""
        from whydb.query.settings import context_key

        keys = self._keys_like(path) or self._keys_like(self._read(context_key, path))
        if not keys:
            hint = did_you_mean(path, self._session.settings().contexts)
            raise InputError(f"{path} has no context of its own.{hint}")
        self._move("contexts", dict.fromkeys(keys))
        return self.contexts()

    def collections(self) -> "Collections":
        """The workspace itself, named `project`, and every other collection."""
        from whydb.query.settings import collections

        return self._read(collections)

    def add_collection(
        self,
        folder: "str | os.PathLike[str]",
        name: str,
        *,
        masks: Iterable[str] = (),
        ignore: Iterable[str] = (),
        default: bool = True,
    ) -> "Collections":
        """Name a folder. One that a clone would not have is kept in the local settings."""
        path = folder_at(self._cwd, os.fspath(folder))
        self._add_collection(path, name, as_list(masks), as_list(ignore), default)
        return self.collections()

    def rename_collection(self, name: str, new_name: str) -> "Collections":
        """Rename a collection; its contexts follow."""
        self._check_free(new_name)
        self._move_collection(name, new_name)
        return self.collections()

    def remove_collection(self, name: str) -> "Collections":
        """Forget a collection and its contexts. Its files are not touched."""
        self._move_collection(name, None)
        return self.collections()

    def import_qmd(self, file: "str | os.PathLike[str]") -> "Collections":
        """Add the collections and contexts of QMD's `index.yml`; warnings name what is left out."""
        from whydb.sources import qmd

        found = qmd.read(folder_at(self._cwd, os.fspath(file)))
        left_out = found.left_out
        if found.global_context and self._keys_like(EVERYTHING):
            left_out.append("Left out `global_context`: there is one already.")
        elif found.global_context:
            with self._editing(local=True) as settings:
                settings.set(("contexts", EVERYTHING), found.global_context)
        for c in found.collections:
            try:
                self._add_collection(c.folder, c.name, c.masks, c.ignore, c.default)
            except InputError as error:
                left_out.append(f"Left out collection {c.name!r}: {error}")
                continue
            for key, text in c.contexts.items():
                self._set_context(key, text)
        return self._warned(self.collections(), left_out)

    def _keys_like(self, key: str) -> list[str]:
        settings = self._session.settings()
        return [k for k in settings.contexts if prefix_of(settings, k) == prefix_of(settings, key)]

    def _set_context(self, key: str, text: str) -> None:
        key = next(iter(self._keys_like(key)), key)
        address = split_address(key)
        collection = self._session.settings().collections.get(address[0]) if address else None
        with self._editing(local=True) as file:
            if key in file.values.get("contexts", ()) or (collection and collection.local):
                file.set(("contexts", key), text)
                return
        with self._editing(local=False) as file:
            file.set(("contexts", key), text)

    def _check_free(self, name: str) -> None:
        check_collection_name(name)
        if name in self._session.settings().collections:
            raise InputError(f"A collection named {name!r} exists. Remove or rename it first.")

    def _add_collection(
        self, folder: Path, name: str, masks: list[str], ignore: list[str], default: bool
    ) -> None:
        from whydb.config.globs import matcher
        from whydb.sources.files.listing import comes_with_clone

        self._check_free(name)
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder.")
        matcher(masks + ignore)
        inside = folder.is_relative_to(self.root)
        path = folder.relative_to(self.root).as_posix() if inside else str(folder)
        fields: dict[str, object] = {"path": path, "masks": masks or list(DEFAULT_MASKS)}
        fields |= {"ignore": ignore} if ignore else {}
        fields |= {} if default else {"default": False}
        with self._editing(local=not (inside and comes_with_clone(self._checkout, path))) as file:
            file.set(("collections", name), fields)

    def _move_collection(self, name: str, new_name: str | None) -> None:
        settings = self._session.settings()
        one_of(name, settings.collections, "collection")
        addresses = {key: split_address(key) for key in settings.contexts}
        contexts = {
            key: new_name and f"{SCHEME}{new_name}/{address[1]}".rstrip("/")
            for key, address in addresses.items()
            if address and address[0] == name
        }
        self._move("collections", {name: new_name})
        self._move("contexts", contexts)

    def _move(self, table: str, new_keys: dict[str, str | None]) -> None:
        """Rename entries, or for None remove them, in whichever file holds them."""
        for local in (False, True):
            with self._editing(local) as file:
                for key in new_keys.keys() & file.values.get(table, {}).keys():
                    value = file.take(table, key)
                    if new_key := new_keys[key]:
                        file.set((table, new_key), value)
