"""One place at which a file's text has a name."""

from enum import Enum, auto
from typing import NamedTuple

from whydb.kinds import Access
from whydb.sources.code.facts import Chain


class Form(Enum):
    """How the name is written."""

    # These have chains.
    NAME = auto()  # Alone, or after what it is a member of.
    FIELD = auto()  # The same, where the syntax rules out a method.
    KEY = auto()  # It gives a field its value in a literal: `Point{x: 1}`.
    KEY_OR_NAME = auto()  # A key if the literal is a struct, and a plain name if it is a map.
    ARGUMENT = auto()  # It names an argument, which may be a field's: `Point(x=1)`.
    IMPORT = auto()
    # These have none.
    DECLARATION = auto()  # It is given to something here, or is a keyword or a module's path.
    COMMENT = auto()
    PROSE = auto()  # A word in a sentence in a string.
    STRING = auto()
    MACRO = auto()


class Spelling(NamedTuple):
    """A word that may be written for a symbol."""

    word: str
    language: str | None = None  # The name of the only one whose files write it so.
    ignores_case: bool = False

    def matches(self, word: str) -> bool:
        return word.lower() == self.word.lower() if self.ignores_case else word == self.word


class Definition(NamedTuple):
    """What a language is told of a symbol, to say how else it may be used."""

    name: str
    signature: str
    is_member: bool
    is_read: bool  # A field, constant or property, and no function or type.
    text_before: str  # All of its file, up to the end of its first line.


class Occurrence(NamedTuple):
    form: Form
    word: str = ""
    line: int = 0
    start: int = 0  # The byte whose scope the name is looked up in.
    end: int = 0  # The bindings before this byte apply. For an import, the end of its statement.
    access: Access = Access.READ  # Syntax cannot tell a READ from a VALUE.
    chains: tuple[Chain, ...] = ()  # Each ends in the name.
    is_qualifier: bool = False  # One of its members follows.
    is_garbled: bool = False  # The parser failed around it.
    is_in_macro: bool = False  # Among a macro's arguments, which were read as plain tokens.
    is_update: bool = False  # It is read as well as written, as by `+=`.
    sets_an_item: bool = False  # As `items` does in `items[key] = value`.
    stands_for: tuple[str, ...] = ()  # The symbols of other names that it may be a spelling of.
