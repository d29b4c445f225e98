"""A list of notes as text."""

from whydb.query.notes.result import NoteList
from whydb.render.notes import describe
from whydb.render.page import ROOMY, Block, Item, Page


def notes(found: NoteList) -> Page:
    items = [Item(describe(note, every_pin=True)) for note in found.notes]
    empty = 'No notes. Write one with `whydb stamp "TITLE" --pin REF`.'
    return Page([Block("", items, found.totals["notes"])], empty=empty, budget=ROOMY)
