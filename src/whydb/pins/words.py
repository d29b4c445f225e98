"""Tell whether a file holds the words by which a pin's code is sought."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from whydb.storage.files import IndexedFile
from whydb.storage.reader import IndexReader


class FileWords:
    """The text of one file, searched without parsing it, and only once for each word."""

    def __init__(self, index: IndexReader, file: IndexedFile, text: str) -> None:
        self._index, self._file, self._text = index, file, text
        self._spans_by_word: dict[str, set[int]] = {}

    def has_all(self, words: Sequence[str]) -> bool:
        return all(word in self._text for word in words)

    def has_all_in_one_symbol(self, words: Sequence[str]) -> bool:
        if not self.has_all(words):
            return False
        fewest, *others = sorted(map(self._spans_with, words), key=len)
        return any(all(span in spans for spans in others) for span in fewest)

    def _spans_with(self, word: str) -> set[int]:
        if word not in self._spans_by_word:
            spans = self._spans_by_word[word] = set()
            offset = self._text.find(word)
            while offset >= 0:
                spans.update(self._spans_by_line[bisect_right(self._line_starts, offset)])
                offset = self._text.find(word, offset + 1)
        return self._spans_by_word[word]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer("\n", self._text))]

    @cached_property
    def _spans_by_line(self) -> dict[int, list[int]]:
        spans = defaultdict(list)
        for span in self._index.symbols.inside(self._file.location):
            for line in range(span.line, span.end_line + 1):
                spans[line].append(span.id)
        return spans
