"""Tell which functions of a test file bear on the code."""

from collections.abc import Collection, Sequence

from whydb import terms
from whydb.kinds import CALLABLE_KINDS
from whydb.patterns import pattern
from whydb.query.impact.runners.target import Function
from whydb.query.shared.reader import Reader
from whydb.sources.code.cases import Case, cases
from whydb.storage.symbols import Span

_FEW = 6  # With more, it is the file that bears on the code.
# What is written beside a new case, and changes no other: blanks, comments, attributes and imports.
_BESIDE = pattern(r"\s*(?:$|[#@*\[]|//|/\*|(?:import|from|use|using) )")


def named(reader: Reader, path: str, ref: str) -> list[Function]:
    """The case that a ref names, if it is one."""
    found = [
        case for case in _cases(reader, path) if ref.endswith((f"::{case.name}", f".{case.name}"))
    ]
    return _described(reader, path, found)


def written_at(reader: Reader, path: str, lines: Collection[int]) -> list[Function]:
    text = reader.lines(path)
    written = [n for n in lines if n <= len(text) and not _BESIDE.match(text[n - 1])]
    starts = sorted(case.lines.start + 1 for case in _cases(reader, path))
    for line in lines:  # A decorator or an attribute belongs to the case below it.
        if line <= len(text) and text[line - 1].lstrip().startswith(("@", "#[", "[")):
            written += [start for start in starts if start > line][:1]
    return at(reader, path, written)


def at(reader: Reader, path: str, lines: Collection[int]) -> list[Function]:
    """The cases that hold these lines. None if a helper has one, since any case may use that."""
    found = _cases(reader, path)
    holding = [case for case in found if any(line - 1 in case.lines for line in lines)]
    if any(all(line - 1 not in case.lines for case in holding) for line in lines):
        return []
    return _described(reader, path, holding)


def spelling(reader: Reader, path: str, identifiers: Sequence[str]) -> list[Function]:
    """The cases that spell one of these, in any case and with or without underscores."""
    lines, wanted = reader.lines(path), set(map(terms.whole, identifiers))
    holding = [
        case
        for case in (_cases(reader, path) if wanted else ())
        if any(terms.whole(w) in wanted for n in case.lines for w in terms.words(lines[n]))
    ]
    return _described(reader, path, holding)


def _cases(reader: Reader, path: str) -> list[Case]:
    """Less the helpers that only are named like tests, which a runner would not find."""
    lines = reader.lines(path)
    found = list(cases(lines))
    if any(case.has_attribute for case in found):
        return [case for case in found if case.has_attribute]
    if path.endswith(".go"):
        return [case for case in found if case.name[0].isupper()]
    if path.endswith(".py"):
        return [case for case in found if case.name.startswith("test") and case.name.isidentifier()]
    if path.endswith(("js", "jsx", "ts", "tsx")):
        return [case for case in found if f"function {case.name}" not in lines[case.lines.start]]
    return found


def _described(reader: Reader, path: str, found: list[Case]) -> list[Function]:
    file = reader.index.files.at(path)
    if file is None or len(found) > _FEW:
        return []
    spans = reader.index.symbols.inside(file.location)
    return [Function(case.name, case.lines.start + 1, _owner(case, spans)) for case in found]


def _owner(case: Case, spans: list[Span]) -> str:
    own = (span for span in spans if span.kind in CALLABLE_KINDS and span.short == case.name)
    return next(
        (span.parent for span in own if span.line <= case.lines.start + 1 <= span.end_line), ""
    )
