"""The words of a document, without its markup."""

from collections.abc import Container

from whydb.patterns import pattern

MAX_PLAIN_CHARACTERS = 2000
_COMMENT = pattern(r"(?s)<!--(?:(?!<!--|-->).)*+-->")
_CODE_SPAN = pattern(r"``[^`]+``|`[^`]+`")
_LINK = pattern(r"!?\[([^\[\]]*)\]\([^()]*\)")
_MARKUP = pattern(r"<[^<>]*>|:[\w:-]{1,30}:(?=`)|`|\*\*|\{#[\w-]+\}")


def plain(text: str) -> str:
    """One line of prose without its inline markup."""
    return " ".join(_MARKUP.sub("", _LINK.sub(r"\1", text[:MAX_PLAIN_CHARACTERS])).split())


def first_paragraph(
    lines: list[str], skipped: Container[int], other_starts: tuple[str, ...] = ()
) -> str:
    """As written. It has no line of `skipped`, and starts with none of `other_starts`."""
    kept = ["" if number in skipped else line.rstrip() for number, line in enumerate(lines, 1)]
    for block in "\n".join(kept).split("\n\n"):
        block = block.strip("\n")
        if block and not block.startswith(other_starts):
            return block[:MAX_PLAIN_CHARACTERS]
    return ""


def without_comments(lines: list[str]) -> list[str]:
    """As many lines, without their HTML comments."""
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), "\n".join(lines))
    return text.split("\n")


def without_code_spans(line: str) -> str:
    """A space stands for each."""
    return _CODE_SPAN.sub(" ", line)
