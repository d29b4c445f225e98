"""The tools. Each description is paid for in every conversation, so they are few and short."""

from typing import Any

from whydb.arguments import Help, check_limit
from whydb.engine.parameters import REQUIRED, Parameter
from whydb.errors import InputError
from whydb.kinds import EdgeType
from whydb.mcp.tool import BUDGET, Call, Tool, taken_from


def _impact(ref: str, show: str = "files", **arguments: Any) -> Call:
    if show == "files":
        return Call("impact", {"refs": [ref], **arguments})
    if show == "uses" and arguments.pop("depth", 1) != 1:
        raise InputError("Uses are direct, so they take no depth.")
    if show == "guesses":
        return Call("callers", {"ref": ref, "guesses": True, **arguments})
    return Call(show, {"ref": ref, **arguments})


def _notes(
    drift: bool = False,
    references: bool = False,
    limit: int | None = None,
    note: str | None = None,
    **filters: Any,
) -> Call:
    if not (drift or note or references):
        return Call("notes", {"limit": 20 if limit is None else limit, **filters})
    if filters:
        raise InputError(f"drift covers every active note, so it takes no {min(filters)}.")
    arguments = {"diff": True, "notes": [note] if note else [], "references": references}
    return Call("drift", arguments, listed=10 if limit is None else check_limit(limit))


def _update_note(id: str, action: str, if_revision: str | None = None, **changes: Any) -> Call:
    note = {"ref": id, "if_revision": if_revision}
    if action == "edit":
        return Call("edit_note", note | changes)
    if changes:
        raise InputError(f"Only the action edit takes {min(changes)}. Edit first, then {action}.")
    if action == "confirm":
        return Call(action, {"ref": id.replace(",", " ").split(), "if_revision": if_revision})
    return Call(action, note)


TOOLS = (
    Tool(
        "search",
        "Search code, documents, notes, commits and open tasks at once. Takes a question, a name, "
        "an error or a traceback. Use it before grep.",
        operation="search",
        parameters=(
            *taken_from(
                "search",
                query="",
                tracks="Only these of code, knowledge, history, blast, tasks",
                path="Folder or glob",
                collections="",
                repositories="Other repositories, or all",
                sections="Return these parts of documents",
                semantic="",
                rerank="",
                limit="",
            ),
            BUDGET,
        ),
    ),
    Tool(
        "get",
        "Open refs: path, path:12-30, path::Class.method, a symbol, path#section, note:ID, "
        "commit:SHA (with its diff).",
        operation="get",
        parameters=(*taken_from("get", refs="", sections="", path="Glob: narrows a diff"), BUDGET),
    ),
    Tool(
        "brief",
        "Read before editing a file or symbol: its rules, notes, reasons, what breaks, tests to "
        "run. Without refs: the whole project. With diff: review your change.",
        operation="brief",
        parameters=(*taken_from("brief", refs="", diff="", since="Git revision", limit=""), BUDGET),
    ),
    Tool(
        "why",
        "Why a line (path:12), range, symbol or file is as it is: the commits that wrote and "
        "changed it, through moves and reformatting, and what was tried and reverted. Use it "
        "instead of git blame or log -L.",
        operation="why",
        parameters=(*taken_from("why", ref="", limit=""), BUDGET),
    ),
    Tool(
        "impact",
        "What a change to a file or symbol affects: files and tests; or its uses (reads, "
        "writes), callers or callees.",
        operation="impact",
        parameters=(
            *taken_from("callers", ref=""),
            Parameter(
                "show", str, help=Help(choices=("files", "uses", "callers", "callees", "guesses"))
            ),
            *taken_from("impact", depth="", limit=""),
            BUDGET,
        ),
        choose=_impact,
    ),
    Tool(
        "resolve",
        "Find the real symbols behind a guessed, misspelt or outdated name. Use it instead of "
        "grepping a guess.",
        operation="resolve",
        parameters=taken_from("resolve", guess="", limit=""),
    ),
    Tool(
        "stamp",
        "Write down a reason that the code does not show: a decision, lesson, task or rule. Pin "
        "it, so that it is flagged when that code changes.",
        operation="stamp",
        parameters=taken_from(
            "stamp",
            title="One line",
            body="",
            kind="",
            pins="Refs of the code that it is about",
            anchors="Rare terms to find it by",
            edges=f"TYPE:REF. Types: {', '.join(EdgeType)}",
            checks="contains:TEXT or absent:TEXT, of the pinned code",
            private="Keep it out of git",
        ),
    ),
    Tool(
        "notes",
        "List notes. With drift: those whose code has changed, each with the diff.",
        operation="notes",
        parameters=(
            Parameter("drift", bool),
            Parameter("references", bool, help=Help("Also dead names and paths in documents")),
            Parameter("note", str, help=Help("Only this id's drift")),
            *taken_from("notes", kind="", status="Default: active", limit=""),
            BUDGET,
        ),
        choose=_notes,
    ),
    Tool(
        "update_note",
        "confirm: the note still holds, so pin it anew. edit: correct it. retire: it no longer "
        "applies. done: close a task.",
        operation="edit_note",
        parameters=(
            Parameter("id", str, default=REQUIRED, help=Help("To confirm several: ID,ID")),
            Parameter(
                "action",
                str,
                default=REQUIRED,
                help=Help(choices=("confirm", "edit", "retire", "done")),
            ),
            *taken_from(
                "edit_note",
                title="",
                body="",
                pins="To add",
                drop="Pins, anchors, edges or checks to remove",
                if_revision="",
            ),
        ),
        choose=_update_note,
    ),
)
