"""The dead references that `drift --references` reports, and what keeps it from seeing them."""

from collections.abc import Collection
from typing import NamedTuple

from whydb.errors import InputError
from whydb.query.references import texts
from whydb.query.references.dead import check
from whydb.query.shared.reader import Reader
from whydb.results.problem import Problem
from whydb.results.references import DeadReference
from whydb.sources.git.history import is_partial, shallow_boundary


class Checked(NamedTuple):
    dead: list[DeadReference]
    problems: list[Problem]  # Each may hide a dead reference, and so fails a check.


def checked(
    reader: Reader, *, base: str | None, note_ids: Collection[str], private: bool
) -> Checked:
    """With `note_ids`, only those notes are looked at."""
    if not reader.checkout.has_git:
        raise InputError("References are checked against history, and this is no git repository.")
    wanted = list(texts.of_notes(reader, private=private))
    if note_ids:
        wanted = [text for text in wanted if text.note and text.note.id in note_ids]
    else:
        wanted += texts.of_documents(reader, private=private)
    causes = []
    if base is None and shallow_boundary(reader.checkout):
        causes.append(
            "This shallow clone cannot show what older commits took away."
            " `git fetch --unshallow` gets them, and `--since` needs none."
        )
    if base is None and is_partial(reader.checkout):
        causes.append("This partial clone lacks old files, so older references are not checked.")
    return Checked(
        dead=check.dead_references(reader, wanted, base=base),
        problems=[Problem(".git", None, cause) for cause in causes],
    )
