"""Find the constants and defaults to which an edit gave another value."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from whydb.kinds import CALLABLE_KINDS
from whydb.lineage.edit import Edit, Lines
from whydb.lineage.version import Version
from whydb.patterns import pattern

_TOKEN = pattern(r""""[^"\n]*"|'[^'\n]*'|\d[\w.]*|--\w[\w-]*|\w+(?:-[a-z]\w*)*|\S""")
_COMMENT = pattern(r"(?:^\s*\*|(?:^|\s)(?:#(?:\s|$)|//|/\*))(?![^\"']*[\"'][,)]*\s*$).*")
_LITERAL = pattern(r"""["']\S{2,60}["']|\d.*|(?i:true|false|none|null|nil)""")
_NAME = pattern(r"(?:--?)?[A-Za-z_][\w.-]{2,}")
# The words of a declaration that say nothing of what it declares.
_NO_NAME = pattern(
    r"(?i:default|default_?value|value|const|let|var|val|static|final|public|private|protected|pub"
    r"|export|readonly|define|self|this|new|return|or|some|none|u?int\d*|[uif]\d+|usize|long|float"
    r"|double|number|str|string|bool|boolean|optional|duration|time|get|getenv|environ|env|os|type"
    r"|unwrap_or|from_\w+|of\w+|timedelta|seconds|minutes|field|process|def|true|false)"
)
_FALLS_BACK = pattern(
    r"(?i)default|fallback|\?\?|\|\| ['\"\d]|\bor ['\"\d]|_or\(|\.(?:get|fetch)\(.*,|env"
)
_SETS_UP = pattern(r"(?i)default|config|option|setting|flag|arg|(?:^|[._])(?:new|init|constructor)")
_OPENS_A_BODY = pattern(r"(?m)\)[^()\n]*[:{]\s*$")
_MOST_TOKENS = 2000  # Of a hunk. A larger one is a rewrite.
_LONGEST_VALUE = 7  # Tokens, as in `5 * 60 * 1000`.
_LINES_OF_A_DECLARATION = 8


class ChangedValue(NamedTuple):
    names: tuple[str, ...]  # What it may go by, the likeliest first.
    old: str  # Without quotes.
    new: str


class _Token(NamedTuple):
    text: str
    line: int


def changed_values(edit: Edit) -> Iterator[ChangedValue]:
    for hunk in edit.hunks():
        old, new = _tokens(edit.old, hunk.old), _tokens(edit.new, hunk.new)
        if len(old) + len(new) > _MOST_TOKENS:
            continue
        matcher = SequenceMatcher(None, _texts(old), _texts(new), autojunk=False)
        for kind, start, stop, new_start, new_stop in matcher.get_opcodes():
            if kind != "replace" or max(stop - start, new_stop - new_start) > _LONGEST_VALUE:
                continue
            was = old[start]
            before = [token.text for token in old[:start] if token.line == was.line]
            if not (_is_value(was.text, before, edit.old) and _is_setting(edit.old, was.line)):
                continue
            changed = ChangedValue(
                names=_names(before) or _names_above(edit.old, was.line),
                old=_unquoted(was.text),
                new="".join(map(_unquoted, _texts(new[new_start:new_stop]))),
            )
            if changed.names and changed.old != changed.new:
                yield changed


def _is_setting(version: Version, line: int) -> bool:
    """Inside a function, only a parameter's default counts, and what looks like another default."""
    around = [each for each in version.symbols_on(line, line) if each.kind in CALLABLE_KINDS]
    if not around or _FALLS_BACK.search(version.lines[line - 1]):
        return True
    function = around[-1]
    head = version.excerpt(function.line, line - 1)
    is_in_head = head.count("(") > head.count(")") and not _OPENS_A_BODY.search(head)
    is_first_line = f"{function.name.rpartition('.')[2]}(" in version.lines[line - 1]
    return is_in_head or is_first_line or _SETS_UP.search(function.name) is not None


def _tokens(version: Version, lines: Lines) -> list[_Token]:
    return [
        _Token(text, number)
        for number in range(lines.line, lines.end_line + 1)
        for text in _TOKEN.findall(_COMMENT.sub("", version.lines[number - 1]))
    ]


def _texts(tokens: list[_Token]) -> list[str]:
    return [token.text for token in tokens]


def _is_value(token: str, before: list[str], version: Version) -> bool:
    """A literal; the member of an enum; or in a file of settings, a bare word."""
    if _LITERAL.fullmatch(token):
        return True
    is_assigned = "=" in before or (":" in before and not version.language)
    is_member = before[-1:] in (["."], [":"]) and token[0].isupper()
    return is_assigned and token[0].isalpha() and (is_member or not version.language)


def _names(before: list[str]) -> tuple[str, ...]:
    """Of the tokens before a value: the nearest name, the one declared, and whole strings."""
    left = before[: before.index("=")] if "=" in before else []
    if before[-1:] == ["."] or before[-2:] == [":", ":"]:  # The name of an enum is not the value's.
        before = left or before
    declared = [] if "(" in left else _named(left[: left.index(":")] if ":" in left else left)[-1:]
    nearest = [] if declared and "(" not in before and "{" not in before else _named(before)[-1:]
    return tuple(dict.fromkeys([*nearest, *declared, *_named(_strings(before))]))


def _names_above(version: Version, line: int) -> tuple[str, ...]:
    """For a line such as `default=5,` those of the declaration that it lies in."""
    head = next(iter(version.heads_above(line)), "")
    first = max(line - _LINES_OF_A_DECLARATION, 1)
    near = version.stripped[first - 1 : line - 1]
    if head not in near:
        return ()
    tokens = _TOKEN.findall(" ".join(near[len(near) - 1 - near[::-1].index(head) :]))
    return tuple(_named(_strings(tokens))[:2] or _named(tokens)[:1])


def _named(tokens: list[str]) -> list[str]:
    texts = map(_unquoted, tokens)
    return [text for text in texts if _NAME.fullmatch(text) and not _NO_NAME.fullmatch(text)]


def _strings(tokens: list[str]) -> list[str]:
    return [text for text in tokens if text != _unquoted(text)]


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] in "\"'" else text
