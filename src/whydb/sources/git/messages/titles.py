"""Find a message's title, where its author wrapped the first sentence like any other."""

from whydb.patterns import pattern
from whydb.sources.git.messages import noise
from whydb.sources.git.messages.sentences import ends_of_sentences, is_unfinished

_WRAP_COLUMN = 68  # Few editors wrap earlier.
_NARROW_WRAP_COLUMN = 50
_LONGEST_WRAPPED_LINE = 100
_CLOSED = pattern(r"(?:[.!?:]|#\d+\)?)$")
_CREDIT = pattern(r"\b(?:[Ff]rom|by) [A-Z][a-z]+$")  # The surname is on the next line.
_AREA = pattern(r"[\w,/-]+(?:\([^)]*\))?!?: ")  # Who writes "net: …" knows what a subject is.


def split_message(subject: str, body: str) -> tuple[str, str]:
    """The subject up to the end of its sentence, and the rest of the body."""
    lines = body.split("\n")
    if not _runs_on(subject.rstrip(), lines[0]):
        return subject, body
    count = next((n for n, line in enumerate(lines) if not _is_plain(line)), len(lines))
    paragraph = "\n".join(lines[:count])
    end = next(ends_of_sentences(paragraph), len(paragraph))
    return " ".join([subject.rstrip(), *paragraph[:end].split()]), body[end:].lstrip(" ").strip(
        "\n"
    )


def _is_plain(line: str) -> bool:
    text = line.strip()
    return bool(text) and not (noise.BULLET.match(text) or noise.is_trailer(text))


def _runs_on(subject: str, line: str) -> bool:
    if len(subject) > _LONGEST_WRAPPED_LINE or not _is_plain(line) or _CLOSED.search(subject):
        return False
    word = line.split()[0]
    width = len(f"{subject} {word}")
    if subject.startswith("Merge") or line.startswith(("  ", "\t")):
        return False
    if is_unfinished(subject):
        return width >= _NARROW_WRAP_COLUMN
    if width < _WRAP_COLUMN or word.startswith("http"):
        return False
    if _CREDIT.search(subject):
        return True
    may_open_a_body = word[0] in "#<`[" or word.endswith(":") or word in ("A", "I", "RFC")
    repeats_a_name = len(word) > 5 and word in subject
    if may_open_a_body or repeats_a_name or _AREA.match(subject):
        return False
    return word.isupper() or not word[0].isupper()
