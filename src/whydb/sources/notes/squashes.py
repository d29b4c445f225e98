"""Split the message of a squashed commit into those of the commits that went into it."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.notes.commit_messages import is_note_line, notes_in

_LOGGED_COMMIT = pattern(r"commit ([0-9a-f]{40,64})\b")  # As `git merge --squash` lists them.
_LOG_FIELD = pattern(r"(?:commit [0-9a-f]{40}|Author:|Date:|Merge:)")
_TRAILER = pattern(r"\s*[A-Za-z][\w-]*-by:|\s*(?:fixes|closes|resolves|refs) ", re.IGNORECASE)
_REQUEST_NUMBER = pattern(r" \(#\d+\)$")


class Part(NamedTuple):
    """What is said about one change."""

    text: str
    note_id: str | None


def parts_of(message: str) -> list[Part]:
    """A message that is no squash, and has at most one `Why:`, is a single part.

    What stands above the first listed commit is about them all, and is in no part.
    """
    lines = message.split("\n")
    starts = _logged_commits(lines) or _bullets(lines) or _after_each_why(lines)
    parts = []
    for start, end in pairwise([*starts, len(lines)]):
        parts += _one_for_each_note([line for line in lines[start:end] if _tells(line)])
    return parts


def listed_shas(message: str) -> list[str]:
    return [found[1] for found in map(_LOGGED_COMMIT.match, message.split("\n")) if found]


def subjects_in(message: str) -> set[str]:
    """Each line, as it would be written if it had been the subject of a commit."""
    lines = (line.strip().removeprefix("* ") for line in message.split("\n"))
    return {_REQUEST_NUMBER.sub("", line) for line in lines if line}


def _logged_commits(lines: Sequence[str]) -> list[int]:
    return [number for number, line in enumerate(lines) if _LOGGED_COMMIT.match(line)]


def _bullets(lines: Sequence[str]) -> list[int]:
    """GitHub's `* subject`. It has a paragraph to itself, which an item of a list has not."""
    padded = [*lines, ""]
    starts = [
        number
        for number, line in enumerate(lines[1:], 1)
        if line.startswith("* ") and not is_note_line(line)
        if not padded[number - 1].strip()
        if not padded[number + 1].strip() or is_note_line(padded[number + 1])
    ]
    return starts if len(starts) > 1 else []


def _after_each_why(lines: Sequence[str]) -> list[int]:
    """An interactive rebase joins messages with no mark. One ends with its `Why:` paragraph."""
    if len(notes_in("\n".join(lines))) < 2:
        return [0]
    starts, has_why = [0], False
    for number, (above, line) in enumerate(pairwise(lines), 1):
        is_heading = above.rstrip().endswith(":") or lines[number - 2].rstrip().endswith(":")
        if is_note_line(line):
            has_why = True
        elif has_why and line.strip() and not above.strip() and _tells(line) and not is_heading:
            starts.append(number)
            has_why = False
    return starts


def _tells(line: str) -> bool:
    """Whether a line says anything of the change."""
    return not (_LOG_FIELD.match(line) or _TRAILER.match(line))


def _one_for_each_note(lines: list[str]) -> list[Part]:
    """Of several `Why:` lines under one subject, each has only its own words to go by."""
    text = "\n".join(lines)
    notes = notes_in(text)
    if len(notes) < 2:
        return [Part(text, notes[0].id if notes else None)]
    return [Part(" ".join([note.body or note.title, *note.anchors]), note.id) for note in notes]
