"""One version of a file, read no further than a question needs."""

from collections.abc import Iterable
from functools import cached_property

from whydb.patterns import pattern
from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens import partial
from whydb.sources.code.tokens.records import Token
from whydb.sources.code.views.choosing import USUAL, Languages
from whydb.sources.files.text import SOFT_BREAK, indentation

_WORD = pattern(r"\w+")
_WORD_OR_SIGN = pattern(r"\w+|[^\w\s]")
_WORD_OR_CHARACTER = pattern(r"\w+|\W")
_NO_WORD = pattern(r"[^\w\n]+")
_CONTROL = pattern(
    r"(?:if|el(?:se|s?if)|unless|for(?:each)?|while|until|do|loop|try|catch|except|finally|with)\b"
)
_FORMATTING = str.maketrans("", "", " \t\"',;")
# Lines that start so say nothing of what encloses the lines below them.
_NO_HEAD = ("{", "}", ")", "]", "#", "/", "*", "@", "public:", "private:", "protected:", "where")


class Version:
    """Lines count from 1. Give no text for a file that does not exist."""

    def __init__(self, path: str, text: str | None, languages: Languages = USUAL) -> None:
        self.view = languages.view(path, text or "")
        self.path = path
        self.exists = text is not None
        self.text = self.view.readable.replace(SOFT_BREAK, " ")
        self.language = self.view.language
        self._heads: dict[int, list[str]] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.text else []

    @cached_property
    def framed(self) -> str:
        """Its text with a line break before and after each line, to search for whole lines."""
        return "\n" + self.text.removesuffix("\n") + "\n" if self.text else ""

    @cached_property
    def stripped(self) -> list[str]:
        return [line.strip() for line in self.lines]

    @cached_property
    def unformatted(self) -> list[str]:
        """Its lines without what formatters change most: blanks, quotes and separators."""
        return self.text.translate(_FORMATTING).split("\n")[: len(self.lines)]

    @cached_property
    def line_keys(self) -> set[str]:
        """Its lines without blanks and signs, which a formatter mostly leaves as they are."""
        return set(_NO_WORD.sub("", self.text).split("\n")) - {""}

    @cached_property
    def reader(self) -> partial.PartialReader:
        assert self.language, "Only code has a reader."
        return partial.of_file(self.language, self.view.comparable)

    @cached_property
    def symbols(self) -> list[Symbol]:
        return self.symbols_on(1, len(self.lines))

    def symbols_on(self, line: int, end_line: int) -> list[Symbol]:
        if not (self.language and self.lines):
            return []
        return list(filter(None, (self.view.whole_symbol, *self.reader.symbols_on(line, end_line))))

    def owner_of(self, line: int, end_line: int) -> Symbol | None:
        """The innermost definition that holds these lines."""
        overlapping = reversed(self.symbols_on(line, end_line))
        return next((s for s in overlapping if s.line <= line and end_line <= s.end_line), None)

    def excerpt(self, line: int, end_line: int) -> str:
        return "\n".join(self.lines[line - 1 : end_line])

    def code_on(self, line: int, end_line: int) -> list[Token]:
        """The tokens of these lines, with strings cut into words so that they can match in part."""
        if end_line < line:
            return []
        if not self.language:
            return self.text_on(line, end_line)
        return _cut(self.reader.tokens_on(line, end_line).code)

    def text_on(self, line: int, end_line: int) -> list[Token]:
        """The words and signs of these lines, be they code or not."""
        numbered = enumerate(self.lines[line - 1 : end_line], line)
        return [Token(part, n) for n, text in numbered for part in _WORD_OR_SIGN.findall(text)]

    def words_on(self, line: int, end_line: int) -> list[Token]:
        numbered = enumerate(self.lines[line - 1 : end_line], line)
        return [Token(word, number) for number, text in numbered for word in words_in(text)]

    def comments_on(self, line: int, end_line: int) -> list[Token]:
        if end_line < line or not self.language:
            return self.text_on(line, end_line)
        return _cut(self.reader.tokens_on(line, end_line).prose)

    def opens(self, head: int, line: int) -> bool:
        """Whether a line is indented less than a later one."""
        return indentation(self.lines[head - 1]) < indentation(self.lines[line - 1])

    def heads_above(self, line: int) -> list[str]:
        """The lines that seem to enclose this one, by their indentation. It costs no parsing."""
        if line not in self._heads:
            self._heads[line] = self._find_heads(line)
        return self._heads[line]

    def nesting_at(self, line: int) -> int:
        """How many conditions and loops seem to enclose a line; in other text, how many lines."""
        heads = self.heads_above(line)
        return sum(bool(_CONTROL.match(head)) for head in heads) if self.language else len(heads)

    def seems_in_comment(self, line: int) -> bool:
        """Whether a line comes after a `/*` that is not closed."""
        above = self.excerpt(1, line - 1) if "/*" in self.text else ""
        return above.rfind("/*") > above.rfind("*/")

    def _find_heads(self, line: int) -> list[str]:
        heads = []
        limit = indentation(self.lines[line - 1])
        for text in reversed(self.lines[: line - 1] if limit else ()):
            if text[:limit].strip() and not text.lstrip().startswith(_NO_HEAD):
                heads.append(text.strip())
                if not (limit := indentation(text)):
                    break
        return heads


def words_of(tokens: Iterable[Token]) -> list[str]:
    """Names, keywords and the words of literals. Signs would make all code look alike."""
    return words_in(" ".join(token.text for token in tokens if not token.is_mark))


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)


def _cut(tokens: list[Token]) -> list[Token]:
    cut = []
    for token in tokens:
        if token.text.isalnum() or not _WORD.search(token.text):
            cut.append(token)
        else:
            cut += (token._replace(text=part) for part in _WORD_OR_CHARACTER.findall(token.text))
    return cut
