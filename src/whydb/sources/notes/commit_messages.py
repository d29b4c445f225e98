"""Find the notes in a commit message.

Git's own trailer parser is not used: a squash indents the lines, or leaves them mid-message.
"""

import hashlib
import re
from collections.abc import Iterator

from whydb.kinds import EdgeType
from whydb.patterns import pattern
from whydb.sources.notes.records import WrittenNote, parse_typed

_KEY = pattern(
    r"(\s*(?:[-*]\s+)?)(?:(?:recall-)?(why)|(?:why|recall)-(anchor|edge)s?)\s*:(.*)", re.IGNORECASE
)
_OTHER_KEY = pattern(r"\s*(?:[-*]\s+)?[A-Za-z][\w-]*:(?:\s|$)|\s*commit [0-9a-f]{40}")
_BULLET = pattern(r"\s*[-*]\s")
_EDGE = pattern(r"([\w-]+)\s*(?::|->|\s)\s*(\S.*)")
_WRAPPED = 55  # A shorter line was ended on purpose, unless the next starts in lower case.
_TITLE = 160


def notes_in(message: str) -> list[WrittenNote]:
    """Anchors and edges go to the `Why:` above them, or to the first if none is."""
    entries = list(_entries(message.split("\n")))
    notes = [_note(value) for key, value in entries if key == "why"]
    position = -1
    for key, value in entries if notes else ():
        if key == "why":
            position += 1
            continue
        note = notes[max(position, 0)]
        items = [item.strip() for item in value.split(",") if item.strip()]
        if key == "anchor":
            note = note._replace(anchors=(*note.anchors, *items))
        else:
            edges = (parse_typed(f"{m[1]}:{m[2]}") for m in map(_EDGE.fullmatch, items) if m)
            note = note._replace(
                edges=(*note.edges, *(e for e in edges if e.type in list(EdgeType)))
            )
        notes[max(position, 0)] = note
    return notes


def _note(text: str) -> WrittenNote:
    title, body = text, ""
    if len(text) > _TITLE:
        sentence = re.match(rf"(.{{20,{_TITLE}}}?[.!?])\s", text)
        title, body = sentence[1] if sentence else text[:_TITLE].rsplit(" ", 1)[0] + "…", text
    return WrittenNote(hashlib.sha256(text.encode()).hexdigest()[:10], title, body)


def _entries(lines: list[str]) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(lines):
        if found := _KEY.fullmatch(line):
            key = (found[2] or found[3]).lower()
            parts = [found[4]]
            if key == "why" and not found[4].strip():
                parts = list(_paragraph(lines, number + 1))
            else:
                parts += _continued(lines, number, len(found[1]), prose=key == "why")
            if value := " ".join(" ".join(parts).split()):
                yield key, value


def _continued(lines: list[str], number: int, indent: int, prose: bool) -> Iterator[str]:
    """Lines that are indented further, or that go on with an unfinished sentence."""
    for following in range(number + 1, len(lines)):
        last, line = lines[following - 1].strip(), lines[following]
        if not line.strip() or _KEY.fullmatch(line):
            return
        goes_on = len(last) >= _WRAPPED or line.lstrip()[:1].islower()
        wrapped = prose and goes_on and not last.endswith((".", "!", "?"))
        if len(line) - len(line.lstrip()) <= indent and (
            not wrapped or _OTHER_KEY.match(line) or _BULLET.match(line)
        ):
            return
        yield line


def _paragraph(lines: list[str], number: int) -> Iterator[str]:
    """What stands below a `Why:` that is used as a heading."""
    started = False
    for following in range(number, len(lines)):
        line = lines[following]
        if _OTHER_KEY.match(line) or (started and not line.strip()):
            return
        started = started or bool(line.strip())
        yield _BULLET.sub("", line, count=1) if _BULLET.match(line) else line
