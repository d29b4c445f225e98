"""Walk a component's markup, and write the JavaScript that it stands for."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.code.views.components.expressions import is_path, without_last_comment
from whydb.sources.code.views.components.writer import LineWriter, as_comment

_NEXT = pattern(r"<!--|</(?P<closed>[^\s<>]*)\s*>|<(?P<opened>[A-Za-z][^\s/<>{]*|(?=>))|\{")
_IN_TAG = pattern(r"(?P<end>/?>)|(?=\{)|(?P<name>[^\s=/>]+)(?P<equals>\s*=\s*)?")
_PLAIN_VALUE = pattern(
    r""""(?P<double>[^"]*)"?|'(?P<single>[^']*)'?|(?P<bare>(?:[^\s>/]|/(?!>))*)"""
)
_STYLE_COMMENT = pattern(r"/\*(.*?)(?:\*/|\Z)", re.DOTALL)
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())  # noqa: SIM905
_SCRIPT_LANGUAGES = ("", "js", "javascript", "jsx", "ts", "typescript", "tsx")
_SCRIPT_TYPES = ("", "module", "text/javascript", "text/typescript", "text/babel", "ts")


class Script(NamedTuple):
    start: int  # Offsets in the file's text.
    end: int
    lang: str  # As its tag says.
    written: range  # Its bytes in the JavaScript.


class Value(NamedTuple):
    text: str
    start: int
    end: int  # After its closing quote.


class _Open(NamedTuple):
    name: str
    closers: list[str]  # What ends each scope that it has opened.


class Markup(ABC):
    """One file, read once. A subclass knows one framework's expressions and attributes."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.scripts: list[Script] = []
        self.components: dict[str, int] = {}  # Each name in a tag, and the offset of its first use.
        self.template_start: int | None = None  # The byte of the function that holds the template.
        self._out = LineWriter(text)
        self._open: list[_Open] = []
        self._open_names: Counter[str] = Counter()
        self._read_file()
        self._close_down_to(0)
        self.javascript = self._out.finish()

    @abstractmethod
    def _brace(self, at: int) -> int:
        """Read what starts with the `{` at this offset, and return where it ends."""

    @abstractmethod
    def _attribute(self, tag: str, name: str, at: int, value_at: int | None) -> Value:
        """Read the attribute whose name starts at `at`. One with no value gives an empty one."""

    def _read_file(self) -> None:
        self._read_from(0)

    def _read_from(self, at: int, depth: int | None = None) -> int:
        """Read to the end, or until only `depth` elements are open. Return the offset."""
        while found := _NEXT.search(self.text, at):
            if found[0] == "<!--":
                end = self._find("-->", found.end())
                self._out.write(as_comment(self.text[found.end() : end]), found.start())
                at = end + len("-->")
            elif found[0] == "{":
                at = self._brace(found.start())
            elif found["closed"] is not None:
                self._close(found["closed"], found.start())
                at = found.end()
            else:
                at = self._element(found["opened"], found.end())
            if depth is not None and len(self._open) <= depth:
                return at
        return len(self.text)

    def _element(self, tag: str, at: int) -> int:
        self._enter(tag)
        if component := self._component_named(tag):
            self.components.setdefault(component, at)
            self._out.write(f";{component}();", at)
        attributes: dict[str, str] = {}
        while (found := _IN_TAG.search(self.text, at)) and not found["end"]:
            if name := found["name"]:
                value_at = found.end() if found["equals"] else None
                value = self._attribute(tag, name, found.start(), value_at)
                attributes[name], at = value.text, value.end
            else:
                at = self._brace(found.start())
        if found is None:
            return len(self.text)
        if tag == "script" and (source := attributes.get("src", "")).startswith("."):
            self._out.write(f";import({source!r});")
        if found["end"] == "/>" or tag in _VOID:
            self._close(tag, found.start())
            return found.end()
        return self._content(tag, attributes, found.end())

    def _content(self, tag: str, attributes: dict[str, str], at: int) -> int:
        """Pass over the content of an element if it is no markup."""
        if tag not in ("script", "style"):
            return at
        end = self._find(f"</{tag}", at)
        lang, media_type = attributes.get("lang", ""), attributes.get("type", "")
        if tag == "style":
            for comment in _STYLE_COMMENT.finditer(self.text, at, end):
                self._out.write(as_comment(comment[1]), comment.start())
        elif lang in _SCRIPT_LANGUAGES and media_type in _SCRIPT_TYPES and self._may_hold_script():
            self._script(at, end, lang or ("ts" if media_type.endswith("typescript") else ""))
        return end

    def _may_hold_script(self) -> bool:
        return len(self._open) == 1

    def _script(self, start: int, end: int, lang: str) -> None:
        self._out.write(";", start)
        first_byte = self._out.size
        self._out.write(self._code(without_last_comment(self.text[start:end])))
        self.scripts.append(Script(start, end, lang, range(first_byte, self._out.size)))
        self._out.write(";")

    def _component_named(self, tag: str) -> str | None:
        return tag if (tag[:1].isupper() or "." in tag) and is_path(tag) else None

    def _code(self, code: str) -> str:
        """A script or an expression, as plain JavaScript."""
        return code

    def _plain_value(self, name_end: int, value_at: int | None) -> Value:
        found = None if value_at is None else _PLAIN_VALUE.match(self.text, value_at)
        if found is None or found.lastgroup is None:
            return Value("", start=name_end, end=name_end)
        return Value(found[found.lastgroup], start=found.start(), end=found.end())

    def _expression(self, code: str, at: int) -> None:
        """Brackets also take a spread, or nothing but a comment."""
        self._out.write(f";[{self._code(without_last_comment(code))}];", at)

    def _updated(self, code: str, at: int) -> None:
        """A binding in both directions reads its target and writes it."""
        self._expression(f"({without_last_comment(code)})++" if code.strip() else "", at)

    def _called(self, code: str, at: int) -> None:
        """The framework calls a handler that is only named."""
        self._expression(f"{code.rstrip()}()" if is_path(code) else code, at)

    def _open_scope(self, opener: str, closer: str, at: int) -> None:
        """It lasts as long as the innermost open element."""
        if self._open:
            self._out.write(f";{opener}", at)
            self._open[-1].closers.append(closer)

    def _open_parameters(self, parameters: str, at: int) -> None:
        self._open_scope(f"(({parameters}) => {{", "});", at)

    def _open_loop(self, item: str, others: str, items: str, at: int) -> None:
        """`others` are the names of the key and the position."""
        one_line = " ".join(item.split())
        self._open_scope(f"for (const {one_line} of {self._code(items)}) {{", "}", at)
        if others.strip():
            self._out.write(f"let {' '.join(others.split())};")

    def _enter(self, name: str) -> None:
        self._open.append(_Open(name, []))
        self._open_names[name] += 1

    def _close(self, name: str, at: int) -> None:
        """HTML lets an element such as `li` end with its parent."""
        if self._open_names[name]:
            self._out.write("", at)
            depth = next(n for n in reversed(range(len(self._open))) if self._open[n].name == name)
            self._close_down_to(depth)

    def _close_down_to(self, depth: int) -> None:
        while len(self._open) > depth:
            element = self._open.pop()
            self._open_names[element.name] -= 1
            self._out.write("".join(reversed(element.closers)))

    def _find(self, wanted: str, at: int) -> int:
        found = self.text.find(wanted, at)
        return found if found >= 0 else len(self.text)
