"""The tools. Each description is paid for in every conversation, so each is short."""

from typing import Any

from whydb.errors import InputError
from whydb.kinds import EdgeType, NoteKind
from whydb.mcp.tool import Answer, Tool, flag, number, text, texts
from whydb.query.reader import check_limit
from whydb.render import briefing, calls, notes, search
from whydb.workspace import Workspace

_SIZE = {"limit": number(), "budget": number("Tokens")}


def _search(memory: Workspace, **arguments: Any) -> Answer:
    return (found := memory.search(**arguments)), search.search(found)


def _get(memory: Workspace, budget: int | None = None, **arguments: Any) -> Answer:
    return (found := memory.get(**arguments)), search.get(found, budget)


def _brief(memory: Workspace, **arguments: Any) -> Answer:
    return (found := memory.brief(**arguments)), briefing.brief(found)


def _impact(memory: Workspace, ref: str, show: str = "files", **arguments: Any) -> Answer:
    if show == "callers":
        return (callers := memory.callers(ref, **arguments)), calls.callers(callers)
    if show == "callees":
        return (callees := memory.callees(ref, **arguments)), calls.callees(callees)
    return (found := memory.impact(ref, **arguments)), briefing.impact(found)


def _resolve(memory: Workspace, **arguments: Any) -> Answer:
    return (found := memory.resolve(**arguments)), search.resolve(found)


def _stamp(memory: Workspace, **arguments: Any) -> Answer:
    return (note := memory.stamp(**arguments)), notes.saved(note)


def _notes(memory: Workspace, drift: bool = False, **arguments: Any) -> Answer:
    if not drift:
        return (listed := memory.notes(**{"limit": 20, **arguments})), notes.note_list(listed)
    limit = check_limit(arguments.pop("limit", 10))
    if arguments:
        raise InputError(f"drift covers every active note, so it takes no {min(arguments)}.")
    return (found := memory.drift(diff=True)), notes.drift(found, limit)


def _update_note(memory: Workspace, id: str, action: str, **changes: Any) -> Answer:
    if action == "edit":
        note = memory.edit_note(id, **changes)
    elif changes:
        raise InputError(f"Only the action edit takes {min(changes)}. Edit first, then {action}.")
    else:
        note = {"confirm": memory.confirm, "retire": memory.retire, "done": memory.done}[action](id)
    return note, notes.saved(note)


TOOLS = (
    Tool(
        "search",
        "Search code, documents, notes, commits and open tasks at once. Takes a question, a name, "
        "an error or a traceback. Use it before grep.",
        {
            "query": text(),
            "tracks": texts("Only these of code, knowledge, history, blast, tasks"),
            "path": text("Folder or glob"),
            "collections": texts(),
            "sections": texts("Return these parts of documents"),
            "semantic": flag(),
            "rerank": flag(),
            **_SIZE,
        },
        _search,
        ("query",),
    ),
    Tool(
        "get",
        "Open refs: path, path:12-30, path::Class.method, a symbol, path#section, note:ID, "
        "commit:SHA.",
        {"refs": texts(), "sections": texts(), "budget": number("Tokens")},
        _get,
        ("refs",),
    ),
    Tool(
        "brief",
        "Read before editing a file or symbol: its rules, notes, reasons, what breaks, tests to "
        "run. Without refs: the whole project. With diff: review your change.",
        {"refs": texts(), "diff": flag(), "since": text("Git revision"), **_SIZE},
        _brief,
    ),
    Tool(
        "impact",
        "What a change to a file or symbol affects: files and tests, or its callers or callees.",
        {
            "ref": text(),
            "show": text("", "files", "callers", "callees"),
            "depth": number(),
            **_SIZE,
        },
        _impact,
        ("ref",),
    ),
    Tool(
        "resolve",
        "Find the real symbols behind a guessed, misspelt or outdated name. Use it instead of "
        "grepping a guess.",
        {"guess": text(), "limit": number()},
        _resolve,
        ("guess",),
    ),
    Tool(
        "stamp",
        "Write down a reason that the code does not show: a decision, lesson, task or rule. Pin "
        "it, so that it is flagged when that code changes.",
        {
            "title": text("One line"),
            "body": text(),
            "kind": text("", *NoteKind),
            "pins": texts("Refs of the code that it is about"),
            "anchors": texts("Rare terms to find it by"),
            "edges": texts(f"TYPE:REF. Types: {', '.join(EdgeType)}"),
            "checks": texts("contains:TEXT or absent:TEXT, of the pinned code"),
            "private": flag("Keep it out of git"),
        },
        _stamp,
        ("title",),
        writes=True,
    ),
    Tool(
        "notes",
        "List notes. With drift: those whose code has changed, each with the diff.",
        {"drift": flag(), "kind": text("", *NoteKind), "status": text("Default: active"), **_SIZE},
        _notes,
    ),
    Tool(
        "update_note",
        "confirm: the note still holds, so pin it anew. edit: correct it. retire: it no longer "
        "applies. done: close a task.",
        {
            "id": text(),
            "action": text("", "confirm", "edit", "retire", "done"),
            "title": text(),
            "body": text(),
            "pins": texts("To add"),
            "drop": texts("Pins, anchors, edges or checks to remove"),
        },
        _update_note,
        ("id", "action"),
        writes=True,
    ),
)
