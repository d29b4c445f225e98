"""Read Markdown as its words and its structure, however these are marked up and wrapped."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token as Element

from whydb.patterns import pattern
from whydb.sources.code.tokens import fences, plain
from whydb.sources.code.tokens.records import CLOSE, OPEN, Piece, Token, mark
from whydb.sources.code.tokens.spellings import words

_FRONTMATTER = pattern(r"---[ \t]*\n(?P<yaml>.*?\n)??---[ \t]*(?=\n|\Z)", re.DOTALL)
_CELL_BORDER = pattern(r"(?<!\\)\|")
_DEEPEST = 60  # The parser leaves out what lies deeper.
_MARKUP = "\x01"  # Sets markup apart from text that looks like it.

InlineRule = Callable[[StateInline, bool], bool]


def tokens(text: str, is_example: bool = False) -> list[Token]:
    found = []
    if frontmatter := _FRONTMATTER.match(text):
        found = [Token("---", 1), *_shifted(fences.tokens("yaml", frontmatter["yaml"] or ""), 1)]
        text = "\n" * frontmatter[0].count("\n") + text[frontmatter.end() :]
    text = text.replace("\r", " ")
    elements = _parser().parse(text)
    if any(element.level >= _DEEPEST - 1 for element in elements):
        return [*found, *plain.of_prose(text)]
    return [*found, *_Blocks(text.split("\n"), is_example).tokens(elements)]


class _Blocks:
    def __init__(self, lines: list[str], is_example: bool) -> None:
        self._is_example = is_example  # It stands in a fence of another document.
        self._lines = lines
        self._line = 1
        self._cells = 0  # Of the table's row so far.
        self._list_start = ""

    def tokens(self, elements: list[Element]) -> Iterator[Token]:
        for element in elements:
            if element.map:
                self._line = element.map[0] + 1
            if element.nesting > 0:
                yield OPEN
            yield from self._of_block(element)
            if element.nesting < 0:
                yield CLOSE

    def _of_block(self, element: Element) -> Iterator[Token]:
        line = self._line
        match element.type:
            case "inline":
                yield from self._placed(_inline_words(element))
            case "heading_open":
                yield Token("#" * int(element.tag.removeprefix("h")), line)
            case "ordered_list_open":
                self._list_start = str(element.attrGet("start") or "")
            case "list_item_open":
                # Only the first number of a list reaches the page.
                yield Token(f"{self._list_start}." if element.info else "-", line)
                self._list_start = ""
            case "blockquote_open":
                yield mark(">")
            case "hr":
                yield Token("---", line)
            case "fence" | "code_block":
                yield from self._of_code(element)
            case "html_block":
                is_preformatted = "<pre" in element.content or "<textarea" in element.content
                if is_preformatted:
                    yield from _shifted(fences.tokens("", element.content), line - 1)
                else:
                    yield from self._placed(words(element.content))
            case "definition":
                parts = (element.meta["label"], element.meta["url"], element.meta["title"])
                yield from (Token(word, line) for word in " ".join(parts).split())
            case "th_open" | "td_open":
                self._cells += 1
                yield Token(f"|{element.attrGet('style') or ''}", line)
            case "tr_close":
                # Cells beyond the last column do not reach the page, but somebody wrote them.
                cells = _CELL_BORDER.split(self._lines[line - 1].strip(" \t>").removeprefix("|"))
                yield from self._placed(words(" ".join(cells[self._cells :])))
                self._cells = 0

    def _of_code(self, element: Element) -> Iterator[Token]:
        info = element.info.split()
        language = re.split(r"[^\w-]", element.info.strip().lower())[0]
        yield Token("```" + " ".join(info), self._line)
        first_row = self._line if element.type == "fence" else self._line - 1
        if language in ("md", "markdown") and not self._is_example:
            yield from _shifted(tokens(element.content, is_example=True), first_row)
        else:
            yield from _shifted(fences.tokens(language, element.content), first_row)
        yield mark("```")

    def _placed(self, pieces: list[Piece]) -> Iterator[Token]:
        return (Token(piece.text, self._line + piece.row) for piece in pieces)


def _inline_words(inline: Element) -> list[Piece]:
    """Markup stays glued to the words that it touches, since `*a*b` is not `*a* b`."""
    written = []
    row = 0
    for element in inline.children or ():
        text = _spelled(element)
        # Inside a code span or a link, a line may end without the parser saying so.
        breaks = element.meta.get("end_row", row) - row
        if element.type == "code_inline" and breaks:
            text = text.replace(" ", "\n", breaks)
        missing = max(0, breaks - text.count("\n"))
        written.append(text + "\r" * missing)
        row += text.count("\n") + missing
    return _split_words("".join(written))


def _split_words(text: str) -> list[Piece]:
    """A carriage return starts a new line, without ending a word."""
    pieces = []
    row = 0
    for found in re.finditer(r"[^ \t\n]+|\n", text):
        if word := found[0].replace("\r", "").strip("\n"):
            pieces.append(Piece(row, word))
        row += found[0].count("\n") + found[0].count("\r")
    return pieces


def _spelled(element: Element) -> str:
    match element.type:
        case "text":
            return element.content.replace("\n", " ").replace("\r", " ")
        case "softbreak":
            return "\n"
        case "hardbreak":
            return f"{_MARKUP}br\n"
        case "html_inline":
            return f"{_MARKUP}{element.content}"
        case "code_inline":
            exact = element.content.replace("  ", f" {_MARKUP} ")
            return f"{_MARKUP}`{exact}{_MARKUP}`"
        case "link_open" | "image":
            address = element.attrGet("href") or element.attrGet("src") or ""
            target = element.meta.get("label") or f"{address} {element.attrGet('title') or ''}"
            return f"{_MARKUP}{element.tag} {target} {element.content} ".replace("\n", " ")
    return f"{_MARKUP}{'/' if element.nesting < 0 else ''}{element.tag}{_MARKUP}"


def _shifted(found: list[Token], rows: int) -> list[Token]:
    return [each if each.is_mark else each._replace(line=each.line + rows) for each in found]


@cache
def _parser() -> MarkdownIt:
    options = {"inline_definitions": True, "store_labels": True, "maxNesting": _DEEPEST}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    for name, rule in (
        ("backticks", rules_inline.backtick),
        ("link", rules_inline.link),
        ("image", rules_inline.image),
    ):
        parser.inline.ruler.at(name, _noting_its_last_row(rule))
    return parser


def _noting_its_last_row(rule: InlineRule) -> InlineRule:
    def wrapped(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        matched = rule(state, silent)
        if matched and len(state.tokens) > count and "\n" in state.src[start : state.pos]:
            state.tokens[-1].meta["end_row"] = state.src.count("\n", 0, state.pos)
        return matched

    return wrapped
