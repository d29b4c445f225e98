"""Read YAML as its values and their nesting, whatever its quotes, indentation and line breaks."""

from dataclasses import dataclass

import yaml

from whydb.patterns import pattern
from whydb.sources.code.tokens.records import CLOSE, OPEN, Token, Tokens
from whydb.sources.code.tokens.spellings import comment_words

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_WORD_WITH_BLANKS = pattern(r"\s*\S+|\s+")
_DEEPEST = 200


@dataclass
class _Collection:
    is_mapping: bool
    entries: int = 0  # Keys and values both count.


def tokens(text: str) -> Tokens | None:
    """None if it is no YAML, as a template may not be."""
    writer = _Writer(text.split("\n"))
    try:
        for event in yaml.parse(text, Loader=_LOADER):
            writer.take(event)
            if writer.depth > _DEEPEST:
                return None
    except (yaml.YAMLError, ValueError):
        return None
    return Tokens(code=writer.code, prose=writer.comments())


class _Writer:
    def __init__(self, lines: list[str]) -> None:
        self.code: list[Token] = []
        self._lines = lines
        self._open: list[_Collection] = []

    @property
    def depth(self) -> int:
        return len(self._open)

    def take(self, event: yaml.Event) -> None:
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.DocumentStartEvent) and self.code:
            self._add("---", line)
        elif isinstance(event, yaml.CollectionEndEvent):
            closed = self._open.pop()
            if closed.entries == 0:
                self._add("{}" if closed.is_mapping else "[]", line)
            self.code.append(CLOSE)
            self._end_entry()
        elif isinstance(event, yaml.NodeEvent):
            self._start_node(event, line)

    def comments(self) -> list[Token]:
        with_code = {token.line for token in self.code}
        return [
            Token(word.text, number)
            for number, line in enumerate(self._lines, 1)
            if number not in with_code and line.lstrip().startswith("#")
            for word in comment_words(line)
        ]

    def _start_node(self, event: yaml.NodeEvent, line: int) -> None:
        if self._open and not self._open[-1].is_mapping:
            self._add("-", line)
        if event.anchor:
            self._add(("*" if isinstance(event, yaml.AliasEvent) else "&") + event.anchor, line)
        if tag := getattr(event, "tag", None):
            self._add(f"!{tag}", line)
        if isinstance(event, yaml.CollectionStartEvent):
            self.code.append(OPEN)
            self._open.append(_Collection(is_mapping=isinstance(event, yaml.MappingStartEvent)))
            return
        if isinstance(event, yaml.ScalarEvent):
            self._scalar(event, line)
        self._end_entry()

    def _end_entry(self) -> None:
        if self._open:
            collection = self._open[-1]
            collection.entries += 1
            if collection.is_mapping and collection.entries % 2 == 1:
                self._add(":", next(token.line for token in reversed(self.code) if token.line))

    def _scalar(self, event: yaml.ScalarEvent, line: int) -> None:
        """Whether it is quoted counts, since `no` and `"no"` differ. Each word keeps its line."""
        self._add('"' if event.style else "=", line)
        last_line = min(event.end_mark.line + 1 if event.end_mark else line, len(self._lines))
        is_block = event.style in ("|", ">")
        column = event.start_mark.column if event.start_mark and not is_block else 0
        line = min(line + is_block, last_line)
        for word in _WORD_WITH_BLANKS.findall(event.value):
            # An escape may hide a word. It then stays on the line of the word before.
            for later in range(line, min(line + word.count("\n") + 1, last_line) + 1):
                found = self._lines[later - 1].find(word.strip(), column if later == line else 0)
                if found >= 0:
                    line, column = later, found + len(word.strip())
                    break
            self._add(f"`{word}", line)

    def _add(self, text: str, line: int) -> None:
        self.code.append(Token(text, line, depth=self.depth))
