"""Literal checks on pinned code."""

import re
from collections.abc import Iterable, Sequence

from whydb.kinds import CheckType
from whydb.sources.notes.records import TypedValue


def failing(checks: Iterable[TypedValue], texts: Sequence[str | None]) -> list[TypedValue]:
    """`texts` has each pin's code, or None for code that is missing and may well hold the text."""
    found = [_plain(text) for text in texts if text is not None]
    all_found = bool(texts) and len(found) == len(texts)
    failed = []
    for check in checks:
        present = any(map(_pattern(check.value).search, found))
        fails = present if check.type == CheckType.ABSENT else all_found and not present
        if fails:
            failed.append(check)
    return failed


def _pattern(wanted: str) -> re.Pattern[str]:
    """A number is matched whole: `retries=3` is not in `retries=30`."""
    text = _plain(wanted)
    before = r"(?<!\d)" if text[:1].isdigit() else ""
    after = r"(?![._]?\d)" if text[-1:].isdigit() else ""
    return re.compile(before + re.escape(text) + after)


def _plain(text: str) -> str:
    """Without what a formatter changes: spacing, the kind of quotes, and trailing commas."""
    text = " ".join(text.replace("'", '"').split())
    return re.sub(r",(?=[)\]}])", "", re.sub(r"(?<!\w) | (?!\w)", "", text))
