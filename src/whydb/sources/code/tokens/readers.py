"""Choose how a file is read, by its language and by the scheme of the fingerprint."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Protocol

from whydb.deferred import deferred
from whydb.sources.code.languages import language_of
from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens.records import Token, Tokens
from whydb.sources.code.views.view import FileView

if TYPE_CHECKING:
    from whydb.sources.code.tokens import first_names, first_sql, text_reader, tree_reader
    from whydb.sources.code.tokens.c import reader as c_reader
    from whydb.sources.code.tokens.first_scheme import code as first_code
    from whydb.sources.code.tokens.first_scheme import text as first_text
else:
    text_reader = deferred("whydb.sources.code.tokens.text_reader")
    tree_reader = deferred("whydb.sources.code.tokens.tree_reader")
    c_reader = deferred("whydb.sources.code.tokens.c.reader")
    first_code = deferred("whydb.sources.code.tokens.first_scheme.code")
    first_names = deferred("whydb.sources.code.tokens.first_names")
    first_sql = deferred("whydb.sources.code.tokens.first_sql")
    first_text = deferred("whydb.sources.code.tokens.first_scheme.text")

# The files that the first scheme read with a grammar.
_FIRST_SUFFIXES = tuple(
    """.py .pyi .pyw .js .jsx .mjs .cjs .ts .mts .cts .tsx .go .rs .java .c .h .cc .cpp .cxx .hh
    .hpp .hxx .cs .rb .rake .php .kt .kts .sh .bash .sql""".split()  # noqa: SIM905
)


class Scheme(IntEnum):
    """Any change outside a `tokens.scm` that gives the same code other tokens needs a new one."""

    FIRST = 1
    CURRENT = 2
    # Not written in a fingerprint: the current scheme, for a file that was pinned as plain text.
    AS_TEXT = 0


class Reader(Protocol):
    """One file. Nothing is parsed until it is asked for."""

    def edition(self) -> str:
        """A tag that changes with the grammar and with its token rules."""

    def symbols(self) -> Sequence[Symbol]:
        """Its definitions, in order."""

    def guesses(self, name: str) -> Iterable[Symbol]:
        """What a symbol's definition might be, where the grammar has lost its way."""

    def by_line(self) -> Tokens:
        """All tokens, each on the line where it is written, so that a range can be cut out."""

    def whole(self) -> list[Token]:
        """All of its code. Unlike `by_line`, this may join strings and sort imports."""

    def symbol(self, definitions: Sequence[Symbol], constructors: Sequence[Symbol]) -> list[Token]:
        """Its own name is left blank, in its constructors too, so that a rename changes nothing."""

    def parses(self, line: int, end_line: int) -> bool:
        """Whether no syntax error lies in these lines, or around them."""

    def has_error_in(self, line: int, end_line: int) -> bool:
        """Whether a syntax error starts in these lines."""

    def is_garbled_at(self, word: str) -> bool:
        """Whether a word stands in code that does not parse, as in the middle of an edit."""


def seen_in(scheme: Scheme, view: FileView) -> FileView:
    """A file that had no grammar when it was pinned stays plain text for that pin."""
    if scheme is Scheme.CURRENT:
        return view
    suffix = view.path[view.path.rfind(".") :].lower()
    had_grammar = scheme is Scheme.FIRST and suffix in _FIRST_SUFFIXES
    return FileView(view.path, view.raw, language_of(suffix) if had_grammar else None)


def of_file(view: FileView, scheme: Scheme) -> Reader:
    """`view` is as `seen_in` gives it."""
    path, language, text = view.path, view.language, view.comparable
    if scheme is Scheme.FIRST:
        if language is None:
            return first_text.FirstTextReader(path, text)
        if language.name == "sql":
            return first_sql.FirstSqlReader(language, text)
        if language.name in first_names.LANGUAGES:
            return first_names.FirstNamesReader(language, text)
        return first_code.FirstTreeReader(language, text)
    if language is None:
        return text_reader.TextReader(path, text)
    if language.name in ("c", "cpp"):
        return c_reader.CReader(language, text)
    return tree_reader.TreeReader(language, text)
