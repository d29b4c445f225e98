"""How SQL uses a name."""

from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from whydb.sources.code.languages.sql import reading, spellings
from whydb.sources.code.languages.sql.lexer import COMMENT
from whydb.sources.code.occurrences.records import Form, Occurrence
from whydb.sources.code.occurrences.usage import Usage


class _Part(NamedTuple):
    start: int
    end: int
    occurrence: Occurrence


class SqlUsage(Usage):
    ignores_case = True

    def without_grammar(self, name: str, offset: int) -> Occurrence:
        position = bisect_right(self._parts, offset, key=lambda part: part.start) - 1
        if position < 0 or self._parts[position].end <= offset:
            return Occurrence(Form.DECLARATION)  # Or a column, an alias or a schema.
        found = self._parts[position].occurrence
        if found.form is not Form.NAME:
            return found
        return found._replace(chains=tuple((each,) for each in spellings(name)))

    @cached_property
    def _parts(self) -> list[_Part]:
        parts = []
        for part in reading.read(self.source):
            if isinstance(part, reading.Mention):
                occurrence = Occurrence(Form.NAME, access=part.access)
                parts.append(_Part(part.name.inner_start, part.name.inner_end, occurrence))
            elif not isinstance(part, reading.Created):
                form = Form.COMMENT if part.kind == COMMENT else Form.STRING
                parts.append(_Part(part.start, part.end, Occurrence(form)))
        return sorted(parts, key=lambda part: part.start)


USAGE = SqlUsage
