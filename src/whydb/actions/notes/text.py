"""A note that was just written, as text."""

from whydb.actions.notes.result import SavedNote
from whydb.render import hits
from whydb.render.notes import describe
from whydb.render.page import Block, Item, Page
from whydb.render.safe import name, one_line


def saved(note: SavedNote) -> Page:
    lines = [describe(note, every_pin=True)]
    lines += [f"  {edge.type} {name(edge.ref)}" for edge in note.edges]
    if note.anchors:
        lines.append(f"  anchors: {one_line(', '.join(note.anchors))}")
    lines.append(f"  revision {note.revision}")
    lines.append(f"  in {name(note.path or '')}")
    how_to_pin = f"not pinned; to pin it: whydb note edit {note.id} --pin REF"
    blocks = [
        Block(how_to_pin, [Item(name(ref)) for ref in note.suggested_pins]),
        hits.block("much like these, which stay as they are", note.similar),
    ]
    return Page(blocks, "\n".join(lines))
