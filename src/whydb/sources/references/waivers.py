"""Read the comments with which a document says that a reference is meant as it stands."""

from collections.abc import Container, Sequence

from whydb.patterns import pattern
from whydb.sources.references.paragraphs import paragraph_at
from whydb.sources.references.spelling import Reference

_WAIVER = pattern(
    r"(?P<opening><!--|\{?/\*|^\s*(?:\.\.|%)|//|#)\s*whydb:\s*ignore(?P<file>-file)?(?![\w-])"
    r"(?P<names>.*?)(?:-->|\*/|$)"
)
_REASON = pattern(r"(?:^|\s)(?:--?|—)\s|:\s|\s\(")


class Waivers:
    """`whydb: ignore` waives its own line; on a line of its own, also the paragraph or code below.

    With names or paths after it, it waives those in the whole document. `whydb: ignore-file`
    waives everything. A reason may follow a dash or a colon.
    """

    def __init__(self, lines: Sequence[str], code_lines: Container[int]) -> None:
        self._waives_all = False
        self._lines: set[int] = set()
        self._texts: set[str] = set()
        for number, line in enumerate(lines, 1):
            waiver = _WAIVER.search(line) if "whydb:" in line else None
            if waiver is None or line.count("`", 0, waiver.start()) % 2:
                continue
            self._lines.add(number)
            if waiver["file"]:
                self._waives_all = self._waives_all or number not in code_lines
            elif names := _REASON.split(waiver["names"])[0].replace(",", " ").split():
                self._texts.update(name.strip("`").removesuffix("()") for name in names)
                self._lines.remove(number)
            elif not line[: waiver.start()].strip():
                self._lines.update(_block_below(lines, number, code_lines))

    def cover(self, reference: Reference) -> bool:
        spellings = [reference.text.removesuffix("()"), reference.path, *reference.names]
        is_named = not self._texts.isdisjoint(spellings)
        return self._waives_all or is_named or reference.line in self._lines


def _block_below(lines: Sequence[str], line: int, code_lines: Container[int]) -> range:
    below = (number for number in range(line + 1, len(lines) + 1) if lines[number - 1].strip())
    first = next(below, line)
    stop = paragraph_at(lines, first).stop
    if lines[stop - 2].rstrip().endswith("::") or ".. code" in lines[first - 1]:
        stop += 1  # A blank line stands before the code, in reStructuredText.
    while stop in code_lines:
        stop += 1
    return range(first, stop)
