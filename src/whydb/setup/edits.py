"""Put whydb's entries into the text of a client's files, or take them out."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from whydb.errors import InputError
from whydb.setup.clients import CLIENTS, INSTRUCTIONS, Client, Hooks
from whydb.setup.jsonc import Document

Edit = Callable[[str, bool], str]
"""Takes a file's text, and whether whydb is wanted in it."""

NAME = "whydb"
_OPENING, _CLOSING = "<!-- whydb:begin -->", "<!-- whydb:end -->"
_BLOCK = re.compile(rf"{_OPENING}.*?{_CLOSING}\n?", re.DOTALL)
_OUR_HOOK = re.compile(r"""(?:^|[\s/\\])whydb(?:\.exe)?["']? hook \w+$""")


def edits_of(name: str) -> Iterator[tuple[str, Edit]]:
    client = CLIENTS[name]
    server = _toml_server if client.servers_file.endswith(".toml") else _json_server
    yield client.servers_file, partial(server, client)
    if client.hooks:
        yield client.hooks.file, partial(_hooks, name, client.hooks)
    yield client.instructions, _instructions


def _json_server(client: Client, text: str, wanted: bool) -> str:
    """An entry unlike whydb's own stays: its owner may have given it a path or a flag."""
    document, keys = Document(text), (client.servers_key, NAME)
    if document.get(keys) != (None if wanted else client.server):
        return text
    if wanted:
        document.put(keys, client.server)
    else:
        _remove(document, keys)
    return document.text


def _toml_server(client: Client, text: str, wanted: bool) -> str:
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    try:
        document: Any = tomlkit.parse(text)
    except TOMLKitError as error:
        raise InputError(f"It is not TOML: {error}.") from None
    servers = document.get(client.servers_key, {})
    if not isinstance(servers, dict):
        raise InputError(f"`{client.servers_key}` is not a table.")
    if servers.get(NAME) != (None if wanted else client.server):
        return text
    if not wanted:
        del servers[NAME]
    elif client.servers_key in document:
        servers[NAME] = client.server
    else:
        document[client.servers_key] = {NAME: client.server}
    return tomlkit.dumps(document)


def _hooks(name: str, hooks: Hooks, text: str, wanted: bool) -> str:
    document, changed = Document(text), False
    for event, matcher in hooks.matchers.items():
        keys = ("hooks", event)
        ours = list(_our_hooks(document.get(keys)))
        if wanted and not ours:
            command = {"type": "command", "command": f"whydb hook {name}", "timeout": hooks.timeout}
            document.append(keys, ({"matcher": matcher} if matcher else {}) | {"hooks": [command]})
        for checkout in reversed([] if wanted else ours):
            _remove(document, (*keys, *checkout))
        changed |= wanted != bool(ours)
    return document.text if changed else text


def _our_hooks(groups: object) -> Iterator[tuple[int | str, ...]]:
    """The place of each: its whole group, unless it shares that with another tool's."""
    for position, group in enumerate(groups if isinstance(groups, list) else ()):
        listed = group.get("hooks") if isinstance(group, dict) else None
        for inner, hook in enumerate(listed := listed if isinstance(listed, list) else []):
            if isinstance(hook, dict) and _OUR_HOOK.search(str(hook.get("command"))):
                yield (position,) if len(listed) == 1 else (position, "hooks", inner)


def _remove(document: Document, keys: tuple[Any, ...]) -> None:
    """Along with what held nothing else."""
    document.remove(keys)
    while len(keys := keys[:-1]) and all(isinstance(key, str) for key in keys):
        if document.get(keys) in ({}, []) and not document.has_comments(keys):
            document.remove(keys)


def _instructions(text: str, wanted: bool) -> str:
    if text.count(_OPENING) != len(_BLOCK.findall(text)) or text.count(_CLOSING) > text.count(
        _OPENING
    ):
        raise InputError(f"Its {_OPENING} and {_CLOSING} do not pair up.")
    block = f"{_OPENING}\n{INSTRUCTIONS}{_CLOSING}\n"
    if not wanted:
        return re.sub(rf"(?:(?<=\n)\n)?{_BLOCK.pattern}", "", text, flags=re.DOTALL)
    if _OPENING in text:
        return _BLOCK.sub(lambda _: block, text)
    return text + ("\n" if text.endswith("\n") else "\n\n" if text else "") + block
