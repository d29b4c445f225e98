"""A project's memory, for coding agents and their people. The public API is `__all__`."""

import os

from whydb.deferred import deferred, load

# Every command and hook imports this module, so it does without `typing`, and classes are loaded on
# first use.
TYPE_CHECKING = False
# [[[cog import public_api; cog.out(public_api.exports()) ]]]
if TYPE_CHECKING:
    from whydb.actions.embedding.result import Embedded
    from whydb.actions.indexing.result import Refreshed
    from whydb.actions.notes.result import SavedNote
    from whydb.actions.publishing.result import Published
    from whydb.errors import InputError, UnavailableError, WhydbError
    from whydb.query.across.result import Repositories
    from whydb.query.brief.result import Brief
    from whydb.query.calls.result import Callees, Callers
    from whydb.query.drift.result import Drift
    from whydb.query.get.result import Items
    from whydb.query.impact.result import Impact
    from whydb.query.notes.result import NoteList
    from whydb.query.reports.result import Report
    from whydb.query.resolve.result import Resolved
    from whydb.query.search.result import Found
    from whydb.query.settings.result import Collections, Contexts, InheritedContext
    from whydb.query.status.result import Status
    from whydb.query.triggers.result import Triggered
    from whydb.query.uses.result import Uses
    from whydb.query.why.result import Explained
    from whydb.results.base import Result
    from whydb.results.hits import Hit
    from whydb.results.notes import Note
    from whydb.workspace import Workspace

_MODULE_OF = {
    "Brief": "whydb.query.brief.result",
    "Callees": "whydb.query.calls.result",
    "Callers": "whydb.query.calls.result",
    "Collections": "whydb.query.settings.result",
    "Contexts": "whydb.query.settings.result",
    "Drift": "whydb.query.drift.result",
    "Embedded": "whydb.actions.embedding.result",
    "Explained": "whydb.query.why.result",
    "Found": "whydb.query.search.result",
    "Hit": "whydb.results.hits",
    "Impact": "whydb.query.impact.result",
    "InheritedContext": "whydb.query.settings.result",
    "InputError": "whydb.errors",
    "Items": "whydb.query.get.result",
    "Note": "whydb.results.notes",
    "NoteList": "whydb.query.notes.result",
    "Published": "whydb.actions.publishing.result",
    "Refreshed": "whydb.actions.indexing.result",
    "Report": "whydb.query.reports.result",
    "Repositories": "whydb.query.across.result",
    "Resolved": "whydb.query.resolve.result",
    "Result": "whydb.results.base",
    "SavedNote": "whydb.actions.notes.result",
    "Status": "whydb.query.status.result",
    "Triggered": "whydb.query.triggers.result",
    "UnavailableError": "whydb.errors",
    "Uses": "whydb.query.uses.result",
    "WhydbError": "whydb.errors",
    "Workspace": "whydb.workspace",
}
__all__ = [
    "Brief",
    "Callees",
    "Callers",
    "Collections",
    "Contexts",
    "Drift",
    "Embedded",
    "Explained",
    "Found",
    "Hit",
    "Impact",
    "InheritedContext",
    "InputError",
    "Items",
    "Note",
    "NoteList",
    "Published",
    "Refreshed",
    "Report",
    "Repositories",
    "Resolved",
    "Result",
    "SavedNote",
    "Status",
    "Triggered",
    "UnavailableError",
    "Uses",
    "WhydbError",
    "Workspace",
    "init",
    "open",
    "open_global",
]
# [[[end]]]

if TYPE_CHECKING:
    from whydb import workspace as _workspace
else:
    _workspace = deferred("whydb.workspace")

    def __getattr__(name: str) -> type:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'whydb' has no attribute {name!r}")
        return load(f"{_MODULE_OF[name]}:{name}")


def init(path: str | os.PathLike[str] = ".", *, auto_refresh: bool = True) -> "Workspace":
    """Make a folder a workspace, and index it. A git repository can be opened without this."""
    return _workspace.create(path, auto_refresh)


def open(path: str | os.PathLike[str] = ".", *, auto_refresh: bool = True) -> "Workspace":
    """The workspace at or above a folder, with its index up to date.

    Each read refreshes the index first, unless `auto_refresh` is off.
    """
    return _workspace.find(path, auto_refresh)


def open_global(*, auto_refresh: bool = True) -> "Workspace":
    """The user's own workspace, for notes and collections outside any repository."""
    return _workspace.find(".", auto_refresh, is_global=True)
