"""The references that a document holds to be true of the project today."""

import re
from collections.abc import Container, Sequence
from functools import cached_property

from whydb.patterns import pattern
from whydb.sources.references.imports import modules_by_name
from whydb.sources.references.past import PastPassages, Section
from whydb.sources.references.spelling import Reference, references_in
from whydb.sources.references.waivers import Waivers

# Each has a list of names as its group.
_DEFINITIONS = (
    pattern(
        r"\b(?:def|class|function\*?|func|fn|fun|struct|enum|trait|interface|type|module|define"
        r"|var|let|mut|const|val|as|for)\s+(?:\([^)]*\)\s*)?(?:self\.)?(\w+|\{[^{}]*\}(?!.*require))"
    ),
    pattern(r"(?:^|[\s;{*&$@]|self\.|this\.)(\w+(?:, ?\w+)*)\s*(?::[^=]+)?(?::=| = )(?!.*,\s*$)"),
    pattern(r"^\s*(?:[\w<>\[\]*&]+\s+)*\*?(\w+)\s*\([^()]*\)\s*(?::\s*\S+\s*)?\{"),
    pattern(r"\b(?:def|function|func|fn|fun)\b[^(]*\(([^()]*)"),
)
_SIGNATURE_ALONE = pattern(r"\s*(?:\w+ )*(?:func|fn|function) [^{=]*\)[^{=,(]*")
_ANNOTATION = pattern(r"[:=][^,]*")
_LONGEST_LINE = 300
_CREATING = r"\b(?:create[sd]?|creating|save[sd]?|touch|mkdir|generate[sd]?|your|named|called)\s"
_ILLUSTRATING = r"\b(?:like\b|example\b|e\.g\.)"


class Claims:
    """What one document says of the code. `lines` are all of its lines."""

    def __init__(
        self, lines: Sequence[str], sections: Sequence[Section], code_lines: Container[int]
    ) -> None:
        self.lines = lines
        self._code_lines = code_lines
        self._headings = {re.split(r"[.:#]", each.title.partition("(")[0])[-1] for each in sections}
        self._past = PastPassages(lines, sections, code_lines)
        self._waivers = Waivers(lines, code_lines)

    def references(self, line: int = 1, end_line: int | None = None) -> list[Reference]:
        """All on these lines. Ask `is_current` only of the few that matter, since it is slow."""
        return list(references_in(self.lines[line - 1 : end_line], self._code_lines, line))

    def is_current(self, reference: Reference) -> bool:
        """Whether it is neither waived, nor in a passage about the past."""
        return not (
            self._waivers.cover(reference) or self._past.holds(reference.line, reference.text)
        )

    def defines(self, name: str) -> bool:
        """Whether one of the document's own examples defines a name.

        Under a heading that is the name, a definition only shows the project's signature.
        """
        return name in self._defined and name not in self._headings

    def imports_of(self, name: str) -> set[str]:
        """The modules from which its examples import a name. A module's own name counts too."""
        return self._imported.get(name, set())

    def makes_up(self, path: str) -> bool:
        """Whether the document has its reader make a file, or only illustrates one so named."""
        written = re.escape(path.rpartition("/")[2])
        leading = _CREATING if "/" in path else f"(?:{_CREATING}|{_ILLUSTRATING})"
        telling = re.compile(rf"{leading}(?:[^.]|\.\w){{0,60}}?{written}", re.IGNORECASE)
        caption = re.compile(rf"(?:title=|:caption:|filename=|^\s*(?://|#|>) ?)\W*\S*{written}\W*$")
        return any(
            telling.search(f"{above} {line}"[-1000:])
            or ("/" not in path and caption.search(line[:_LONGEST_LINE]))
            for above, line in zip(["", *self.lines], self.lines, strict=False)
            if path in line
        )

    @cached_property
    def _examples(self) -> list[str]:
        numbered = enumerate(self.lines, 1)
        return [line[:_LONGEST_LINE] for number, line in numbered if number in self._code_lines]

    @cached_property
    def _imported(self) -> dict[str, set[str]]:
        return modules_by_name(self._examples)

    @cached_property
    def _defined(self) -> set[str]:
        lists = (
            listed
            for line in self._examples
            if not _SIGNATURE_ALONE.fullmatch(line)
            for definition in _DEFINITIONS
            for listed in definition.findall(line)
        )
        return {
            name for listed in lists for name in re.findall(r"\w+", _ANNOTATION.sub("", listed))
        }
