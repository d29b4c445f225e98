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
_PATCHED = r"(?m)^\*\*\* (?:(?:Update|Add|Delete) File|Move to): (.+)$"
_READING = r"(?:^|[;&|\n'\"])\s*(?:cat|sed|head|tail|nl|less|bat|awk|Get-Content)\s([^;&|\n]*)"
_COMMITTING = r"\bgit\s+(?:-[cC]\s+\S+\s+|--\S+\s+)*commit(?![\w-])"
_MOST_PATHS = 500  # Of one command. Looking up more would take the hook's whole time.


class Event(NamedTuple):
    name: str  # As the client spells it.
    kind: EventKind
    conversation: str
    folder: str
    forgets: bool = False  # The agent has lost what it was told.
    prompt: str = ""
    paths: tuple[str, ...] = ()
    runs_command: bool = False  # Which may write to any file.
    commits: bool = False


def read(client: str, data: bytes, folder: str) -> Event | None:
    """None for an event that needs no answer. VS Code runs Claude's hooks, with other keys."""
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
        conversation=f"{_text(fields, 'session_id', 'sessionId')} {_text(fields, 'agent_id')}",
        folder=_text(fields, "cwd") or folder,
        forgets=_text(fields, "source") in ("compact", "clear"),
        prompt=_text(fields, "prompt"),
        paths=tuple(dict.fromkeys(filter(None, map(str.strip, paths))))[:_MOST_PATHS],
        runs_command=bool(command),
        commits=bool(command and re.search(_COMMITTING, command)),
    )


def _text(fields: object, *keys: str) -> str:
    values = (fields.get(key) for key in keys) if isinstance(fields, dict) else ()
    return next((value for value in values if isinstance(value, str)), "")
