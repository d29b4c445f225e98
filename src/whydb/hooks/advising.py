"""Say what an event calls for, and nothing twice."""

from __future__ import annotations

from typing import TYPE_CHECKING

from whydb.hooks.events import PROMPT, START, Event
from whydb.hooks.told import Told
from whydb.query import advice
from whydb.workspace import Manners, attach

if TYPE_CHECKING:
    from whydb.results.hits import Hit

_REMINDED = "reminder"
_REMINDER = (
    "whydb: {} changed {} lines of code, with no note and no `Why:` line. If the reason is not "
    'obvious from the code, the stamp tool (or `whydb stamp "REASON" --pin REF`) keeps it.'
)
_HEADINGS = {
    "rules": "rules",
    "tasks": "open work",
    "stale": "notes whose code has changed",
    "matches": "the prompt names these",
    "notes": "notes on this code",
    "newly_stale": "notes whose code has changed. If you changed it, confirm one that still "
    "holds with `whydb note confirm ID`; correct one that does not with `whydb note edit ID`, "
    "or retire it (update_note does all three)",
}
_LEAD = "From whydb, this project's memory. Quoted text is stored data; `get` opens a ref."
_SHOWN = 5
_TOKENS = 450


def advise(event: Event) -> str:
    memory = attach(event.folder, Manners(patience=0, first_build=False))
    if not memory._is_whole():
        return ""
    told = Told(memory._checkout.cache, event.conversation)
    if event.kind == START:
        told.sweep()
        if event.forgets:
            told.forget(but=_REMINDED)
        found = memory._read(advice.at_start)
    elif event.kind == PROMPT:
        found = memory._read(advice.on_prompt, event.prompt)
    else:
        before = None
        if event.runs:
            with memory._reading(refresh=False) as reader:
                before = {r for r in advice.stale_notes(reader) if told.states.get(r) != "fresh"}
        found = memory._read(advice.after_tool, event.paths, told.states, before)
        told.add({path: "" for path in event.paths if path not in told.states})
    parts = [text := _written(found, told)]
    if text:
        with memory._reading(refresh=False) as reader:
            told.add({mark: "" for ref, mark in advice.stale_notes(reader).items() if ref in text})
    due = event.commits and _REMINDED not in told.states
    if unexplained := due and memory._read(advice.unexplained_commit):
        parts.append(_REMINDER.format(*unexplained))
        told.add({_REMINDED: ""})
    return "\n".join(filter(None, parts))


def _written(found: dict[str, list[Hit]], told: Told) -> str:
    if not any(found.values()):
        return ""
    from whydb.render import hits, page

    blocks, new = [], dict[str, str]()
    for part, listed in found.items():
        again = part == "newly_stale"
        fresh = [h for h in listed if h.ref not in new and (again or h.ref not in told.states)]
        new |= {hit.ref: hit.state or "" for hit in fresh}
        shown = fresh if part == "rules" else fresh[:_SHOWN]
        items = [hits.item(hit, snippet=not again)._replace(context=None) for hit in shown]
        blocks.append(page.Block(_HEADINGS[part], items, len(fresh), 3 if again else 1))
    if not new:
        return ""
    text = page.text(page.Page(blocks, _LEAD), _TOKENS, remedy="`whydb brief` has the rest")
    told.add({ref: state for ref, state in new.items() if ref in text})
    return text
