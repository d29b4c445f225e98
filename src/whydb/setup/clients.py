"""The coding agents that whydb can set up, and the instructions that it gives them."""

from typing import Any, NamedTuple

_STDIO = {"command": "whydb", "args": ["mcp"]}
_IN_FOLDER = {"command": "whydb", "args": ["-C", "${workspaceFolder}", "mcp"]}


class Hooks(NamedTuple):
    file: str
    matchers: dict[str, str]  # For each event, the tools that it applies to; empty for no matcher.
    timeout: int  # In the client's own unit.


class Client(NamedTuple):
    servers_file: str  # The file that lists its MCP servers.
    servers_key: str
    server: dict[str, Any]  # whydb's entry in that list.
    instructions: str = "AGENTS.md"
    hooks: Hooks | None = None
    next_step: str = "Restart it, and approve the server when it asks."


CLIENTS = {
    "claude": Client(
        servers_file=".mcp.json",
        servers_key="mcpServers",
        server=_STDIO,
        instructions="CLAUDE.md",
        hooks=Hooks(
            file=".claude/settings.json",
            matchers={
                "SessionStart": "",
                "UserPromptSubmit": "",
                "PostToolUse": "Read|Edit|Write|Bash",
            },
            timeout=10,
        ),
    ),
    "codex": Client(
        servers_file=".codex/config.toml",
        servers_key="mcp_servers",
        server=_STDIO,
        hooks=Hooks(
            file=".codex/hooks.json",
            matchers={
                "SessionStart": "",
                "UserPromptSubmit": "",
                "PostToolUse": "Bash|apply_patch",
            },
            timeout=10,
        ),
        next_step="Restart it, trust the project, and approve the hooks when it asks.",
    ),
    "cursor": Client(servers_file=".cursor/mcp.json", servers_key="mcpServers", server=_IN_FOLDER),
    "gemini": Client(
        servers_file=".gemini/settings.json",
        servers_key="mcpServers",
        server=_STDIO,
        instructions="GEMINI.md",
        hooks=Hooks(
            file=".gemini/settings.json",
            matchers={
                "SessionStart": "",
                "BeforeAgent": "",
                "AfterTool": "read_file|write_file|replace|run_shell_command",
            },
            timeout=10_000,
        ),
    ),
    "opencode": Client(
        servers_file="opencode.json",
        servers_key="mcp",
        server={"type": "local", "command": ["whydb", "mcp"]},
    ),
    "vscode": Client(
        servers_file=".vscode/mcp.json",
        servers_key="servers",
        server={"type": "stdio", **_IN_FOLDER},
    ),
}

INSTRUCTIONS = """\
## Project memory (whydb)

Use these commands, or whydb's MCP tools for the same.

- Before you edit a file or symbol, run `whydb brief REF`: its rules, notes, dependents and tests.
- To find code or its reasons, run `whydb search QUESTION`. Before you grep for a name that you
  are guessing, run `whydb resolve NAME`.
- Before you change an odd line or constant, run `whydb why PATH:LINE`.
- When a reason is not obvious from the code, run `whydb stamp "REASON" --pin REF`, or put a
  `Why:` line in the commit message.
- When your edit makes a note stale, confirm it (`whydb note confirm ID`), edit it or retire it.
"""
