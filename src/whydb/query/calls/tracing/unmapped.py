"""Judge a name in a file, or a part of one, that the subject's resolver does not read."""

from collections.abc import Iterator

from whydb.kinds import FileKind
from whydb.patterns import pattern
from whydb.query.calls.tracing.reasons import Dismissal, Doubt
from whydb.query.calls.tracing.subject import Subject
from whydb.sources.code.occurrences.words import lines_with
from whydb.sources.code.views.view import FileView
from whydb.storage.files import IndexedFile

_RUNNING_SUFFIXES = (".mdx", ".qmd", ".rmd")
_MYST_CELL = "{code-cell}"
_FENCE = pattern(r"\s*(?P<marks>`{3,}|~{3,})\s*(?P<info>.*)")
_CELL = pattern(r"\{[A-Za-z]\w*[\s,}]")  # Quarto's and R Markdown's.
_INLINE_CELL = pattern(r"`(?:r|\{\w+\}) [^`]*`")
_CLOSING_TAG = pattern(r"</[\w.-]+")
_QUOTED = pattern(r"`[^`]*`")
_MDX_CODE = pattern(r"<[A-Z][\w.]*|\{.*")
_MDX_STATEMENTS = ("import ", "export ")


def fate_in(
    subject: Subject, file: IndexedFile, text: str, line: int
) -> tuple[int, Doubt | Dismissal]:
    """Where to look, and the fate of the whole file. `line` is the first that has the name."""
    if file.kind is FileKind.DOCUMENT:
        in_code = lines_with("\n".join(_code_lines(file.path.lower(), text)), subject.words)
        return (in_code[0], Doubt.MARKUP) if in_code else (line, Dismissal.DOCUMENT)
    if file.language is None:
        return line, Doubt.TEXT
    is_same_family = subject.resolver.handles(file.language)
    return line, Doubt.PARSE_ERROR if is_same_family else Doubt.OTHER_LANGUAGE


def fate_outside_code(subject: Subject, view: FileView, line: int) -> Doubt | Dismissal:
    """For a line of a component or a notebook."""
    if view.has_only_in_prose(line, subject.words):
        return Dismissal.DOCUMENT
    text = _CLOSING_TAG.sub("", view.readable.split("\n", line)[line - 1])
    return Doubt.MARKUP if lines_with(text, subject.words) else Dismissal.DECLARATION


def _code_lines(path: str, text: str) -> Iterator[str]:
    """Of each line of a document, the part that is run when the document is built."""
    is_myst = not path.endswith(_RUNNING_SUFFIXES)
    if is_myst and _MYST_CELL not in text:
        return
    fence, is_cell, is_statement, braces = "", False, False, 0
    for line in text.split("\n"):
        marked = _FENCE.match(line)
        if marked and not fence:
            fence = marked["marks"]
            is_cell = _MYST_CELL in line if is_myst else bool(_CELL.match(marked["info"]))
            yield ""
        elif marked and marked["marks"].startswith(fence) and not marked["info"]:
            fence = ""
            yield ""
        elif fence:
            yield line if is_cell else ""
        elif path.endswith(".mdx"):
            is_statement = line.startswith(_MDX_STATEMENTS) or (is_statement and bool(line.strip()))
            plain = _QUOTED.sub("", line)
            yield line if is_statement or braces else " ".join(_MDX_CODE.findall(plain))
            braces = max(braces + plain.count("{") - plain.count("}"), 0)
        else:
            yield "" if is_myst else " ".join(_INLINE_CELL.findall(line))
