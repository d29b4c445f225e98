"""What `resolve` has learned: one JSON object a line, only ever appended to."""

import json
import stat
from pathlib import Path
from typing import NamedTuple

from whydb.errors import UnavailableError

FORMAT = 1


class Synonym(NamedTuple):
    guess: str
    means: str  # `path::Symbol`
    taught: bool  # Else someone opened that candidate after this guess.


def read(file: Path) -> tuple[list[Synonym], str | None]:
    """The synonyms, and what kept any from being read."""
    found, unread = [], 0
    try:
        if not stat.S_ISREG(file.stat().st_mode):
            return [], "It is not a regular file, so no synonym is known."
        text = file.read_text("utf-8-sig", "replace")
    except (FileNotFoundError, NotADirectoryError):
        return [], None
    except OSError as error:
        return [], f"It cannot be read, so no synonym is known: {error.strerror}."
    for line in filter(str.strip, text.split("\n")):
        try:
            entry = json.loads(line)
        except (ValueError, RecursionError):
            entry = None
        match entry:
            case {"format": 1, "guess": str(guess), "means": str(means), "taught": bool(taught)}:
                found.append(Synonym(guess, means, taught))
            case _:
                unread += 1
    return found, f"{unread} line(s) cannot be read, and are kept." if unread else None


def append(file: Path, synonym: Synonym) -> None:
    """One write, which starts with a line break, so that a torn line spoils no other."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("ab", buffering=0) as opened:
            opened.write(f"\n{json.dumps({'format': FORMAT, **synonym._asdict()})}".encode())
    except OSError as error:
        raise UnavailableError(f"Cannot write {file}: {error.strerror}.") from error
