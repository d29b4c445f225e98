"""The commits that a query names by a hash, or by the number of an issue or a pull request."""

import re
from collections.abc import Iterator

from whydb.patterns import pattern
from whydb.query.shared.reader import Reader
from whydb.storage.fulltext import Corpus, phrase_of
from whydb.storage.history import Commit

BY_HASH = "named by its hash"

# Not the end of a version, as in "7.1+abc1234".
_HASH = pattern(r"(?<![\w+-])(?<!\+/)[0-9a-fA-F]{7,64}(?![\w-])")
_BEFORE_A_NUMBER = r"(?i:#|!|\bGH-|\b(?:issues?|pull|pull request|PR|bug)[ /:]{1,2})"
# Not the frame of a stack, as in "#12 0x7f…".
_NUMBER = pattern(rf"{_BEFORE_A_NUMBER}([1-9][0-9]{{0,8}})(?![\w]|\.\d|\s+0x)")
_LEAST_IN_A_REPORT = 100  # In a report, a lower number mostly counts something else.
_CLUES = 10


def named_by(reader: Reader, text: str, *, is_report: bool) -> dict[Commit, str]:
    """Each with the words by which it is named."""
    history, found = reader.index.history, {}
    for written in list(dict.fromkeys(_HASH.findall(text)))[:_CLUES]:
        for commit in filter(None, map(history.with_sha, history.shas_starting(written.lower()))):
            found[commit] = BY_HASH
    numbers = [text.strip()] if text.strip().isdecimal() else _NUMBER.findall(text)
    for number in list(dict.fromkeys(numbers))[:_CLUES]:
        if len(number) < 10 and (not is_report or int(number) >= _LEAST_IN_A_REPORT):
            for commit in _mentioning(reader, number):
                found.setdefault(commit, f"names #{number}")
                for merged in history.brought_by(commit):
                    found.setdefault(merged, f"merged with #{number}")
    return found


def _mentioning(reader: Reader, number: str) -> Iterator[Commit]:
    mention = re.compile(rf"{_BEFORE_A_NUMBER}{number}(?!\w|\.\d)")
    rows = reader.index.text.rows_with(Corpus.COMMITS, [phrase_of(number)])
    history = reader.index.history
    for commit in (*history.with_ids(rows), *history.bare_merges_with(number)):
        if mention.search(f"{commit.subject}\n{commit.body}"):
            yield commit
