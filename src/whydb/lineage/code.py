"""The code that is being followed, as it stands in one version."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, Self, TypeVar

from whydb.kinds import SymbolKind
from whydb.lineage.version import Version, words_in, words_of
from whydb.refs import Location, RefKind
from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens import readers
from whydb.sources.code.tokens.partial import Block as BlockSyntax
from whydb.sources.code.tokens.readers import Scheme
from whydb.sources.code.tokens.records import Token

C = TypeVar("C", bound="Code")

_LIKELIEST = 4


@dataclass(frozen=True, kw_only=True)
class Code:
    version: Version = field(repr=False)
    line: int
    end_line: int

    @cached_property
    def tokens(self) -> list[Token]:
        return self._read()

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.tokens)

    @cached_property
    def vocabulary(self) -> set[str]:
        """The words of its lines, comments too. They cost no parsing."""
        return set(words_in(self.text))

    @cached_property
    def text(self) -> str:
        return self.version.excerpt(self.line, self.end_line)

    @property
    def key(self) -> str:
        """It tells this code from any other of its version."""
        return f"{self.version.path} {self!r}"

    @property
    def written_words(self) -> set[str]:
        """Those of its code that can be searched for in the text of a file."""
        return self.vocabulary.intersection(self.words)

    def says_the_same_as(self, other: "Code") -> bool:
        return self._says() == other._says()

    def at(self, version: Version, line: int) -> Self:
        """The same code in another version, where the very same lines start at `line`."""
        return replace(self, version=version, line=line, end_line=line + self.end_line - self.line)

    def as_fragment(self) -> "Fragment":
        return Fragment(version=self.version, line=self.line, end_line=self.end_line)

    def _says(self) -> list[str]:
        return [token.text for token in self.tokens]

    def _read(self) -> list[Token]:
        return self.version.code_on(self.line, self.end_line)


@dataclass(frozen=True, kw_only=True)
class File(Code):
    @classmethod
    def of(cls, version: Version) -> "File":
        return cls(version=version, line=1, end_line=len(version.lines))

    def _read(self) -> list[Token]:
        if not self.version.language:
            return readers.of_file(self.version.view, Scheme.CURRENT).whole()
        whole = self.version.reader.bytes_of(self.line, self.end_line)
        return self.version.reader.tokens_between(whole.start, whole.stop)


@dataclass(frozen=True, kw_only=True)
class Node(Code):
    """Code that the grammar delimits."""

    start: int  # Byte offsets from the start of its first line.
    end: int

    @property
    def offset(self) -> int:
        """That of its first line."""
        return self.version.reader.bytes_of(self.line, self.line).start

    def resized(self, version: Version, line: int, end_line: int) -> Self:
        """The same code in another version, where it has other lines between the first and last."""
        growth = len(version.excerpt(line, end_line).encode()) - len(self.text.encode())
        is_last_line_kept = version.lines[end_line - 1] == self.version.lines[self.end_line - 1]
        end = self.end + growth if is_last_line_kept else len(self.text.encode()) + growth
        return replace(self, version=version, line=line, end_line=end_line, end=end)

    def _read(self) -> list[Token]:
        return self.version.reader.tokens_between(self.offset + self.start, self.offset + self.end)


@dataclass(frozen=True, kw_only=True)
class Definition(Node):
    name: str  # Dotted.
    kind: SymbolKind
    signature: str

    @classmethod
    def of(cls, version: Version, symbol: Symbol) -> "Definition":
        offset = version.reader.bytes_of(symbol.line, symbol.line).start
        return cls(
            version=version,
            line=symbol.line,
            end_line=symbol.end_line,
            start=symbol.start - offset,
            end=symbol.end - offset,
            name=symbol.name,
            kind=symbol.kind,
            signature=symbol.signature,
        )

    @property
    def short(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def container(self) -> str:
        return self.name.rpartition(".")[0]

    def as_parsed(self) -> "Definition":
        """With the signature that it has in its own version, which `resized` does not look at."""
        for symbol in self.version.symbols_on(self.line, self.line):
            if (symbol.name, symbol.line) == (self.name, self.line):
                return Definition.of(self.version, symbol)
        return self

    @cached_property
    def words(self) -> list[str]:
        """Without its own name."""
        return [word for word in words_of(self.tokens) if word != self.short]

    def says_the_same_as(self, other: Code) -> bool:
        """A new name alone changes nothing, nor do the calls to itself that go with that."""
        if not isinstance(other, Definition) or len(self.tokens) != len(other.tokens):
            return False
        return all(
            own.text == its.text or (self._is_name(own) and other._is_name(its))
            for own, its in zip(self.tokens, other.tokens, strict=True)
        )

    def _is_name(self, token: Token) -> bool:
        """The token rules mark a shell's words, and put those of SQL in lower case."""
        return token.text.removeprefix("`").lower() == self.short.lower()


