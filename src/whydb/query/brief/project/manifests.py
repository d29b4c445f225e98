"""Read the files that make a folder a package."""

import html
import json
import re
import tomllib
from typing import Any

from whydb.patterns import pattern
from whydb.query.brief.project.layout import Layout

_MANIFEST = pattern(
    r"(?:package|composer|deno)\.json|(?:pyproject|Cargo)\.toml|setup\.py|go\.mod|pom\.xml"
    r"|build\.gradle(?:\.kts)?|.+\.(?:gemspec|[cf]sproj)|mix\.exs|Package\.swift"
)
_XML_DESCRIPTION = pattern(r"<description>([^<]+)<", re.IGNORECASE)
_ASSIGNED_DESCRIPTION = pattern(r"""(?m)^[ \t]*(?:\w+\.summary|description)\s*=\s*(["'])(.+?)\1""")


def is_manifest(name: str) -> bool:
    return _MANIFEST.fullmatch(name) is not None


def tables_of(layout: Layout, path: str) -> dict[str, Any]:
    """The content of a JSON or TOML file; empty if there is none."""
    text = layout.text(path)
    try:
        return table(tomllib.loads(text) if path.endswith(".toml") else json.loads(text or "{}"))
    except (ValueError, RecursionError) as error:
        layout.warn(f"{path} does not parse, so the brief has nothing from it: {error}")
        return {}


def table(value: Any, *keys: str) -> dict[str, Any]:
    """The mapping that lies below these keys; empty if there is none."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def description_in(layout: Layout, path: str) -> str:
    text = layout.text(path)
    if path.endswith((".json", ".toml")):
        tables = tables_of(layout, path)
        homes = [(), ("project",), ("package",), ("tool", "poetry")]
        written = (table(tables, *keys).get("description") for keys in homes)
        description = next((each for each in written if isinstance(each, str)), "")
        return description.encode(errors="replace").decode()  # JSON may hold half a character.
    if path.endswith((".xml", "proj")):
        found = _XML_DESCRIPTION.search(text)
        return html.unescape(found[1]) if found else ""
    # Further down, a build script describes its tasks.
    found = _ASSIGNED_DESCRIPTION.search(text.partition("tasks")[0])
    return found[2] if found else ""
