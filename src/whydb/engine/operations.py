"""Everything that whydb can be asked to do, a row each.

A row names its functions and does not import them, so a command pays only for its own. The
function's signature and docstring give the `Workspace` method, the command and the HTTP route.
"""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from whydb.deferred import load

if TYPE_CHECKING:
    from whydb.render.page import Page
    from whydb.session.session import Session

ALL_FORMATS = ("text", "json", "md", "csv", "xml", "files")


class Operation(NamedTuple):
    name: str
    # `module:name`, below `whydb`. It takes a `Reader` first, or if it may write, a `Session`.
    function: str
    text: str = ""  # The function that gives its result's `Page`.
    command: str = ""  # As typed after `whydb`.
    formats: tuple[str, ...] = ()  # With any, the command also takes -n, --budget and --no-refresh.
    writes: bool = False
    writes_with: str = ""  # The argument that makes a write of what is otherwise a read.
    has_route: bool = True
    settles_all_notes: bool = False  # See `Session.read`.
    routed_by: str = ""  # The argument whose refs say which repository it runs in.
    in_each_clone: bool = False  # In a folder of clones, it runs in each unless it is routed.
    knows_others: bool = True  # If not, it waits for no other repository and no hub.

    @property
    def takes_session(self) -> bool:
        return self.writes or bool(self.writes_with)

    def load(self) -> Callable[..., Any]:
        function: Callable[..., Any] = load(f"whydb.{self.function}")
        return function

    def run_in(self, session: "Session", arguments: Mapping[str, Any]) -> Any:
        function = self.load()
        if self.takes_session:
            return function(session, **arguments)
        return session.read(
            lambda reader: function(reader, **arguments), settles_all_notes=self.settles_all_notes
        )

    def page(self, result: Any) -> "Page":
        page: Page = load(f"whydb.{self.text}")(result)
        return page


