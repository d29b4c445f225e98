"""Make the whole record of a note."""

import json
from collections.abc import Iterable

from whydb import refs
from whydb.query.shared.reader import Reader
from whydb.results.notes import Check, Edge, Note, PinState
from whydb.sources.notes.records import unpack
from whydb.storage.notes import StoredPin


def load_note(reader: Reader, key: int) -> Note:
    notes = reader.index.notes
    stored = notes.get_and_request_pins(key)
    written, failing = unpack(stored.record), json.loads(stored.failed)
    return Note(
        id=stored.id,
        ref=stored.ref,
        kind=stored.kind.value,
        title=stored.title,
        body=stored.body,
        anchors=written.anchors or tuple(notes.anchors(key)),
        edges=tuple(Edge(edge.type.value, edge.target) for edge in notes.edges(key)),
        checks=tuple(Check(c.type, c.value, passes=str(c) not in failing) for c in written.checks),
        tier=stored.tier.value,
        private=stored.private,
        path=stored.path,
        author=stored.author,
        created=stored.created,
        status=stored.status.value,
        state=stored.state.value,
        pins=pin_states(notes.pins(key)),
        revision=stored.revision,
        confirmed=written.confirmed or None,
        successor=stored.successor and refs.of_note(stored.successor),
        commit=stored.sha and refs.of_commit(stored.sha),
    )


def pin_states(pins: Iterable[StoredPin]) -> tuple[PinState, ...]:
    return tuple(
        PinState(
            ref=pin.ref,
            now=pin.now,
            state=pin.state.value,
            path=pin.path,
            line=pin.line,
            end_line=pin.end_line,
            reason=pin.reason,
        )
        for pin in pins
    )
