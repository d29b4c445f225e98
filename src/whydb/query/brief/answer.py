"""`brief`: choose among its three kinds."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from whydb.arguments import Help, check_limit
from whydb.deferred import deferred
from whydb.errors import InputError
from whydb.query.brief.result import Brief
from whydb.query.shared.reader import Reader

if TYPE_CHECKING:
    from whydb.query.brief import change, code
    from whydb.query.brief.project import answer as project
else:
    change = deferred("whydb.query.brief.change")
    code = deferred("whydb.query.brief.code")
    project = deferred("whydb.query.brief.project.answer")


def brief(
    reader: Reader,
    refs: Annotated[Sequence[str], Help(metavar="REF")] = (),
    *,
    limit: int = 10,
    diff: Annotated[bool, Help("Review the uncommitted change.")] = False,
    since: Annotated[str | None, Help("Review all from where REV and HEAD parted.", "REV")] = None,
    private: bool = True,
) -> Brief:
    """Show what to know before an edit, about the project, or about a change.

    With no refs and no change to review, it is about the whole project. Private notes and their
    edges are left out where `private` is off, as it is for the review of a change in Markdown.
    """
    check_limit(limit)
    if diff or since is not None:
        if refs:
            raise InputError("A brief is about refs or about a change. Give one of the two.")
        revision = "HEAD" if since is None else since
        return change.brief(reader, revision, limit=limit, private=private)
    if refs:
        return code.brief(reader, refs, limit=limit, private=private)
    return project.brief(reader, limit=limit, private=private)
