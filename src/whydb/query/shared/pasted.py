"""Take a pasted report apart into its title, prose, code and logs, without its template."""

import re
from typing import TYPE_CHECKING, NamedTuple

from whydb.deferred import deferred
from whydb.patterns import pattern

if TYPE_CHECKING:
    from whydb.sources.git.messages import noise
else:
    noise = deferred("whydb.sources.git.messages.noise")

_UNSAID = pattern(
    r"(?s)<!--.{0,2000}?-->|!\[[^\]\n]{0,200}\]\([^)\s]{0,500}\)|<img\b[^>]{0,1000}>|https?://\S+"
)
_FENCE = pattern(r"(?:```|~~~)[^`]*$")
_HEADING = pattern(r"\#{1,6}\s.{0,80}$|(\*\*|__)[^*_]{1,80}\1:?$")
_SECTION = pattern(r"\#{2}|\*\*|__")
_CHECKBOX = pattern(r"[-*+]\s+\[[ xX]?\]\s")
_SETUP = pattern(
    r"(?i)\W*(?:[\w.]+ ){0,3}(?:versions?|os|browser|platform|operating system)\b"
    r"[^:]{0,30}:.{0,80}$"
)
_LOG = pattern(
    r"""File\ ".*",\ line\ \d | at\ \S.*:\d+ | Traceback\ \( | \S+\.\w{1,4}:\d+(?::|$) | \#\d+\s+0x
      | \W?\d{4}-\d\d-\d\d[ T]\d""",
    re.X,
)
_MAY_BE_LOG = pattern(r"\S+\.\w{1,4}:\d+\b|\W?(?:DEBUG|INFO|WARN|WARNING)\b")  # Or a title.
_LONGEST_TITLE = 160
_LONGEST_LINE = 400  # A longer one is judged by its start.


class Parts(NamedTuple):
    title: str = ""
    prose: str = ""
    code: str = ""  # Samples, and what they printed.
    logs: str = ""  # Stack frames, and lines with a time or a level.


def parts_of(text: str) -> Parts:
    """A first line is a title even if it looks like code, or like a line of a template."""
    prose: list[str] = []
    code: list[str] = []
    logs: list[str] = []
    is_fenced = False
    for line in _UNSAID.sub(" ", text).splitlines():
        start = line.strip()[:_LONGEST_LINE]
        if _FENCE.match(start):
            is_fenced = not is_fenced
        elif _LOG.match(start) or ((prose or code or logs) and _MAY_BE_LOG.match(start)):
            logs.append(line)
        elif is_fenced or ((prose or code or logs) and _is_code(line, start)):
            code.append(line)
        elif start and not ((prose or _SECTION.match(start)) and _is_template(start)):
            prose.append(line)
    said = "\n".join(prose)
    title = _title_of(said)
    return Parts(title, said[len(title) :].strip(), "\n".join(code), "\n".join(logs))


def _title_of(prose: str) -> str:
    """Its first line, or the first sentence if that line is a whole paragraph."""
    line = prose.partition("\n")[0]
    if len(line) <= _LONGEST_TITLE:
        return line
    sentence = line[:_LONGEST_TITLE].partition(". ")[0]
    return sentence if len(sentence) < _LONGEST_TITLE else sentence.rpartition(" ")[0]


def _is_code(line: str, start: str) -> bool:
    is_indented = line.startswith(("    ", "\t")) and not noise.reads_as_prose(start)
    return is_indented or noise.is_code(start)


def _is_template(line: str) -> bool:
    """A heading, a box to tick, or a line about the reporter's machine."""
    return any(each.match(line) for each in (_HEADING, _CHECKBOX, _SETUP))
