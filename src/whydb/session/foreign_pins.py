"""Keep the verdicts on pins into other repositories current.

A refresh knows only its own repository, and leaves such a pin unknown. It is judged afterwards, and
again whenever the other repository's index has changed, or that repository has come or gone.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from whydb import refs
from whydb.deferred import deferred
from whydb.errors import WhydbError
from whydb.sources.checkout import Checkout
from whydb.storage import foreign_pins as stored
from whydb.storage.connection import Db
from whydb.storage.memos import digest
from whydb.storage.reader import IndexReader

if TYPE_CHECKING:
    from whydb.index.notes import verdicts
    from whydb.pins import worktree
    from whydb.session.session import Session
else:
    verdicts = deferred("whydb.index.notes.verdicts")
    worktree = deferred("whydb.pins.worktree")

_JUDGED_AGAINST = "foreign pins"  # In `meta`, whose changes give the index no new stamp.


class _Present(NamedTuple):
    reader: IndexReader
    checkout: Checkout


def are_current(session: "Session", db: Db) -> bool:
    with _present(session, db) as others:
        return bool(db.meta(_JUDGED_AGAINST) == _circumstances(db, others))


def judge(session: "Session", db: Db) -> None:
    """The caller is writing."""
    with _present(session, db) as others:
        trees = {
            name: worktree.WorkTree(each.reader, each.checkout) for name, each in others.items()
        }
        keys = {pin.note_key for pin in stored.read(db)}
        verdicts.update_with_others(db, session.checkout, keys, trees)
        db.commit_so_far()  # That gives the stamp which the next read will see.
        db.set_meta(_JUDGED_AGAINST, _circumstances(db, others))


@contextmanager
def _present(session: "Session", db: Db) -> Iterator[dict[str, _Present]]:
    """Those of the pins' repositories that can be read here."""
    addresses = filter(None, (refs.split_address(pin.path) for pin in stored.read(db)))
    others = {}
    with ExitStack() as snapshots:
        for name in sorted({name for name, _ in addresses}):
            with suppress(WhydbError):
                other = session.of_linked(name)
                if other.context.builds or other.has_whole_index():
                    snapshot = snapshots.enter_context(other.snapshot_of_code())
                    others[name] = _Present(IndexReader(snapshot), other.checkout)
                    session.warnings += [f"In {name}: {each}" for each in other.warnings]
        yield others


def _circumstances(db: Db, others: dict[str, _Present]) -> str:
    stamps = {name: each.reader.stamp() for name, each in others.items()}
    return digest(repr((stored.read(db), IndexReader(db).stamp(), stamps)))
