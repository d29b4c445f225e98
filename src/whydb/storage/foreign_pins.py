"""Read the pins that point into other repositories. Every read asks whether there are any."""

from typing import NamedTuple

from whydb.refs import SCHEME
from whydb.storage.connection import Db

# `0` is the character that follows `/`.
_FOREIGN = f"FROM pins WHERE path >= '{SCHEME}' AND path < '{SCHEME[:-1]}0'"


class ForeignPin(NamedTuple):
    note_key: int
    ref: str
    path: str
    state: str
    now: str | None


def exist(db: Db) -> bool:
    return db.exists(_FOREIGN)


def read(db: Db) -> list[ForeignPin]:
    return db.select(ForeignPin, f"{_FOREIGN} ORDER BY note_key, ref")
