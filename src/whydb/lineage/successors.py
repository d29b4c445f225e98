"""Find what a commit made of a definition that it took away."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from whydb.lineage import definitions
from whydb.lineage.code import Definition
from whydb.lineage.edit import Edit
from whydb.lineage.version import words_in

File = TypeVar("File")

_OTHER_FILES_TRIED = 3
_SHARE_OF_WORDS = 0.5  # Of a definition's, that another file must have gained to be tried.


def successor(old: Definition, source: Edit, others: Iterable[Edit]) -> Definition | None:
    """The new definition that is most like `old`, if `old` is also what that one came from.

    `source` is the edit of the file that had `old`, and `others` those that it may have gone to.
    """
    added = [(new, edit) for edit in (source, *others) for new in definitions.turnover(edit).added]
    if not added:
        return None
    new, edit = max(added, key=lambda each: definitions.resemblance(old, each[0], source))
    earlier = definitions.among_removed(new, edit, source)
    return new if earlier and earlier.code == old else None


def that_gained(
    old: Definition, files: Iterable[File], added_text: Callable[[File], str]
) -> list[File]:
    """The few files whose added lines have most of a definition's words."""
    wanted = set(old.words)
    gains = [(len(wanted.intersection(words_in(added_text(file)))), file) for file in files]
    gains.sort(key=lambda each: -each[0])
    enough = [file for gain, file in gains if gain > _SHARE_OF_WORDS * len(wanted)]
    return enough[:_OTHER_FILES_TRIED]
