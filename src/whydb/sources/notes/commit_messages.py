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
    r"(?P<indent>\s*(?:[-*]\s+)?)"
    r"(?:(?:recall-)?(?P<why>why)|(?:why|recall)-(?P<detail>anchor|edge)s?)"
    r"\s*:(?P<value>.*)",
    re.IGNORECASE,
)
_OTHER_KEY = pattern(r"\s*(?:[-*]\s+)?[A-Za-z][\w-]*:(?:\s|$)|\s*commit [0-9a-f]{40}")
_BULLET = pattern(r"\s*[-*]\s")
_EDGE = pattern(r"([\w-]+)\s*(?::|->|\s)\s*(\S.*)")
# A shorter line was ended on purpose, unless the next one starts in lower case.
_MIN_WRAPPED_LINE = 55
_MIN_TITLE = 20
_MAX_TITLE = 160
_FIRST_SENTENCE = pattern(rf"(.{{{_MIN_TITLE},{_MAX_TITLE}}}?[.!?])\s")
_ID_DIGITS = 10


def notes_in(message: str) -> list[WrittenNote]:
    """A note for each `Why:`.

    Anchors and edges belong to the `Why:` above them, or to the first one if none is above.
    """
    entries = list(_entries(message.split("\n")))
    notes = [_note(value) for key, value in entries if key == "why"]
    if not notes:
        return []
    whys_seen = 0
    for key, value in entries:
        if key == "why":
            whys_seen += 1
            continue
        position = max(whys_seen - 1, 0)
        items = [item.strip() for item in value.split(",") if item.strip()]
        note = notes[position]
        if key == "anchor":
            notes[position] = note._replace(anchors=(*note.anchors, *items))
        else:
            notes[position] = _with_edges(note, items)
    return notes


def is_note_line(line: str) -> bool:
    """Whether it starts with `Why:`, or with the key of a note's anchors or edges."""
    return _KEY.fullmatch(line) is not None


def _with_edges(note: WrittenNote, items: list[str]) -> WrittenNote:
    """Add the items that are edges of a known type, and ignore the others."""
    edges = list(note.edges)
    for item in items:
        if found := _EDGE.fullmatch(item):
            edge_type, target = found.groups()
            edge = parse_typed(f"{edge_type}:{target}")
            if edge.type in list(EdgeType):
                edges.append(edge)
    return note._replace(edges=tuple(edges))


def _note(text: str) -> WrittenNote:
    note_id = hashlib.sha256(text.encode()).hexdigest()[:_ID_DIGITS]
    if len(text) <= _MAX_TITLE:
        return WrittenNote(id=note_id, title=text)
    sentence = _FIRST_SENTENCE.match(text)
    title = sentence[1] if sentence else text[:_MAX_TITLE].rsplit(" ", 1)[0] + "…"
    return WrittenNote(id=note_id, title=title, body=text)


def _entries(lines: list[str]) -> Iterator[tuple[str, str]]:
    """Each key (`why`, `anchor` or `edge`), with its value joined into one line."""
    for position, line in enumerate(lines):
        found = _KEY.fullmatch(line)
        if not found:
            continue
        key = (found["why"] or found["detail"]).lower()
        if key == "why" and not found["value"].strip():
            parts = list(_paragraph_below(lines, position))
        else:
            indent = len(found["indent"])
            parts = [found["value"], *_continuation(lines, position, indent, is_prose=key == "why")]
        if value := " ".join(" ".join(parts).split()):
            yield key, value


def _continuation(lines: list[str], position: int, indent: int, is_prose: bool) -> Iterator[str]:
    """The lines after a key that are indented further, or that finish its wrapped sentence."""
    for following in range(position + 1, len(lines)):
        line = lines[following]
        if not line.strip() or _KEY.fullmatch(line):
            return
        is_indented = len(line) - len(line.lstrip()) > indent
        if not (is_indented or (is_prose and _continues_sentence(lines[following - 1], line))):
            return
        yield line


def _continues_sentence(previous: str, line: str) -> bool:
    previous = previous.strip()
    if previous.endswith((".", "!", "?")) or _OTHER_KEY.match(line) or _BULLET.match(line):
        return False
    return len(previous) >= _MIN_WRAPPED_LINE or line.lstrip()[:1].islower()


def _paragraph_below(lines: list[str], position: int) -> Iterator[str]:
    """The paragraph below a `Why:` that is used as a heading, without its bullets."""
    started = False
    for following in range(position + 1, len(lines)):
        line = lines[following]
        if _OTHER_KEY.match(line) or (started and not line.strip()):
            return
        started = started or bool(line.strip())
        yield _BULLET.sub("", line, count=1) if _BULLET.match(line) else line
