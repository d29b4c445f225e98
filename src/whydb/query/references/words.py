"""Find a name in the text of code, outside its comments. Nothing is parsed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whydb.patterns import pattern

_CHARACTERS_AROUND = 300
_COMMENT_BEFORE = pattern(
    r"^\s*(?:\*[ *]|/\*|--\s|<!--)|(?:^|\s)(?:#(?:\s|$|[:!#])|//|/\*(?!.*\*/))"
)
_IN_BACKTICKS = pattern(r"(?:^|[\s(:\[])`+[~\w.:]*$")
_ABOUT_FLAGS = pattern(r"(?i)flag|opt|arg|long")


class Occurrence(NamedTuple):
    line: int
    before: str  # On its line.
    after: str

    @property
    def is_whole_string(self) -> bool:
        return self.before[-1:] in ("'", '"') and self.after[:1] == self.before[-1:]


def occurrences(name: str, text: str) -> Iterator[Occurrence]:
    """A flag such as `--force` is not found within `--force-all`."""
    edge = r"[\w-]" if name.startswith("-") else r"\w"
    for found in re.finditer(rf"{re.escape(name)}(?!{edge})", text) if name in text else ():
        start = text.rfind("\n", 0, found.start()) + 1
        before = text[max(start, found.start() - _CHARACTERS_AROUND) : found.start()]
        if before[-1:].isalnum() or before.endswith("_"):
            continue
        if not (_COMMENT_BEFORE.search(before) or _IN_BACKTICKS.search(before)):
            after = text[found.end() : found.end() + _CHARACTERS_AROUND].partition("\n")[0]
            yield Occurrence(line=text.count("\n", 0, start) + 1, before=before, after=after)


def has(name: str, text: str) -> bool:
    return any(True for _ in occurrences(name, text))


def declares_flag(flag: str, text: str) -> bool:
    """Whether code makes a flag from its bare name, as `Flags().Bool("dry-run", …)` does."""
    bare = flag.removeprefix("--")
    if bare.startswith("no-") and has(f"--{bare.removeprefix('no-')}", text):
        return True
    found = occurrences(bare, text)
    return any(each.is_whole_string and _ABOUT_FLAGS.search(each.before) for each in found)
