"""The tree that a rendered document is, and the links in it."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import unquote

from whydb import refs
from whydb.patterns import pattern
from whydb.render.markup import colouring
from whydb.results.base import OPTIONAL, Record

_WEB_ADDRESS = pattern(r"(?i)https?://|mailto:")
_OTHER_ADDRESS = pattern(r"(?i)[a-z][a-z0-9+.-]*:|//")


@dataclass(frozen=True)
class Element(Record):
    """`tag` is one of those that `web/static/parts/rendered.js` knows. A string is always text."""

    tag: str
    children: tuple["Element | str", ...] = ()
    line: int | None = field(default=None, metadata=OPTIONAL)  # Where a block starts.
    url: str | None = field(default=None, metadata=OPTIONAL)  # Of a link to the web.
    ref: str | None = field(default=None, metadata=OPTIONAL)  # Of a link within the project.
    colour: str | None = field(default=None, metadata=OPTIONAL)  # Of a piece of code.
    start: int | None = field(default=None, metadata=OPTIONAL)  # The first number of a list.


Content = Element | str


class TooLargeError(Exception):
    """The parser would leave out a part of the text."""


def link(target: str | None, children: Iterable[Content], *, in_file: str) -> Element:
    """A target that is neither on the web nor in the project gives no link, only its text."""
    if target is None:
        return Element("span", tuple(children))
    if _WEB_ADDRESS.match(target):
        return Element("a", tuple(children), url=target)
    if target.startswith((refs.NOTE_PREFIX, refs.COMMIT_PREFIX)):
        return Element("a", tuple(children), ref=target)
    ref = None if _OTHER_ADDRESS.match(target) else _ref_of(target, in_file)
    return Element("a" if ref else "span", tuple(children), ref=ref)


def image(description: str) -> Element:
    """The page fetches nothing, so a picture is only named."""
    return Element("image", (description or "picture",))


def code_block(text: str, language: str, *, line: int | None) -> Element:
    pieces = colouring.of_example(text.rstrip("\n"), language)
    children = (Element("span", (x.text,), colour=x.colour) if x.colour else x.text for x in pieces)
    return Element("pre", tuple(children), line=line)


def as_written(text: str, *, line: int | None) -> Element:
    """For what is not rendered, such as HTML and comments. What an agent reads is not hidden."""
    return Element("source", (text.rstrip("\n"),), line=line)


def _ref_of(target: str, in_file: str) -> str | None:
    written, _, section = target.partition("#")
    written = unquote(written.partition("?")[0])
    own_path = refs.within_collection(in_file)
    path = own_path
    if written:
        path = posixpath.normpath(posixpath.join("/", posixpath.dirname(own_path), written))[1:]
    if not path:
        return None
    return in_file.removesuffix(own_path) + path + (f"#{unquote(section)}" if section else "")