# The order is that of `whydb --help`.
PUBLIC = (
    Operation(
        "search",
        "query.search.answer:search",
        text="query.search.text:search",
        command="search",
        formats=ALL_FORMATS,
    ),
    Operation(
        "get",
        "query.get.answer:get",
        text="query.get.text:get",
        command="get",
        formats=ALL_FORMATS,
        routed_by="refs",
    ),
    Operation(
        "resolve",
        "actions.synonyms.answer:resolve",
        text="query.resolve.text:resolve",
        command="resolve",
        formats=ALL_FORMATS,
        writes_with="means",
        in_each_clone=True,
    ),
    Operation(
        "triggers",
        "query.triggers.answer:triggers",
        text="query.triggers.text:triggers",
        command="triggers",
        formats=ALL_FORMATS,
        in_each_clone=True,
    ),
    Operation(
        "brief",
        "query.brief.answer:brief",
        text="query.brief.text:brief",
        command="brief",
        formats=ALL_FORMATS,
        routed_by="refs",
        in_each_clone=True,
    ),
    Operation(
        "why",
        "query.why.answer:why",
        text="query.why.text:why",
        command="why",
        formats=ALL_FORMATS,
        routed_by="ref",
    ),
    Operation(
        "impact",
        "query.impact.answer:impact",
        text="query.impact.text:impact",
        command="impact",
        formats=ALL_FORMATS,
        routed_by="refs",
    ),
    Operation(
        "uses",
        "query.uses.answer:uses",
        text="query.uses.text:uses",
        command="uses",
        formats=("text", "json", "xml", "files"),
        routed_by="ref",
    ),
    Operation(
        "callers",
        "query.calls.answer:callers",
        text="query.calls.text:callers",
        command="callers",
        formats=("text", "json", "xml", "files"),
        routed_by="ref",
    ),
    Operation(
        "callees",
        "query.calls.answer:callees",
        text="query.calls.text:callees",
        command="callees",
        formats=("text", "json", "xml", "files"),
        routed_by="ref",
    ),
    Operation(
        "report",
        "query.reports.answer:report",
        text="query.reports.text:report",
        command="report",
        formats=ALL_FORMATS,
        settles_all_notes=True,
        in_each_clone=True,
    ),
    Operation(
        "stamp",
        "actions.notes.answer:stamp",
        text="actions.notes.text:saved",
        command="stamp",
        writes=True,
        routed_by="pins",
    ),
    Operation(
        "notes",
        "query.notes.answer:notes",
        text="query.notes.text:notes",
        command="note list",
        formats=ALL_FORMATS,
        settles_all_notes=True,
        in_each_clone=True,
    ),
    Operation(
        "edit_note",
        "actions.notes.answer:edit_note",
        text="actions.notes.text:saved",
        command="note edit",
        writes=True,
        routed_by="ref",
    ),
    Operation(
        "confirm",
        "actions.notes.answer:confirm",
        text="actions.notes.text:saved",
        command="note confirm",
        writes=True,
        routed_by="ref",
    ),
    Operation(
        "retire",
        "actions.notes.answer:retire",
        text="actions.notes.text:saved",
        command="note retire",
        writes=True,
        routed_by="ref",
    ),
    Operation(
        "done",
        "actions.notes.answer:done",
        text="actions.notes.text:saved",
        command="note done",
        writes=True,
        routed_by="ref",
    ),
    Operation(
        "drift",
        "query.drift.answer:drift",
        text="query.drift.text:drift",
        command="drift",
        formats=("text", "json", "github"),
        in_each_clone=True,
        settles_all_notes=True,
    ),
    Operation(
        "refresh",
        "actions.indexing.answer:refresh",
        text="actions.indexing.text:refreshed",
        command="index",
        writes=True,
        in_each_clone=True,
    ),
    Operation(
        "status",
        "query.status.answer:status",
        text="query.status.text:status",
        command="status",
        formats=("text", "json"),
        routed_by="path",
        in_each_clone=True,
    ),
    Operation(
        "add_context",
        "actions.settings.contexts:add_context",
        text="query.settings.text:contexts",
        command="context add",
        writes=True,
    ),
    Operation(
        "contexts",
        "query.settings.answer:contexts",
        text="query.settings.text:contexts",
        command="context list",
    ),
    Operation(
        "context",
        "query.settings.answer:context",
        text="query.settings.text:context",
        command="context show",
    ),
    Operation(
        "remove_context",
        "actions.settings.contexts:remove_context",
        text="query.settings.text:contexts",
        command="context remove",
        writes=True,
    ),
    # Those that change collections have no route: they would open any folder to an HTTP client.
    Operation(
        "add_collection",
        "actions.settings.collections:add_collection",
        text="query.settings.text:collections",
        command="collection add",
        writes=True,
        has_route=False,
    ),
    Operation(
        "collections",
        "query.settings.answer:collections",
        text="query.settings.text:collections",
        command="collection list",
    ),
    Operation(
        "rename_collection",
        "actions.settings.collections:rename_collection",
        text="query.settings.text:collections",
        command="collection rename",
        writes=True,
        has_route=False,
    ),
    Operation(
        "remove_collection",
        "actions.settings.collections:remove_collection",
        text="query.settings.text:collections",
        command="collection remove",
        writes=True,
        has_route=False,
    ),
    Operation(
        "import_qmd",
        "actions.settings.collections:import_qmd",
        text="query.settings.text:collections",
        command="collection import-qmd",
        writes=True,
        has_route=False,
    ),
    # Nor have those that link a repository, or send one away.
    Operation(
        "add_repository",
        "actions.settings.repositories:add_repository",
        text="query.across.text:repositories",
        command="repo add",
        writes=True,
        has_route=False,
    ),
    Operation(
        "repositories",
        "query.across.listing:repositories",
        text="query.across.text:repositories",
        command="repo list",
    ),
    Operation(
        "remove_repository",
        "actions.settings.repositories:remove_repository",
        text="query.across.text:repositories",
        command="repo remove",
        writes=True,
        has_route=False,
    ),
    Operation(
        "publish",
        "actions.publishing.answer:publish",
        text="actions.publishing.text:published",
        command="publish",
        writes=True,
        has_route=False,
    ),
    Operation(
        "embed",
        "actions.embedding.answer:embed",
        text="actions.embedding.text:embedded",
        command="embed",
        writes=True,
    ),
)

# What a door asks for itself. These are no public names, and may change.
INTERNAL = (
    Operation("index_more", "actions.indexing.answer:index_more", writes=True, knows_others=False),
    Operation("learn_synonym", "actions.synonyms.answer:learn", writes=True),
    Operation(
        "rescan",
        "actions.indexing.answer:rescan",
        text="actions.indexing.text:refreshed",
        writes=True,
        in_each_clone=True,
    ),
    Operation("advice", "query.advice.answer:advise", knows_others=False),
    Operation("current_note", "query.notes.single:current_note", routed_by="ref"),
    Operation("page_state", "query.page.state:state", knows_others=False),
    Operation("page_file", "query.page.files:open_file", routed_by="ref"),
    Operation("page_folder", "query.page.files:folder", routed_by="path"),
    Operation("page_margins", "query.page.margins:margins", routed_by="ref"),
    Operation("page_definitions", "query.page.names:definitions", routed_by="path"),
    Operation("page_commit", "query.page.commits:open_commit", routed_by="ref"),
    Operation("page_note", "query.page.cards:open_note", routed_by="ref"),
    Operation("page_queue", "query.page.cards:queue", settles_all_notes=True, in_each_clone=True),
    Operation("page_references", "query.page.references:dead_references", in_each_clone=True),
    Operation("page_superseded", "query.page.supersession:superseded", in_each_clone=True),
)

OPERATIONS = {operation.name: operation for operation in (*PUBLIC, *INTERNAL)}
