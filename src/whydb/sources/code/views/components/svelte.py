"""Svelte's blocks, tags and directives."""

import re

from whydb.patterns import pattern
from whydb.sources.code.views.components.expressions import closing_brace, is_path
from whydb.sources.code.views.components.markup import Markup, Value

_BLOCK_END = pattern(r"\{\s*/(\w+)\s*\}")
_KEYWORD = pattern(r"\s*(:else\s+if|[#:@]\w+)?")
_EACH = pattern(
    r"(?P<items>.*\S)\s+as\s+(?P<item>[\w$]+|\{.*?\}|\[.*?\])"
    r"\s*(?:,\s*(?P<others>[\w$]+))?\s*(?:\((?P<key>.*)\))?\s*",
    re.DOTALL,
)
_AWAIT = pattern(r"(?P<promise>.*\S)\s+(?:then|catch)(?P<value>\s.*|)", re.DOTALL)
_HANDLER = pattern(r"on:?[a-z]")
_CALLING_DIRECTIVES = ("use", "transition", "in", "out", "animate")
_NAMING_DIRECTIVES = ("class", "style")
_STORE = pattern(
    r"""(?<![\w$'"`/\\])(?<!\w\.)\$(?!(?:state|derived|effect|props|bindable|inspect|host)\b)"""
    r"(?=[A-Za-z_])"
)
_VALUE_PARTS = {'"': pattern(r'["{]'), "'": pattern(r"['{]")}


class Svelte(Markup):
    def _brace(self, at: int) -> int:
        if block_end := _BLOCK_END.match(self.text, at):
            self._close(f"#{block_end[1]}", at)
            return block_end.end()
        end = closing_brace(self.text, at + 1)
        keyword = _KEYWORD.match(self.text, at + 1, end)
        assert keyword
        self._tag(keyword[1] or "", self.text[keyword.end() : end], keyword.end())
        return end + 1

    def _tag(self, keyword: str, code: str, at: int) -> None:
        if keyword.startswith("#"):
            self._enter(keyword)
        if keyword == "#snippet":
            self._open_scope(f"function {code} {{", "}", at)
        elif keyword == "#each" and (each := _EACH.fullmatch(code)):
            self._open_loop(each["item"], each["others"] or "", each["items"], at)
            self._expression(each["key"] or "", at + max(0, each.start("key")))
        elif keyword == "#await" and (awaited := _AWAIT.fullmatch(code)):
            self._expression(awaited["promise"], at)
            self._open_parameters(awaited["value"], at + awaited.start("value"))
        elif keyword in (":then", ":catch"):
            self._open_parameters(code, at)
        elif keyword == "@const":
            self._open_scope(f"{{const {self._code(code)};", "}", at)
        elif keyword == "@attach":
            self._called(code, at)
        else:
            self._expression(code, at)

    def _attribute(self, tag: str, name: str, at: int, value_at: int | None) -> Value:
        directive, _, subject = name.partition("|")[0].partition(":")
        if directive in _CALLING_DIRECTIVES and is_path(subject):
            self._called(subject, at)
        elif directive == "bind" and value_at is None and is_path(subject):
            self._updated(subject, at)
        elif directive in _NAMING_DIRECTIVES and value_at is None and is_path(subject):
            self._expression(subject, at)
        value = self._plain_value(at + len(name), value_at)
        if "{" not in value.text or tag == "script":
            if directive == "let" and is_path(subject):
                self._open_parameters(subject, at)
            return value
        if self.text[value.start] != "{":
            return value._replace(end=self._interpolated(value))
        end = closing_brace(self.text, value.start + 1)
        code = self.text[value.start + 1 : end]
        if directive == "let":
            self._open_parameters(code, value.start)
        elif directive == "bind" and "," not in code:  # Else it is a getter and a setter.
            self._updated(code, value.start)
        elif _HANDLER.match(name) or (tag == "svelte:component" and name == "this"):
            self._called(code, value.start)
        else:
            self._expression(code, value.start)
        return value._replace(end=end + 1)

    def _interpolated(self, value: Value) -> int:
        """Read a value such as `"row {kind("a")}"`, and return where it ends."""
        parts = _VALUE_PARTS.get(self.text[value.start])
        if parts is None:
            return self._brace(self.text.index("{", value.start))
        at = value.start + 1
        while (found := parts.search(self.text, at)) and found[0] == "{":
            at = self._brace(found.start())
        return found.end() if found else len(self.text)

    def _code(self, code: str) -> str:
        """`$user` reads the store `user`."""
        return _STORE.sub(" ", code)
