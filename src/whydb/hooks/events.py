"""Read the clients' hook events into one shape."""

import json
import re
from enum import Enum, auto
from typing import NamedTuple

from whydb.errors import one_of


class EventKind(Enum):
    START = auto()
    PROMPT = auto()
    TOOL = auto()


_CLAUDE = {
    "SessionStart": EventKind.START,
    "UserPromptSubmit": EventKind.PROMPT,
    "PostToolUse": EventKind.TOOL,
}
EVENTS = {
    "claude": _CLAUDE,
    "codex": _CLAUDE,
    "gemini": {
        "SessionStart": EventKind.START,
        "BeforeAgent": EventKind.PROMPT,
        "AfterTool": EventKind.TOOL,
    },
}
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "absolute_path")
_EDIT_KEYS = frozenset({"new_string", "newString", "new_source", "edits", "content"})
_SESSION_KEYS = ("session_id", "sessionId", "conversation_id")
_PATCHED = r"(?m)^\*\*\* (?:(?:Update|Add|Delete) File|Move to): (.+)$"
_READING = r"(?:^|[;&|\n'\"])\s*(?:cat|sed|head|tail|nl|less|bat|awk|Get-Content)\s([^;&|\n]*)"
_WRITING = (
    r"\*\*\* \w+ File:|\b(?:sed|perl)\s[^;&|]{0,200}-\w{0,9}i|<<"
    r"|(?<![\d&=-])> ?(?!/dev/|/tmp/)[\w./]"
    r"|\b(?:mv|rm|tee|patch|apply|Set-Content)\b"
)
_COMMITTING = r"\bgit\s+(?:-[cC]\s+\S+\s+|--\S+\s+)*commit(?![\w-])"
_MOST_PATHS = 500  # Of one command. Looking up more would take the hook's whole time.


class Event(NamedTuple):
    name: str  # As the client spells it.
    kind: EventKind
    client: str
    conversation: str
    folder: str
    forgets: bool = False  # The agent has lost what it was told.
    prompt: str = ""
    paths: tuple[str, ...] = ()
    runs_command: bool = False  # Which may write to any file.
    edits: bool = False  # Whether it seems to have written to a file.
    commits: bool = False


def read(client: str, data: bytes, folder: str) -> Event | None:
    """None for an event that needs no answer."""
    known, fields = EVENTS[one_of(client, EVENTS, "client")], json.loads(data)
    name = _text(fields, "hook_event_name", "hookEventName")
    if name not in known:
        return None
    tool = fields.get("tool_input")
    command = _text(tool, "command", "input", "patch")[:200_000]
    paths = [_text(tool, *_PATH_KEYS)]
    if command:
        paths += re.findall(_PATCHED, command)
        paths += re.sub("[\"']", " ", " ".join(re.findall(_READING, command))).split()
    return Event(
        name=name,
        kind=known[name],
        client=_sender(client, fields),
        conversation=f"{_text(fields, *_SESSION_KEYS)} {_text(fields, 'agent_id')}",
        folder=_text(fields, "cwd") or folder,
        forgets=_text(fields, "source") in ("compact", "clear"),
        prompt=_text(fields, "prompt"),
        paths=tuple(dict.fromkeys(filter(None, map(str.strip, paths))))[:_MOST_PATHS],
        runs_command=bool(command),
        edits=_edits(tool, command),
        commits=bool(command and re.search(_COMMITTING, command)),
    )


def _edits(tool: object, command: str) -> bool:
    if command:
        return re.search(_WRITING, command) is not None
    return isinstance(tool, dict) and not _EDIT_KEYS.isdisjoint(tool)


def _sender(client: str, fields: dict[str, object]) -> str:
    """Cursor and VS Code run the hooks that were set up for Claude, and send keys of their own."""
    if client != "claude":
        return client
    if "cursor_version" in fields:
        return "cursor"
    is_camel_case = _text(fields, "hookEventName", "sessionId")
    return "vscode" if is_camel_case or _text(fields.get("tool_input"), "filePath") else client


def _text(fields: object, *keys: str) -> str:
    values = (fields.get(key) for key in keys) if isinstance(fields, dict) else ()
    return next((value for value in values if isinstance(value, str)), "")
