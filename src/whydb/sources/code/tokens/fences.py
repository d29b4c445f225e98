"""Read the code in a Markdown fence. Prettier reformats that too, in the languages it knows."""

from collections import deque
from collections.abc import Callable
from functools import cache

from whydb.sources.code.languages import Language, language_of
from whydb.sources.code.tokens import plain, rules, yaml_events
from whydb.sources.code.tokens.records import Token, without_outer_marks
from whydb.sources.code.tokens.spellings import exact_lines
from whydb.sources.code.tokens.tree_reader import TreeReader

_SUFFIX_OF_SCRIPT = {
    **dict.fromkeys(("js", "javascript", "jsx", "mjs", "cjs", "tsx"), ".tsx"),
    **dict.fromkeys(("ts", "typescript", "mts", "cts"), ".ts"),
}


@cache
def edition() -> str:
    """The tokens of a document change with those of the code in it."""
    return rules.tag_of([rules.current(_language(name)).edition for name in ("ts", "tsx")])


def tokens(language_name: str, text: str) -> list[Token]:
    """In an example, comments are part of what the document says."""
    if language_name in _SUFFIX_OF_SCRIPT:
        reader = TreeReader(_language(language_name), text)
        is_bare_object = text.lstrip().startswith("{")  # The grammar may take it for a block.
        if not is_bare_object and reader.parses(1, text.count("\n") + 1):
            script = reader.by_line()
            return _merged(without_outer_marks(script.code), script.prose, lambda each: each.start)
        return _of_fragment(text)
    if language_name in ("json", "jsonc", "json5"):
        return plain.of_json(text, with_comments=True)
    if language_name in ("yaml", "yml") and (parsed := yaml_events.tokens(text)):
        return _merged(parsed.code, _hash_comments(text), lambda each: each.line)
    pieces = exact_lines("\n".join(line.rstrip() for line in text.rstrip().split("\n")))
    return [Token(piece.text, piece.row + 1) for piece in pieces if piece.text != "`"]


def _of_fragment(text: str) -> list[Token]:
    """Prettier accepts some scripts that the grammar does not. Nesting is then left unread."""
    tokens = plain.of_json(text.replace("'", '"'), with_comments=True)
    optional = _optional_semicolons(tokens)
    return [token for position, token in enumerate(tokens) if position not in optional]


def _optional_semicolons(tokens: list[Token]) -> set[int]:
    """The positions of those that end a line, unless they are in the brackets of a `for`."""
    code = {at: token for at, token in enumerate(tokens) if not token.text.startswith("//")}
    last_of_line = {token.line: position for position, token in code.items()}
    optional = set()
    open_brackets: list[str] = []
    for position, token in code.items():
        if token.text in ("(", "{"):
            open_brackets.append(token.text)
        elif token.text in (")", "}") and open_brackets:
            open_brackets.pop()
        elif token.text == ";" and last_of_line[token.line] == position:
            is_in_for = bool(open_brackets) and open_brackets[-1] == "("
            if not is_in_for:
                optional.add(position)
    return optional


def _hash_comments(text: str) -> list[Token]:
    return [
        Token(word, number)
        for number, line in enumerate(text.split("\n"), 1)
        for word in f" {line}".partition(" #")[2].replace("'", '"').split()
    ]


def _merged(code: list[Token], comments: list[Token], place: Callable[[Token], int]) -> list[Token]:
    merged = []
    waiting = deque(comments)
    for token in code:
        while waiting and not token.is_mark and place(waiting[0]) < place(token):
            merged.append(waiting.popleft())
        merged.append(token)
    return [*merged, *waiting]


def _language(name: str) -> Language:
    language = language_of(_SUFFIX_OF_SCRIPT[name])
    assert language
    return language
