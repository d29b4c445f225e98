"""Find the calls among a macro's arguments, which the grammar leaves as flat tokens."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from whydb.sources.code import facts as f
from whydb.sources.code import stretches
from whydb.sources.code.chains import text
from whydb.sources.code.dialect import Captured
from whydb.sources.code.facts import Chain
from whydb.sources.code.languages.rust.items import QUOTING_MACROS
from whydb.sources.code.languages.rust.shapes import POINTER_CONSTRUCTORS

if TYPE_CHECKING:
    from tree_sitter import Node

_GROUPS = ("token_tree", "token_repetition")
_UNKNOWN = (f.UNKNOWN,)
_FIRST_STEPS = {"self": (f.SELF,), "Self": (f.SELF, f.CLASS), "$crate": ("crate",)}
_KEYWORDS = frozenset(
    """as async break const dyn else enum fn for if impl in let loop match mod move mut pub ref
    return static struct trait type unsafe use where while""".split()  # noqa: SIM905
)
_DEFINING = ("fn", "struct", "enum")
_MAX_DEPTH = 40
_MAX_STEPS = 48


def calls_in(group: Node, source: bytes) -> Iterator[Captured]:
    macro = group.parent and group.parent.child_by_field_name("macro")
    if not (macro and text(macro, source).rpartition(":")[2] in QUOTING_MACROS):
        yield from _Group(group, source, variables={}, depth=0).calls()


class _Group:
    """The tokens between one pair of brackets, read from left to right."""

    def __init__(self, node: Node, source: bytes, variables: dict[str, Chain], depth: int) -> None:
        self._source = source
        self._depth = depth
        self._tokens = [each for each in node.children if not each.is_extra]
        self._texts = [self._text_of(each) for each in self._tokens]
        # Those that the arguments bind themselves. They hide the variables around the macro.
        self._variables = variables | dict.fromkeys(self._bound_names(), _UNKNOWN)

    def calls(self) -> Iterator[Captured]:
        chain: Chain = ()  # Of the expression that ends at the token before.
        name = None  # The node of its last step, if that is a name.
        statement = 0  # Where the current one starts.
        position = 0
        while position < len(self._tokens):
            token, word = self._tokens[position], self._texts[position]
            before = self._text_at(position - 1)
            if token.type in _GROUPS:
                is_called = before == "!" or word == "("
                if name and is_called and self._text_at(position - 2) not in _DEFINING:
                    yield {"call.bare": stretches.spanning(name, name, chain)}
                is_quoted = before == "!" and self._text_at(position - 2) in QUOTING_MACROS
                if before != "#" and not is_quoted and self._depth < _MAX_DEPTH:
                    yield from _Group(token, self._source, self._variables, self._depth + 1).calls()
                chain, name = _after_group(chain, word, is_macro=before == "!"), None
            elif word == "<" and before == "::":
                position = self._end_of_type_arguments(position)
            elif word == "?" and chain:
                chain, name = (*chain, f.INDEX), None
            elif _is_name(word) and before in (".", "::") and (chain or before == "."):
                if word != "await":
                    chain, name = (*(chain or _UNKNOWN), word), token
            elif _is_name(word):
                chain, name = self._first_steps(position), token
            elif word == ";":
                self._assign(statement, chain)
                chain, name, statement = (), None, position + 1
            elif word not in (".", "::") and not (word == "!" and name):
                chain, name = (f.LIBRARY,) if token.type.endswith("_literal") else (), None
            if len(chain) > _MAX_STEPS:
                chain = (f.UNKNOWN, chain[-1])
            position += 1

    def _first_steps(self, position: int) -> Chain:
        word, after = self._texts[position], self._text_at(position + 1)
        if self._text_at(position - 1) == "::" and self._text_at(position - 2).endswith(">"):
            return (f.UNKNOWN, word)  # As in `<T as Trait>::new`.
        if word == "self" and after == "::":
            return (word,)
        if word in self._variables and after not in ("::", "!"):
            return self._variables[word]
        return _FIRST_STEPS.get(word, _UNKNOWN if word.startswith("$") else (word,))

    def _assign(self, statement: int, chain: Chain) -> None:
        """Remember the value of `let name = ...;`."""
        words = [each for each in self._texts[statement : statement + 4] if each != "mut"]
        if words[:1] == ["let"] and words[2:3] == ["="] and chain:
            self._variables = self._variables | {words[1]: chain}

    def _bound_names(self) -> Iterator[str]:
        """The names in the patterns of `let`, `for`, closures, and arms that end in `=>`."""
        arm_start = 0
        for position, word in enumerate(self._texts):
            before = self._text_at(position - 1)
            opens_closure = word == "|" and not _is_name(before) and before != ")"
            if word in ("let", "for") or (opens_closure and self._text_at(position + 1) != "{"):
                yield from self._pattern_names(position + 1, ends=("=", "in", "|", ";"))
            elif word == "=>":
                yield from self._pattern_names(arm_start, ends=("=", "if", "=>"))
            if word in (",", ";") or (word == "{" and before in ("=>", "")):
                arm_start = position + 1

    def _pattern_names(self, start: int, ends: tuple[str, ...]) -> Iterator[str]:
        names: list[str] = []
        for position in range(start, min(start + _MAX_STEPS, len(self._tokens))):
            token, word = self._tokens[position], self._texts[position]
            if word in ends:
                yield from (each for each in names if each[:1].islower() and each != "self")
                return
            if token.type in _GROUPS:
                names += [
                    text(each, self._source)
                    for each in token.named_children
                    if each.type == "identifier"
                ]
            elif self._text_at(position + 1) != "(":
                names.append(word)

    def _end_of_type_arguments(self, start: int) -> int:
        depth = 0
        for position in range(start, len(self._texts)):
            if (word := self._texts[position]) in ("<", "<<", ">", ">>"):
                depth += word.count("<") - word.count(">")
            if depth <= 0:
                return position
        return len(self._texts)

    def _text_of(self, token: Node) -> str:
        """A group goes by its opening bracket."""
        if token.type in _GROUPS:
            return chr(self._source[token.start_byte])
        return '"' if token.type.endswith("_literal") else text(token, self._source)

    def _text_at(self, position: int) -> str:
        return self._texts[position] if 0 <= position < len(self._texts) else ""


def _is_name(word: str) -> bool:
    return word.removeprefix("r#").removeprefix("$").isidentifier() and word not in _KEYWORDS


def _after_group(chain: Chain, bracket: str, is_macro: bool) -> Chain:
    """The chain of an expression that ends with a group."""
    hides_its_argument = "::".join(chain[-2:]) in (*POINTER_CONSTRUCTORS, "Some", "Ok")
    if not chain or is_macro or hides_its_argument:
        return _UNKNOWN
    if bracket == "(":
        return chain[:-1] if chain[-1] == "clone" and len(chain) > 1 else (*chain, f.CALL)
    return (*chain, f.INDEX) if bracket == "[" else _UNKNOWN