@dataclass(frozen=True, kw_only=True)
class Block(Node):
    group: str
    head_end: int

    @classmethod
    def of(cls, version: Version, block: BlockSyntax) -> "Block":
        offset = version.reader.bytes_of(block.line, block.line).start
        return cls(
            version=version,
            line=block.line,
            end_line=block.end_line,
            start=block.start - offset,
            end=block.end - offset,
            group=block.group,
            head_end=block.head_end - offset,
        )

    @cached_property
    def condition(self) -> list[str]:
        """The words of its head, less the keyword."""
        return self._words_between(self.start, self.head_end)[1:]

    @cached_property
    def body(self) -> list[str]:
        """Its other words. Those of comments help to tell it too."""
        return self._words_between(self.head_end, self.end)

    @property
    def written_words(self) -> set[str]:
        return self.vocabulary

    @cached_property
    def owner(self) -> str:
        """The last name of the definition that it stands in."""
        owner = self.version.owner_of(self.line, self.line)
        return owner.name.rpartition(".")[2] if owner else ""

    def _words_between(self, start: int, end: int) -> list[str]:
        return words_in(self.text.encode()[start:end].decode(errors="replace"))


class Reading(Enum):
    """What counts in a fragment."""

    CODE = auto()
    COMMENTS = auto()  # For lines that hold nothing else.
    TEXT = auto()  # For a file that once had the name of another kind.

    def tokens_on(self, version: Version, line: int, end_line: int) -> list[Token]:
        if self is Reading.TEXT:
            return version.text_on(line, end_line)
        read = version.code_on if self is Reading.CODE else version.comments_on
        return read(line, end_line)


@dataclass(frozen=True, kw_only=True)
class Fragment(Code):
    """Any run of tokens. Before it was wrapped, it may have shared its lines with others."""

    reading: Reading = Reading.CODE
    others_before: int = 0  # How many tokens of its first line come before it.
    others_after: int = 0

    def as_fragment(self) -> "Fragment":
        return self

    def _says(self) -> list[str]:
        """With the depth of each line, since some languages have no brackets for that.

        Whether a separator follows it depends on what comes next.
        """
        tokens = (
            self.tokens[:-1] if self.tokens and self.tokens[-1].text in (",", ";") else self.tokens
        )
        return [f"{token.depth - tokens[0].depth} {token.text}" for token in tokens]

    def _read(self) -> list[Token]:
        tokens = self.reading.tokens_on(self.version, self.line, self.end_line)
        return tokens[self.others_before : len(tokens) - self.others_after]


class Match(NamedTuple):
    """What some code was in an earlier version, and how sure that is: about 1 for no doubt."""

    code: Code
    score: float


def best_of(matches: list[Match | None]) -> Match | None:
    """Of equals, the first."""
    return max(filter(None, matches), key=lambda match: match.score, default=None)


def likeliest(others: list[C], like: Code) -> list[C]:
    """The few that share most words with some code. Only those are worth a closer look."""

    def unlikeness(other: Code) -> float:
        return len(other.vocabulary ^ like.vocabulary) / (
            len(other.vocabulary | like.vocabulary) or 1
        )

    return sorted(others, key=unlikeness)[:_LIKELIEST]


def at_location(version: Version, location: Location) -> Code:
    """For a symbol, `location` has the lines of one of its definitions."""
    if location.kind is RefKind.FILE:
        return File.of(version)
    end_line = min(location.end_line, len(version.lines))
    line = min(location.line, end_line)
    if not line:
        return File.of(version)
    for symbol in version.symbols_on(line, end_line) if location.symbol else ():
        if (symbol.name, symbol.end_line) == (location.name, end_line):
            return Definition.of(version, symbol)
    return _on_lines(version, line, end_line)


def _on_lines(version: Version, line: int, end_line: int) -> Code:
    """What a range of lines means: a whole definition, a whole block, or else just its tokens."""
    for symbol in version.symbols_on(line, end_line):
        name_line = version.reader.line_of(symbol.name_start)
        if symbol.end_line == end_line and symbol.doc_line <= line <= name_line:
            return Definition.of(version, symbol)
    if version.language and line < end_line:
        for block in version.reader.blocks_on(line, line):
            if block.end_line == end_line:
                return Block.of(version, block)
    fragment = Fragment(version=version, line=line, end_line=end_line)
    return fragment if fragment.tokens else replace(fragment, reading=Reading.COMMENTS)
