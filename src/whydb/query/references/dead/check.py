"""Check the references of many documents and notes."""

from collections.abc import Iterable

from whydb.caps import some
from whydb.query.references.dead.checker import checking
from whydb.query.references.texts import Text
from whydb.query.shared.reader import Reader
from whydb.results.references import DeadReference


def dead_references(
    reader: Reader, texts: Iterable[Text], *, base: str | None = None
) -> list[DeadReference]:
    """With a `base`, only those that were sound at that commit. It may raise `GitError`."""
    head = reader.index.history.head()
    if head is None:
        return []
    with checking(reader, head) as checker:
        suspects = [(text, suspect) for text in texts for suspect in checker.suspects(text)]
        found = checker.dead_among(suspects) if base is None else checker.dead_since(base, suspects)
    if unreadable := sorted(checker.versions.unreadable):
        reader.warn(
            f"Old versions of {some(unreadable, 3)} cannot be read, so references to what they"
            " held are not checked."
        )
    return found
