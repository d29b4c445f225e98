"""Read which files an instruction file governs, in each client's spelling."""

import re
from enum import StrEnum
from typing import NamedTuple

from whydb.config.globs import matcher
from whydb.errors import InputError
from whydb.patterns import pattern
from whydb.sources.documents.frontmatter import Header
from whydb.sources.documents.metadata import Fields
from whydb.sources.files.text import Flaw

_GLOB_FIELDS = ("globs", "applyTo", "paths", "fileMatchPattern")
_CLIENT_FOLDER = pattern(
    r"(?i)(?:^|(?<=/))\.(?:(?:claude|cursor)/rules/|kiro/steering/|github/instructions/"
    r"|(?:claude|codex|gemini|github)/[^/]+$)"
)
_GLOB = pattern(r"(?:\{(?:[^{}]|\{[^{}]*\})*\}|[^,\n])+")  # Up to a comma outside braces.
_EXTENDED_CHOICE = pattern(r"[@+]?\(([^()|]*(?:\|[^()|]*)+)\)")
_ONE_CHOICE = pattern(r"\{([^{},]*)\}")
_EVERYTHING = ("*", "**", "**/*", "**/**", "**/*.*", "*.*")
_NOTHING = ("", "null", "~")


class Applies(StrEnum):
    ALWAYS = "always"  # To every file below its folder.
    BY_GLOB = "by_glob"
    ON_REQUEST = "on_request"  # Only when someone asks for it, so it is no rule.


class Scope(NamedTuple):
    applies: Applies
    folder: str  # Empty for the root, and else with a slash at its end.
    globs: list[str]
    flaws: list[Flaw]


def scope(path: str, header: Header) -> Scope:
    fields = Fields(header)
    client_folder = _CLIENT_FOLDER.search(path)
    folder = path[: client_folder.start() if client_folder else path.rfind("/") + 1]
    written = [glob for text in fields.strings(*_GLOB_FIELDS) for glob in _globs_in(text)]
    is_for_copilot = path.lower().endswith(".instructions.md")
    if is_for_copilot and written and not client_folder:
        folder = ""  # It may lie anywhere, and its globs count from the root.
    globs, flaws = _checked(written)
    inclusion = fields.text("inclusion").lower()
    if fields.text("alwaysApply").lower() == "true" or inclusion == "always":
        applies = Applies.ALWAYS
    elif inclusion in ("manual", "auto"):
        applies = Applies.ON_REQUEST
    elif written:
        has_exceptions = any(glob.startswith("!") for glob in globs)
        is_for_all = any(glob in _EVERYTHING for glob in globs) and not has_exceptions
        applies = Applies.ALWAYS if is_for_all else Applies.BY_GLOB
    elif inclusion == "filematch":
        applies = Applies.ON_REQUEST
    elif is_for_copilot or "/.cursor/rules/" in f"/{path.lower()}":
        applies = Applies.ALWAYS if folder else Applies.ON_REQUEST
    else:
        applies = Applies.ALWAYS
    return Scope(applies, folder, globs if applies is Applies.BY_GLOB else [], flaws)


def _globs_in(text: str) -> list[str]:
    """Of one value, which may be a list that YAML could not read, as `[*.py, "*.{c,h}"]`."""
    text = text.strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    text = _EXTENDED_CHOICE.sub(lambda choice: f"{{{choice[1].replace('|', ',')}}}", text)
    text = _ONE_CHOICE.sub(r"\1", re.sub(r",\s+", ",", text))
    globs = (glob.strip(" \t\"'").removeprefix("./") for glob in _GLOB.findall(text))
    return [glob for glob in globs if glob not in _NOTHING]


def _checked(globs: list[str]) -> tuple[list[str], list[Flaw]]:
    """One bad glob leaves the others in force."""
    good, flaws = [], []
    for glob in globs:
        try:
            matcher([glob])
        except InputError as error:
            flaws.append(Flaw(None, str(error)))
        else:
            good.append(glob)
    try:
        matcher(good)
    except InputError as error:  # Together they have too many alternatives.
        return [], [*flaws, Flaw(None, str(error))]
    return good, flaws
