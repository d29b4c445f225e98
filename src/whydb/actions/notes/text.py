"""A note that was just written, as text."""

from whydb.actions.notes.result import SavedNote
from whydb.render import hits
from whydb.render.notes import describe, headline
from whydb.render.page import ROOMY, Block, Item, Page
from whydb.render.safe import name, one_line

_ON_SAME_CODE = "already on this code; retire or supersede any that this contradicts"


def saved(note: SavedNote) -> Page:
    if note.others:
        confirmed = [Item(headline(each)) for each in (note, *note.others)]
        return Page([Block("confirmed", confirmed)], budget=ROOMY)
    lines = [describe(note, every_pin=True)]
    lines += [f"  {edge.type} {name(edge.ref)}" for edge in note.edges]
    if note.anchors:
        lines.append(f"  anchors: {one_line(', '.join(note.anchors))}")
    lines.append(f"  revision {note.revision}")
    lines.append(f"  in {name(note.path or '')}")
    how_to_pin = f"not pinned; to pin it: whydb note edit {note.id} --pin REF"
    similar = {hit.ref for hit in note.similar}
    on_same_code = [hit for hit in note.on_same_code if hit.ref not in similar]
    unlisted = note.totals.get("on_same_code", 0) - len(note.on_same_code)
    blocks = [
        Block(how_to_pin, [Item(name(ref)) for ref in note.suggested_pins]),
        hits.block("much like these, which stay as they are", note.similar),
        hits.block(_ON_SAME_CODE, on_same_code, len(on_same_code) + unlisted, share=2.0),
    ]
    return Page(blocks, "\n".join(lines))
