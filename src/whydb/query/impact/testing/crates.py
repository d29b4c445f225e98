"""Tell which crates of a Cargo workspace can see some code at all."""

import re
from collections.abc import Collection
from posixpath import dirname

from whydb.patterns import pattern
from whydb.query.shared.reader import Reader

_NAME = pattern(r'(?m)^\[package\][ \t]*$(?:\n(?!\[).*)*?\nname[ \t]*=[ \t]*"([^"\n]+)"')


class Crates:
    """The crates that hold some files, and all that depend on those."""

    def __init__(self, reader: Reader, paths: Collection[str]) -> None:
        manifests = reader.index.files.named("Cargo.toml")
        texts = {dirname(file.path): reader.text(file.path) or "" for file in manifests}
        self._names = {
            folder: found[1] for folder, text in texts.items() if (found := _NAME.search(text))
        }
        homes = {self._home(path) for path in paths}
        waiting = [home for home in homes if home is not None]
        self._seeing = set(self._names if None in homes else waiting)
        while waiting:
            name = re.escape(self._names[waiting.pop()])
            needs_it = re.compile(rf'(?m)^[ \t]*{name}\s*[=.]|\.{name}\]|package\s*=\s*"{name}"')
            users = [f for f in self._names if f not in self._seeing and needs_it.search(texts[f])]
            self._seeing.update(users)
            waiting += users

    def cannot_see_code(self, path: str) -> bool:
        """Whether a file lies in a crate that cannot see the code."""
        home = self._home(path)
        return home is not None and home not in self._seeing

    def _home(self, path: str) -> str | None:
        while path:
            if (path := dirname(path)) in self._names:
                return path
        return None
