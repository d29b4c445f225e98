"""Why an occurrence of a name is not listed. Results hold the values."""

from enum import StrEnum
from typing import NamedTuple


class Doubt(StrEnum):
    """Why it is not understood. The likeliest to hide a use comes first."""

    IMPLICIT = "implicit"
    LIBRARY_CALLER = "library_caller"
    VALUE = "value"
    UNTRACED = "untraced"
    PARSE_ERROR = "parse_error"
    UNREADABLE = "unreadable"
    MACRO = "macro"
    MARKUP = "markup"
    TEXT = "text"
    NOT_INDEXED = "not_indexed"
    UNKNOWN_RECEIVER = "unknown_receiver"
    LIBRARY_TYPE = "library_type"
    UNBOUND = "unbound"
    OUTSIDE_IMPORT = "outside_import"
    STRING = "string"
    OTHER_LANGUAGE = "other_language"


class Dismissal(StrEnum):
    """The evidence on which it is ruled out. Of several in a file, the first here is given."""

    NO_CALL = "no_call"  # Only where calls were asked for.
    NAMESAKE = "namesake"
    DECLARATION = "declaration"
    COMMENT = "comment"
    PROSE = "prose"
    DOCUMENT = "document"


SENTENCES = {
    Doubt.IMPLICIT: "Operators or statements call it without its name, and those are not traced.",
    Doubt.LIBRARY_CALLER: "It may implement a library's method or hook, which that library calls.",
    Doubt.VALUE: "It is passed or stored there, so it may be called from elsewhere.",
    Doubt.UNTRACED: "It looks like a call, but the code map has none there. See `whydb uses`.",
    Doubt.PARSE_ERROR: "The parser failed there.",
    Doubt.UNREADABLE: "The file could not be read or parsed just now.",
    Doubt.MACRO: "It is inside a macro, which is not expanded.",
    Doubt.MARKUP: "It is in a part of the file that is not read as code.",
    Doubt.TEXT: "The file is read only as text.",
    Doubt.NOT_INDEXED: "The file is not indexed.",
    Doubt.UNKNOWN_RECEIVER: "The type of its receiver is unknown.",
    Doubt.LIBRARY_TYPE: "Its receiver is of a library's type, which this one may implement.",
    Doubt.UNBOUND: "Nothing in the file says where the name comes from.",
    Doubt.OUTSIDE_IMPORT: "It is imported from a module that was not found in the project.",
    Doubt.STRING: "It is inside a string.",
    Doubt.OTHER_LANGUAGE: "The file is in another language.",
}


class Doubted(NamedTuple):
    path: str
    line: int | None
    reason: Doubt
    detail: str = ""  # A sentence on why the file is not indexed.

    @property
    def explanation(self) -> str:
        return f"{SENTENCES[self.reason]} {self.detail}".rstrip()
