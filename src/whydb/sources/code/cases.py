"""Find the test cases in a piece of code by how they begin, without parsing it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.files.text import indentation

_OPENINGS = (
    # Named by a string: Jest, Mocha, RSpec, minitest, Pest, Catch2, Bats.
    pattern(
        r"""\s*(?:it|test|should|specify|scenario|TEST_CASE|SCENARIO|@test)(?:\.\w+)*[ (]\s*"""
        r"""(?P<quote>["'`])(?P<name>.+?)(?<!\\)(?P=quote)"""
    ),
    # GoogleTest and its like: `TEST(Suite, Name)`.
    pattern(r"\s*(?:\w+_)?TEST(?:_\w+)?\((?:\w+,\s*)?(?P<name>\w+)\)"),
    # A macro of Rust: `rgtest!(name, ...)`.
    pattern(r"\s*\w*test\w*!\(\s*(?P<name>\w+),"),
    # A function with `test` at the start of its name.
    pattern(
        r"\s*(?:\w+ )*(?:def|func(?: \([^)]*\))?|function|fun|fn|void|int|Task) "
        r"(?P<name>(?:test|Test|Fuzz)\w*)"
    ),
    pattern(r"(?P<name>test\w*)\s*\(\)\s*\{"),
)
# It makes a test of the next function, whatever its name: Rust, JUnit, .NET, PHPUnit.
_ATTRIBUTE = pattern(
    r"\s*(?:#\[(?:\w+::)*(?:rs)?[Tt]est\b|@\w*Test\b|\[(?:Fact|Theory|Test\w*)\b"
    r"|(?:/\*)?\* @test\b)"
)
_FUNCTION = pattern(r"(?:\b(?:fn|fun|function|void|Task) +)(?P<name>`[^`]+`|\w+)")
_ATTRIBUTE_REACH = 12  # Lines.
_CLOSING = pattern(r"\s*(?:[})\]]|end\b)")


class Case(NamedTuple):
    name: str
    lines: range  # Positions, from the line with its name.
    has_attribute: bool  # Such as `@Test`.


def cases(lines: Sequence[str]) -> Iterator[Case]:
    attribute = None
    for position, line in enumerate(lines):
        if _ATTRIBUTE.match(line):
            attribute = position
        found = next(filter(None, (opening.match(line) for opening in _OPENINGS)), None)
        has_attribute = attribute is not None and position - attribute <= _ATTRIBUTE_REACH
        if has_attribute:
            found = found or _FUNCTION.search(line)
        if found:
            attribute = None
            yield Case(
                found["name"].strip("`"), range(position, _end(lines, position)), has_attribute
            )


def _end(lines: Sequence[str], start: int) -> int:
    """Past the last line that is indented below the start, or that closes it."""
    own, end = indentation(lines[start]), start + 1
    for position in range(start + 1, len(lines)):
        line = lines[position]
        if not line.strip():
            continue
        depth = indentation(line)
        if depth < own or (depth == own and not (_CLOSING.match(line) or line.strip() == "{")):
            break
        end = position + 1
    return end
