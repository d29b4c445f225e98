"""Read a document, a data file or any other text that has no code map."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from whydb.deferred import deferred
from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens import plain
from whydb.sources.code.tokens.records import Token, Tokens, without_outer_marks

if TYPE_CHECKING:
    from whydb.sources.code.tokens import fences, markdown, yaml_events
else:
    fences = deferred("whydb.sources.code.tokens.fences")
    markdown = deferred("whydb.sources.code.tokens.markdown")
    yaml_events = deferred("whydb.sources.code.tokens.yaml_events")

_MARKDOWN = (".md", ".mdx", ".markdown")
_YAML = (".yml", ".yaml")
_HASH_COMMENTS = (*_YAML, ".toml", ".ini", ".cfg", ".properties", ".tf")
_DATA_NAMED_LIKE_PROSE = ("requirements", "cmakelists")


class TextReader:
    """A `readers.Reader`.

    Released fingerprints depend on the methods that `first_scheme.text` inherits from it.
    """

    def __init__(self, path: str, text: str) -> None:
        self._name = path.lower().rpartition("/")[2]
        self._text = text

    def edition(self) -> str:
        return fences.edition() if self._name.endswith(_MARKDOWN) else "text"

    def symbols(self) -> Sequence[Symbol]:
        return ()

    def guesses(self, name: str) -> Iterable[Symbol]:
        return ()

    def by_line(self) -> Tokens:
        name, text = self._name, self._text
        if name.endswith(_MARKDOWN):
            return Tokens(code=markdown.tokens(text), prose=[])
        if name.endswith(_YAML) and self._yaml:
            return self._yaml
        if name.endswith((".rst", ".txt")) and not name.startswith(_DATA_NAMED_LIKE_PROSE):
            return Tokens(code=plain.of_prose(text), prose=[])
        if name.endswith((".json", ".jsonc")):
            return Tokens(code=plain.of_json(text), prose=[])
        return plain.of_lines(text, has_comments=name.endswith(_HASH_COMMENTS))

    def whole(self) -> list[Token]:
        return without_outer_marks(self.by_line().code)

    def symbol(self, definitions: Sequence[Symbol], constructors: Sequence[Symbol]) -> list[Token]:
        return []

    def parses(self, line: int, end_line: int) -> bool:
        return not self._name.endswith(_YAML) or self._yaml is not None

    def has_error_in(self, line: int, end_line: int) -> bool:
        return False

    def is_garbled_at(self, word: str) -> bool:
        return False

    @cached_property
    def _yaml(self) -> Tokens | None:
        return yaml_events.tokens(self._text)
