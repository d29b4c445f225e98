"""Tell the documents, sections and sentences that are not about the project as it is."""

import re
from collections.abc import Container, Sequence
from typing import Protocol

from whydb.patterns import pattern
from whydb.sources.documents.markups.prose import without_code_spans
from whydb.sources.files.text import indentation
from whydb.sources.references.paragraphs import LIST_ITEM_OR_ROW, paragraph_at

_RECORDS = (
    r"change[-_ ]?logs?|rel(?:ease)?[-_ ]?notes?|what'?s[-_ ]?new|migrating|upgrading|porting"
    r"|deprecat(?:ed|ions?)|breaking|proposals?|rfcs?|adrs?|roadmap|post[-_]?mortems?|historical"
)
# These name a record only if they stand alone: "News", and not "News reader".
_RECORDS_IF_ALONE = r"changes|changesets?|news|releases|history|decisions|migration|upgrade|removed"
_PAST_PATH = pattern(
    rf"(?:^|[/._ -])(?:{_RECORDS}|announce\w*|todo|plans?|prd|phase)(?:$|[/._ \d-])"
    rf"|(?:^|/)\.?(?:{_RECORDS_IF_ALONE}|migrate)(?:$|[/.]|[-_]?(?:guides?|notes|to|from|v?\d))"
    r"|\d[-_]migration|(?:^|/)[._]?(?:blog|posts|archived?|old|legacy|attic|meetings?|v\d+)/"
    r"|(?:^|/)(?:versioned_\w+/|(?:v|version-?|release-?)?\d+(?:\.(?:\d+|x))+[^/]*(?:/|\.\w+$))"
    r"|(?:19|20)\d\d-?[01]\d-?[0-3]\d"  # A date.
    r"|(?:^|/)(?:[a-z]{2,4}-\d{3,4}|0\d{3})\b",  # A numbered record, such as `pep-0008`.
    re.IGNORECASE,
)
_VERSION_FOLDER = pattern(r"(?P<parent>(?:.*/)?)(?P<version>v\d+|v?\d+(?:\.(?:\d+|x))+)/")
_PAST_HEADING = pattern(
    rf"\b(?:{_RECORDS}|obsolete|legacy|renamed|incompatib\w+|the previous)\b"
    rf"|^\W*(?:(?:version|release|revision|recent|api) )?(?:{_RECORDS_IF_ALONE})\W*$"
    r"|\b(?:changes|migration|migrate|upgrade|removed) (?:guide|notes|in|since|from|features)\b"
    r"|^\[?v?\d+\.\d+\.[\dx]|^\[?(?:v|version |release )\d|^[a-z]+-\d+\.\d",
    re.IGNORECASE,
)
_PAST_WORDING = pattern(
    r"\b(?:deprecat\w+|former(?:ly)?|previously|obsolete\w*|legacy|superseded|no longer|removal"
    r"|(?:was|were|been|now|got|we) (?:\w+ )?(?:removed|renamed|replaced|dropped|deleted|moved)"
    r"|(?:removed|renamed|dropped) (?:in|to|as of|since)|will be (?:removed|renamed|dropped)"
    r"|(?:is|are) (?:removed|gone)(?=\W*$|[.,;:])|(?<=[(\[*])(?:removed|renamed)"
    r"|used to (?:be|have)|(?:old(?:er)?|earlier|previous) (?:name|way|version|release|api|style)s?"
    r"|the old(?=\s\s)|(?:before|until|up to|prior to) (?:\w+ )?v?\d+\.\d|historical\w*|originally"
    r"|was called|there is no(?=\s\s)|replace with|new name|does ?n[o']t exist"
    r"|version(?:added|changed|removed)|changed in)\b",
    re.IGNORECASE,
)
_WARNS_AGAINST = pattern(r"(?i)\b(?:instead of|rather than|not|never|don't|no|avoid)(?: \w+)? \W*$")
_CHECKED_BOX = pattern(r"\s*[-*+] \[[xX]\]")  # What is done belongs to the past.
_OPENS_A_REMARK = pattern(r"\s*(?:\.\. |!!! |\?\?\? |/// )")
_TABLE_BORDER = pattern(r"\s*(?:=+ +=|\+-+)")
_SENTENCE_END = pattern(r"(?<=[.!?])\s+(?=[A-Z`:*\[])")
_LINES_SEARCHED = 200


class Section(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def line(self) -> int: ...
    @property
    def end_line(self) -> int: ...


def version_folder_of(path: str) -> tuple[str, str] | None:
    """For `docs/2.x/a.md`, the folder that holds versions, `docs/`, and the version, `2.x`."""
    found = _VERSION_FOLDER.match(path)
    return (found["parent"], found["version"]) if found else None


def is_past_document(path: str) -> bool:
    """A changelog, a guide to upgrading, a proposal, a post, or the manual of an old version."""
    return _PAST_PATH.search(path) is not None


class PastPassages:
    """Those of one document. Lines count from 1."""

    def __init__(
        self, lines: Sequence[str], sections: Sequence[Section], code_lines: Container[int]
    ) -> None:
        self._lines, self._code_lines = lines, code_lines
        self._sections = [each for each in sections if _PAST_HEADING.search(each.title)]

    def holds(self, line: int, text: str) -> bool:
        """Whether a reference, written as `text` on this line, lies in one."""
        if any(section.line <= line <= section.end_line for section in self._sections):
            return True
        own_line = self._lines[line - 1]
        if _CHECKED_BOX.match(own_line) or _WARNS_AGAINST.search(own_line.partition(text)[0]):
            return True
        around = [*self._sentences_near(line, text), *self._remarks_above(line)]
        return any(_PAST_WORDING.search(without_code_spans(each)) for each in around)

    def _sentences_near(self, line: int, text: str) -> list[str]:
        """Its own and the next. For code and lists, also the sentence that leads to them."""
        block = paragraph_at(self._lines, line)
        if line in self._code_lines:
            return [self._lines[line - 1], self._introduction(line)]
        sentences = _SENTENCE_END.split(" ".join(self._lines[number - 1] for number in block))
        near = [
            sentence
            for previous, sentence in zip(["", *sentences], sentences, strict=False)
            if text in sentence or text in previous
        ]
        first_line = self._lines[block.start - 1]
        if LIST_ITEM_OR_ROW.match(first_line) or _TABLE_BORDER.match(first_line):
            near.append(self._introduction(block.start))
        return near

    def _introduction(self, line: int) -> str:
        """The last sentence of the prose above a list or a code block, or a table's header."""
        for number in range(line - 1, max(line - _LINES_SEARCHED, 0), -1):
            text = self._lines[number - 1]
            if text.lstrip().startswith("|") and "|" not in self._lines[number - 2]:
                return text
            if text.strip() and number not in self._code_lines:
                block = [self._lines[each - 1] for each in paragraph_at(self._lines, number)]
                if not LIST_ITEM_OR_ROW.match(block[0]):
                    return _SENTENCE_END.split(" ".join(block))[-1]
        return ""

    def _remarks_above(self, line: int) -> list[str]:
        """The directives that enclose a line, such as `.. deprecated::` or `!!! warning`."""
        found = []
        depth = indentation(self._lines[line - 1])
        for text in reversed(self._lines[max(line - _LINES_SEARCHED, 0) : line - 1]):
            if text.strip() and indentation(text) < depth:
                depth = indentation(text)
                if _OPENS_A_REMARK.match(text):
                    found.append(text)
        return found
