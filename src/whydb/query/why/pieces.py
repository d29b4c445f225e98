"""Find, in the hunks of one file, the entries, sentences and tests that a commit wrote."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whydb import terms
from whydb.patterns import pattern
from whydb.sources.code.cases import cases
from whydb.sources.documents import entries

_NO_TEST = pattern(
    r"\s*(?:import\b|from \S+ import|use\b|using\b|package\b|require\b"
    r"|[#@]|//|/?\*|.*\brequire\(|\W*$)"
)


class Piece(NamedTuple):
    text: str  # An entry, a sentence, or a test's added lines.
    name: str = ""  # A test's, if it can be told.
    is_new: bool = True  # As opposed to a test that was only changed.


class _Hunk(NamedTuple):
    lines: list[str]  # After the commit.
    added: set[int]  # Positions in `lines`.


class Written:
    """Text whose words the file had before was only moved or laid out anew, and does not count."""

    def __init__(self, patch_lines: Sequence[str]) -> None:
        self._hunks = list(_hunks(patch_lines))
        self._before = _bare(" ".join(line[1:] for line in patch_lines if line[0] in " -"))
        self._removed = _bare(" ".join(line[1:] for line in patch_lines if line[0] == "-"))

    def entries(self) -> Iterator[Piece]:
        for lines in self._blocks():
            text = entries.joined(lines)
            if len(text.split()) >= 3 and _bare(text) not in self._before:
                yield Piece(text)

    def sentences(self) -> Iterator[Piece]:
        for lines in filter(entries.is_prose, self._blocks()):
            for text in entries.sentences(entries.joined(lines)):
                if len(text.split()) >= 4 and _bare(text) not in self._before:
                    yield Piece(text)

    def named_tests(self) -> Iterator[Piece]:
        for lines, added in self._hunks:
            for case in cases(lines):
                new_lines = self._new_code([lines[n] for n in case.lines if n in added])
                if new_lines:
                    is_new = added.issuperset(case.lines[:2])
                    yield Piece("\n".join(new_lines), case.name, is_new)

    def other_test_lines(self) -> Iterator[Piece]:
        """Such as the rows of a table of cases, or lines far below their test's name."""
        for lines, added in self._hunks:
            named = {position for case in cases(lines) for position in case.lines}
            if new_lines := self._new_code([lines[n] for n in sorted(added - named)]):
                yield Piece("\n".join(new_lines), is_new=False)

    def _blocks(self) -> Iterator[list[str]]:
        for lines, added in self._hunks:
            for block in entries.blocks(lines):
                if not added.isdisjoint(block):
                    yield lines[block.start : block.stop]

    def _new_code(self, lines: Sequence[str]) -> list[str]:
        return [
            line.strip()
            for line in lines
            if not _NO_TEST.match(line) and _bare(line) not in self._removed
        ]


def _hunks(patch_lines: Sequence[str]) -> Iterator[_Hunk]:
    hunk = _Hunk([], set())
    for line in patch_lines:
        if line.startswith("@@"):
            yield hunk
            hunk = _Hunk([], set())
        elif line.startswith((" ", "+")):
            if line.startswith("+"):
                hunk.added.add(len(hunk.lines))
            hunk.lines.append(line[1:].rstrip())
    yield hunk


def _bare(text: str) -> str:
    """Its words alone, each between spaces."""
    return f" {' '.join(terms.words(text))} "
