"""Pick out the references that nothing answers to today. It needs no git."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from whydb.query.references.dead.paths import Paths
from whydb.query.references.texts import Text
from whydb.query.references.today import Missing, Today
from whydb.query.shared.reader import Reader
from whydb.sources.references.spelling import Reference


class Suspect(NamedTuple):
    """Most are a library's names, or an example's. Only history can tell."""

    reference: Reference
    names: list[Missing]
    paths: list[str]  # What it may have meant.


def suspects_among(
    reader: Reader, text: Text, references: Iterable[Reference]
) -> Iterator[Suspect]:
    today, paths = reader.once(Today), reader.once(Paths)
    for reference in references:
        suspect = Suspect(reference, list(today.missing(reference)), paths.former(reference, text))
        if suspect.names or suspect.paths:
            yield suspect
