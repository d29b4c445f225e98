"""Put whydb's entries into the text of a client's files, or take them out."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from whydb.deferred import deferred
from whydb.errors import InputError
from whydb.setup.clients import CLIENTS, INSTRUCTIONS, Client, Hooks
from whydb.setup.jsonc import Document

if TYPE_CHECKING:
    import tomlkit
    import tomlkit.exceptions as tomlkit_errors
else:
    tomlkit = deferred("tomlkit")
    tomlkit_errors = deferred("tomlkit.exceptions")

Edit = Callable[[str, bool], str]
"""Takes a file's text and whether whydb is wanted in it, and returns the new text."""

NAME = "whydb"
_OPENING, _CLOSING = "<!-- whydb:begin -->", "<!-- whydb:end -->"
_BLOCK = re.compile(rf"{_OPENING}.*?{_CLOSING}\n?", re.DOTALL)
_BLOCK_WITH_BLANK_LINE = re.compile(rf"(?:(?<=\n)\n)?{_BLOCK.pattern}", re.DOTALL)
_OUR_HOOK = re.compile(r"""(?:^|[\s/\\])whydb(?:\.exe)?["']? hook \w+$""")


def edits_of(name: str) -> Iterator[tuple[str, Edit]]:
    """The path and the edit for each of a client's files. The list of servers comes first."""
    client = CLIENTS[name]
    server = _toml_server if client.servers_file.endswith(".toml") else _json_server
    yield client.servers_file, partial(server, client)
    if client.hooks:
        yield client.hooks.file, partial(_hooks, name, client.hooks)
    yield client.instructions, _instructions


def _needs_change(client: Client, entry: object, wanted: bool) -> bool:
    """An entry that differs from whydb's own is kept: the user may have added a path or a flag."""
    return entry is None if wanted else entry == client.server


def _json_server(client: Client, text: str, wanted: bool) -> str:
    document = Document(text)
    keys = (client.servers_key, NAME)
    if not _needs_change(client, document.get(keys), wanted):
        return text
    if wanted:
        document.put(keys, client.server)
    else:
        _remove_and_prune(document, keys)
    return document.text


def _toml_server(client: Client, text: str, wanted: bool) -> str:
    try:
        document: Any = tomlkit.parse(text)
    except tomlkit_errors.TOMLKitError as error:
        raise InputError(f"It is not TOML: {error}.") from None
    servers = document.get(client.servers_key, {})
    if not isinstance(servers, dict):
        raise InputError(f"`{client.servers_key}` is not a table.")
    if not _needs_change(client, servers.get(NAME), wanted):
        return text
    if not wanted:
        del servers[NAME]
    elif client.servers_key in document:
        servers[NAME] = client.server
    else:
        document[client.servers_key] = {NAME: client.server}
    return tomlkit.dumps(document)


def _hooks(name: str, hooks: Hooks, text: str, wanted: bool) -> str:
    document = Document(text)
    changed = False
    for event, matcher in hooks.matchers.items():
        keys = ("hooks", event)
        ours = list(_our_hooks(document.get(keys)))
        if wanted and not ours:
            group: dict[str, Any] = {"matcher": matcher} if matcher else {}
            command = {"type": "command", "command": f"whydb hook {name}", "timeout": hooks.timeout}
            group["hooks"] = [command]
            document.append(keys, group)
            changed = True
        elif ours and not wanted:
            for hook_keys in reversed(ours):  # From the end, so that the positions stay valid.
                _remove_and_prune(document, (*keys, *hook_keys))
            changed = True
    return document.text if changed else text


def _our_hooks(groups: object) -> Iterator[tuple[int | str, ...]]:
    """The keys of each of whydb's hooks, or of its whole group if it is alone in that group."""
    if not isinstance(groups, list):
        return
    for group_position, group in enumerate(groups):
        hooks = group.get("hooks") if isinstance(group, dict) else None
        if not isinstance(hooks, list):
            continue
        for position, hook in enumerate(hooks):
            if isinstance(hook, dict) and _OUR_HOOK.search(str(hook.get("command"))):
                yield (group_position,) if len(hooks) == 1 else (group_position, "hooks", position)


def _remove_and_prune(document: Document, keys: tuple[Any, ...]) -> None:
    """Remove an entry, and then each object or array around it that is left empty."""
    document.remove(keys)
    parent = keys[:-1]
    while parent and all(isinstance(key, str) for key in parent):
        if document.get(parent) in ({}, []) and not document.has_comments(parent):
            document.remove(parent)
        parent = parent[:-1]


def _instructions(text: str, wanted: bool) -> str:
    openings = text.count(_OPENING)
    if openings != len(_BLOCK.findall(text)) or text.count(_CLOSING) > openings:
        raise InputError(f"Its {_OPENING} and {_CLOSING} do not pair up.")
    if not wanted:
        return _BLOCK_WITH_BLANK_LINE.sub("", text)
    block = f"{_OPENING}\n{INSTRUCTIONS}{_CLOSING}\n"
    if openings:
        return _BLOCK.sub(lambda _: block, text)
    if not text:
        return block
    return text.removesuffix("\n") + "\n\n" + block
