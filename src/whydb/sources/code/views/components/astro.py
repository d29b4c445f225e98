"""Astro's frontmatter, and its expressions, which may hold markup again."""

import re

from whydb.patterns import pattern
from whydb.sources.code.views.components.expressions import closing_brace
from whydb.sources.code.views.components.markup import Markup, Value

_FRONTMATTER = pattern(r"\s*(?:<!--.*?-->\s*)?---(.*?\n)[ \t]*---", re.DOTALL)
_SIBLING = pattern(r"\s*<[A-Za-z>!]")
_EXPRESSION = "{"  # It counts as an open element.
_DEEPEST = 50


class Astro(Markup):
    def _read_file(self) -> None:
        frontmatter = _FRONTMATTER.match(self.text)
        if frontmatter:
            self._script(*frontmatter.span(1), lang="ts")
        self._read_from(frontmatter.end() if frontmatter else 0)

    def _brace(self, at: int) -> int:
        copied = at + 1

        def write_markup(start: int) -> int:
            nonlocal copied
            self._out.write(self.text[copied:start] + "(() => {", copied)
            copied = self._elements(start)
            self._out.write("})", copied)
            return copied

        may_nest = self._open_names[_EXPRESSION] < _DEEPEST
        self._enter(_EXPRESSION)
        self._out.write(";[", at)
        end = closing_brace(self.text, at + 1, write_markup if may_nest else None)
        self._out.write(self.text[copied:end] + "];", copied)
        self._close(_EXPRESSION, end)
        return end + 1

    def _elements(self, at: int) -> int:
        """Unlike JSX, Astro takes several elements as one value."""
        depth = len(self._open)
        at = self._read_from(at, depth)
        while _SIBLING.match(self.text, at):
            at = self._read_from(at, depth)
        return at

    def _attribute(self, tag: str, name: str, at: int, value_at: int | None) -> Value:
        if value_at is not None and self.text.startswith("{", value_at):
            return Value("", start=value_at, end=self._brace(value_at))
        if value_at is not None and self.text.startswith("`", value_at):
            end = self._find("`", value_at + 1) + 1
            self._expression(self.text[value_at:end], value_at)
            return Value("", start=value_at, end=end)
        return self._plain_value(at + len(name), value_at)

    def _content(self, tag: str, attributes: dict[str, str], at: int) -> int:
        if "is:raw" in attributes:
            return self._find(f"</{tag}", at)
        return super()._content(tag, attributes, at)

    def _may_hold_script(self) -> bool:
        """A script for the browser may stand anywhere in the page."""
        return True
