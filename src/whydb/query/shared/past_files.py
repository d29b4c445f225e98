"""Open the past versions of files, as far as the settings let a question see them."""

from contextlib import AbstractContextManager

from whydb.lineage.repository import Repository, opened
from whydb.query.shared.reader import Reader
from whydb.sources.files.plans import Planner


def repository_of(reader: Reader) -> AbstractContextManager[Repository]:
    planner = Planner(reader.settings)
    return opened(
        reader.checkout,
        may_read=lambda path: not planner.is_withheld(path),
        languages=reader.index.files.languages,
    )
