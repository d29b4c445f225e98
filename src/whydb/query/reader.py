"""One consistent read: the index, the settings, the files, and the warnings gathered so far."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from whydb import limits
from whydb.config.contexts import Contexts
from whydb.config.settings import Settings
from whydb.errors import InputError
from whydb.index.store import Db
from whydb.refs import PROJECT, SCHEME
from whydb.sources.checkout import Checkout
from whydb.sources.files.disk import home_of, read_text

if TYPE_CHECKING:
    from whydb.results.hits import Hit


class Reader:
    def __init__(
        self, db: Db, checkout: Checkout, settings: Settings, cwd: Path, warnings: list[str]
    ) -> None:
        self.db, self.checkout, self.settings, self.cwd = db, checkout, settings, cwd
        self.warnings = warnings
        # The keys of commit notes whose pins this read lacked, the most wanted first.
        self.unsettled: dict[int, None] = {}
        self.unread: set[str] = set()  # The files whose symbol-level history it lacked.
        self.contexts = Contexts(settings)
        self._texts: dict[str, str | None] = {}

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def text(self, path: str) -> str | None:
        """An indexed file's text as it is on disk now."""
        if path not in self._texts:
            self._texts[path] = self.uncached_text(path)
        return self._texts[path]

    def uncached_text(self, path: str) -> str | None:
        return read_text(*home_of(self.checkout.root, self.settings, path))

    def lines(self, path: str, line: int = 1, end_line: int | None = None) -> list[str]:
        text = (self.text(path) or "").removesuffix("\n")
        return text.split("\n", end_line or -1)[line - 1 : end_line]

    def excerpt(self, path: str, line: int = 1, end_line: int | None = None) -> str:
        return "\n".join(self.lines(path, line, end_line))

    def hit(self, *, path: str | None, **fields: Any) -> "Hit":
        """A hit with its collection and context. `path` is as the index has it."""
        from whydb.results.hits import Hit  # A hook with nothing to say never pays for it.

        collection = None
        if path and self.settings.collections:
            collection = self.db.value("SELECT collection FROM files WHERE path = ?", path)
        return Hit(
            path=path.split("/", 3)[3] if path and path.startswith(SCHEME) else path,
            collection=collection or PROJECT,
            context=self.contexts.of(path),
            line=fields.pop("line", None),
            end_line=fields.pop("end_line", None),
            **fields,
        )


def check_limit(limit: int) -> int:
    if not isinstance(limit, int) or not 1 <= limit <= limits.LIST_LENGTH:
        raise InputError(f"The limit must be from 1 to {limits.LIST_LENGTH}, not {limit!r}.")
    return limit


def check_depth(depth: int) -> int:
    if not isinstance(depth, int) or not 1 <= depth <= limits.DEPTH:
        raise InputError(f"The depth must be from 1 to {limits.DEPTH}, not {depth!r}.")
    return depth


def check_text(text: str, what: str) -> str:
    """The text, with any character replaced that cannot be stored."""
    if len(text) > limits.QUERY_CHARACTERS:
        raise InputError(f"The {what} is longer than {limits.QUERY_CHARACTERS:,} characters.")
    return text.encode("utf-8", "replace").decode().replace("\0", " ")


def as_list(values: str | Iterable[str]) -> list[str]:
    """A lone string is one value, not a list of letters."""
    return [values] if isinstance(values, str) else list(values)
