"""Find the commands that a document gives, in its code blocks and between backticks."""

import posixpath
import re
from collections.abc import Container, Iterator, Set
from itertools import groupby

from whydb.patterns import pattern
from whydb.query.brief.project.commands.purposes import (
    Command,
    Purpose,
    in_folder,
    prepares_a_build,
    purpose_of,
)
from whydb.sources.documents.markups.records import Outline
from whydb.sources.documents.outline import outline

_FOR_DEVELOPERS = pattern(
    r"build|test|develop|contribut|compil|source|hack|install|set ?up|commands|workflow",
    re.IGNORECASE,
)
_FOR_SOMETHING_ELSE = pattern(
    r"\b(?:docs?|documentation|website|releas\w+|publish\w*|benchmarks?|windows|cross\W\w+|examples?"
    r"|issues?|bugs?)\b",
    re.IGNORECASE,
)
_PROMPT = pattern(r"^\s*(?:[$%>] )?|\s#.*$")
_ENTERED_FIRST = pattern(r"cd (?:\./)?(?!build\b)(\S+?)/? && ")
_CLONE = pattern(r"\b(?:git|gh repo) clone ([^\n`&;#]+)")
_WARNING = pattern(r"(?i)\b(?:not|never|avoid|instead of|forbidden)\b|n't\b")
_LEAD_IN = pattern(r"(?i)(?:\b(?:run|with|use)|:\W*) `?$")
_LEAD_IN_LENGTH = 200
_QUOTED = pattern(r"`([^`]+)`")


def commands_in(path: str, text: str, folders: Set[str], *, is_readme: bool) -> list[Command]:
    """Those in code blocks first. A README is for users too, so only some of its sections count."""
    lines = text.split("\n")
    structure = outline(path, lines)
    counted = list(_counted_lines(structure, len(lines), is_readme))
    folders = folders - _clones_in(text)
    found: list[Command] = []
    for is_code, numbers in groupby(counted, key=structure.code_lines.__contains__):
        if is_code:
            found += _in_block(path, [(number, lines[number - 1]) for number in numbers], folders)
    for number in counted:
        if number not in structure.code_lines:
            for quoted in _QUOTED.findall(lines[number - 1]):
                if (purpose := purpose_of(quoted)) and _is_an_order(quoted, lines[number - 1]):
                    found.append(Command(purpose, quoted, path, number))
    return found


def _clones_in(text: str) -> set[str]:
    """The folders that `git clone` may make. A `cd` into one only reaches the project's root."""
    words = (word for arguments in _CLONE.findall(text) for word in arguments.split())
    return {word.rstrip("/").rpartition("/")[2].removesuffix(".git") for word in words}


def _counted_lines(structure: Outline, length: int, is_readme: bool) -> Iterator[int]:
    starting = {heading.line: heading for heading in structure.headings}
    titles: dict[int, str] = {}  # Of the sections around a line, by their levels.
    counts = not (is_readme and structure.headings)
    for number in range(1, length + 1):
        if heading := starting.get(number):
            titles = {level: title for level, title in titles.items() if level < heading.level}
            titles[heading.level] = "" if heading is structure.headings[0] else heading.title
            around = " / ".join(titles.values())
            is_wanted = not is_readme or _FOR_DEVELOPERS.search(around)
            counts = bool(is_wanted) and not _FOR_SOMETHING_ELSE.search(around)
        if counts:
            yield number


def _is_an_order(quoted: str, line: str) -> bool:
    """A lone word may only name a tool or a script, and a sentence may warn against a command."""
    before = line.partition(f"`{quoted}`")[0][-_LEAD_IN_LENGTH:].rpartition(". ")[2]
    if _WARNING.search(before):
        return False
    is_listed_script = "/" in quoted and before.strip(" *") in ("-", "|")
    return " " in quoted or is_listed_script or _LEAD_IN.search(before) is not None


def _in_block(
    path: str, lines: list[tuple[int, str]], folders: Container[str]
) -> Iterator[Command]:
    """The steps of a build make one command. What follows a `cd` is run in that folder."""
    steps: list[str] = []
    folder, start, has_built = "", 0, False
    for number, line in [*_joined(lines), (0, "")]:
        entered = _ENTERED_FIRST.match(line)
        if entered and not (steps or folder) and entered[1] not in folders:
            line = line[entered.end() :]  # That is the clone's own folder.
        purpose = purpose_of(line)
        target = posixpath.normpath(posixpath.join(folder, line[3:])) if _is_cd(line) else None
        if target and not (steps or folder) and target not in folders:
            target = target.partition("/")[2] or target  # It may lead through the clone's folder.
        if target is not None and (target in folders or target == "." or not steps):
            folder = target if target in folders else ""  # Or else it is the clone's own folder.
        elif (prepares_a_build(line) and not has_built) or _continues_build(purpose, steps):
            start, has_built = start or number, has_built or purpose is Purpose.BUILD
            steps.append(line)
        elif purpose or has_built:
            if has_built:
                yield Command(Purpose.BUILD, in_folder(folder, " && ".join(steps)), path, start)
            if purpose:
                yield Command(purpose, in_folder(folder, line), path, number)
            steps, start, has_built = [], 0, False


def _is_cd(line: str) -> bool:
    return line.startswith("cd ") and "&&" not in line


def _continues_build(purpose: Purpose | None, steps: list[str]) -> bool:
    """After a step that only configures, another is needed. After others it is an alternative."""
    if purpose is not Purpose.BUILD:
        return False
    last = steps[-1].rpartition("&& ")[2] if steps else "cd"
    return prepares_a_build(last) or (last.startswith(("cmake", "meson")) and "--build" not in last)


def _joined(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Without prompts and comments, and with continued lines made one."""
    start, text = 0, ""
    for number, line in lines:
        start, text = start or number, f"{text} {_PROMPT.sub('', line)}".strip()
        if text.endswith("\\"):
            text = text[:-1].rstrip()
            continue
        if text and not text.startswith("#"):
            yield start, " ".join(text.split())
        start, text = 0, ""
