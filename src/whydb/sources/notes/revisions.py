"""A note's revision: a digest of what is written, and one of its pinned code."""

from typing import NamedTuple

from whydb.sources.files.text import blob_id


class Revision(NamedTuple):
    text: str
    code: str  # Empty for a note without pins.

    def __str__(self) -> str:
        return f"{self.text}-{self.code}" if self.code else self.text


def parse_revision(written: str) -> Revision:
    text, _, code = written.partition("-")
    return Revision(text=text, code=code)


def digest(data: bytes) -> str:
    return blob_id(data)[:10]
