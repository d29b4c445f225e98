"""Tell whose value a literal is: a constant's, a parameter's, a key's or a flag's."""

from collections.abc import Sequence
from itertools import islice

from whydb.lineage.statements import Argument, Placed, Token
from whydb.lineage.version import Version, words_in
from whydb.patterns import pattern

_NAME = pattern(r"[A-Za-z_][\w.-]{2,}")
_FLAG = pattern(r"--\w[\w-]*")
_STARTS_WITH_A_FLAG = pattern(r"--?\w[\w-]*(?:$|[,/|= ])")
# The words of a declaration that say nothing of what it declares.
_NO_NAME = pattern(
    r"(?i:(?:env_?)?default(?:s?_?(?:value|to)(?:_?t|_?str)?)?|value|fallback|initial|const|let|var"
    r"|val|static|final|define|new|return|else|some|u?int\d*|[uif]\d+|usize|long|float\d*|double"
    r"|number|str|string|bool|boolean|duration|get|getenv|unwrap_or|from|field|arg|option|clap"
    r"|import|require(?:_relative)?|include|json|yaml|toml|env)"
)
# The keys of an option's declaration that give its name, and those that give no value of it.
_GIVES_THE_NAME = pattern(r"(?i:names?|long|flags?|key|env(?:var)?)")
_DESCRIBES = pattern(
    r"(?i:help|desc(?:ription|ribe)?|usage|about|doc|summary|example|type|required|nargs|metavar"
    r"|action|dest|choices|alias(?:es)?|short|hidden|multiple|is_flag|show_default|value_name"
    r"|min|max|[gl][te])"
)
_ASSIGNS = ("=", ":=", "=>", ":-")
_FIELD = pattern(r"(?:pub\S* )?(\w+): ")
_BRACKETS_LEFT = 4
_LINES_OF_ATTRIBUTES = 12


def names_of(version: Version, value: Placed) -> tuple[str, ...]:
    """What it may go by, the likeliest first. Nothing, if it is only a part or a description."""
    line = value.token.line
    for argument in islice(value.argument.outwards(), _BRACKETS_LEFT):
        key = key_of(argument.tokens)
        if _describes(argument):
            return ()
        if _is_telling(key):
            constants = filter(str.isupper, _keys_around(argument, line))
            return tuple(dict.fromkeys([key, *constants]))
        if argument.bracket == "[":
            return _field_below(version, line) if argument.callee == "#" else ()
        if given := name_given_to(argument):
            return tuple(dict.fromkeys([given, *_keys_around(argument, line)]))
    return _word_before(value.argument) or _head_above(version, value)


def key_of(tokens: Sequence[Token]) -> str:
    """The name that these tokens assign to: `port` in `const port: number =` and `"port":`."""
    texts = [token.text for token in tokens]
    end = next((n for n, text in enumerate(texts) if text == ":" or text in _ASSIGNS), 0)
    names = [token.bare for token in tokens[:end] if token.is_word or token.is_string]
    return next(filter(_is_telling, reversed(names)), names[-1] if names else "")


def flags_in(token: Token) -> list[str]:
    """The long ones of a string such as `"-p, --port <number>"`."""
    return _FLAG.findall(token.bare) if is_flag(token) else []


def is_flag(token: Token) -> bool:
    return token.is_string and _STARTS_WITH_A_FLAG.match(token.bare) is not None


def name_given_to(argument: Argument) -> str | None:
    """The flag or the first name in quotes, in the same call or earlier in a chain of calls."""
    strings = [
        token
        for tokens in (*argument.earlier, argument.tokens)
        if not key_of(tokens) or _GIVES_THE_NAME.fullmatch(key_of(tokens))
        for token in tokens
        if token.is_string
    ]
    flags = (flag for token in strings for flag in flags_in(token))
    names = (token.bare for token in strings if _NAME.fullmatch(token.bare))
    return next(flags, None) or next(names, None)


def _describes(argument: Argument) -> bool:
    """By its key, by the function that it is passed to, or by its part of a Go struct's tag."""
    if any(token.text == "`" for token in argument.tokens):
        return "default" not in key_of(argument.tokens[-2:]).lower()
    words = (key_of(argument.tokens), argument.callee.rpartition(".")[2])
    return any(map(_DESCRIBES.fullmatch, words))


def _keys_around(argument: Argument, line: int) -> list[str]:
    """What this line assigns the whole call to."""
    outer = (each.tokens for each in islice(argument.outwards(), 1, _BRACKETS_LEFT))
    keys = (key_of(tokens) for tokens in outer if tokens and tokens[0].line == line)
    return list(filter(_is_telling, keys))


def _word_before(argument: Argument) -> tuple[str, ...]:
    """As in `#define SIZE 5`, `.timeout(5)` and `get(TIMEOUT, 5)`."""
    before = [token for tokens in (*argument.earlier, argument.tokens) for token in tokens]
    if not before and argument.outer and argument.bracket == "(":
        before = list(argument.outer.tokens[-1:])
    names = [token.bare for token in before if token.is_word and _is_telling(token.bare)]
    if argument.earlier:
        names = list(filter(str.isupper, names))
    return tuple(names[-1:])


def _field_below(version: Version, line: int) -> tuple[str, ...]:
    """The field that an attribute such as `#[arg(default_value_t = 5)]` belongs to."""
    below = version.stripped[line : line + _LINES_OF_ATTRIBUTES]
    field = next(filter(None, map(_FIELD.match, below)), None)
    return (field[1],) if field else ()


def _head_above(version: Version, value: Placed) -> tuple[str, ...]:
    """The key above `default: 5` in a file of settings, or a function such as `default_port`."""
    line = value.token.line
    heads = [version.stripped[line - 1], *version.heads_above(line)[:1]]
    names = [word for head in heads for word in words_in(head) if _is_telling(word)]
    if version.language:
        is_result = value.argument.last in ("", "return") and value.argument.bracket != "("
        return tuple(name for name in names if is_result and "default" in name.lower())[:1]
    return (heads[-1].strip(":[]"),) if len(heads) > 1 and key_of(value.argument.tokens) else ()


def _is_telling(name: str) -> bool:
    return bool(_NAME.fullmatch(name) or _FLAG.fullmatch(name)) and not _NO_NAME.fullmatch(name)
