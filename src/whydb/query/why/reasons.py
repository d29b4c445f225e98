"""What speaks of some code besides its commits' messages."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from whydb import refs
from whydb.deferred import deferred
from whydb.query.shared import edges
from whydb.query.shared.attached import attached
from whydb.query.shared.entries import Entry
from whydb.query.shared.hits import commit_hit, make_hit
from whydb.query.shared.pull_requests import pull_request_of
from whydb.query.shared.reader import Reader
from whydb.query.shared.trails import Trails
from whydb.query.why.addresses import address_of_request
from whydb.query.why.companions import written_along
from whydb.refs import Location, RefKind
from whydb.render.safe import one_line
from whydb.results.hits import Hit, HitKind
from whydb.sources.files.text import SOFT_BREAK
from whydb.sources.git import messages
from whydb.storage.memos import digest

if TYPE_CHECKING:
    from whydb.lineage import comments
else:
    comments = deferred("whydb.lineage.comments")

_COMMENT_CHARACTERS = 300


def in_the_project(reader: Reader, trails: Trails, location: Location) -> list[Hit]:
    """The notes that are pinned there, and the comment above."""
    return [*notes_on(reader, location), *_comment(reader, trails, location)]


def of_commits(reader: Reader, location: Location, entries: Sequence[Entry]) -> list[Hit]:
    """Their pull requests, and what else they wrote."""
    around = reader.index.symbols.around(location) if location.kind is RefKind.LINES else None
    name = around.short if around else location.short
    found: dict[tuple[str, str], Hit] = {}
    for entry in entries:
        words = sorted({name, *entry.words})
        companions = written_along(reader, entry.commit, path=location.path, words=words)
        for hit in (*_pull_request(reader, entry), *companions):
            found.setdefault((hit.kind, hit.ref), hit)
    return list(found.values())


def notes_on(reader: Reader, location: Location) -> list[Hit]:
    """Also the documents that pin the code, or that a note's edge names."""
    around = reader.index.symbols.around(location) if location.kind is RefKind.LINES else None
    subject = around.location if around else location
    tied = attached(reader, [subject], edges.of_code(reader, [subject]))
    pinned_rules = [hit for hit in tied.rules if hit.id and _is_pinned_on(reader, hit, location)]
    notes = [hit for hit in tied.notes if not hit.id or _is_pinned_on(reader, hit, location)]
    return [*pinned_rules, *notes, *tied.commits]


def _is_pinned_on(reader: Reader, hit: Hit, location: Location) -> bool:
    note = reader.index.notes.with_id(hit.id or "")
    pins = reader.index.notes.pins(note.key) if note else []
    return any(
        pin.path == location.path
        and (not pin.line or location.overlaps(pin.line, pin.end_line or 0))
        for pin in pins
    )


def _comment(reader: Reader, trails: Trails, location: Location) -> Iterator[Hit]:
    if location.kind is RefKind.FILE or not reader.index.files.language_of(location.path):
        return
    if SOFT_BREAK in "".join(reader.lines(location.path, location.line, location.line)):
        return  # The comments on that line may be about any of the code that shares it.
    key = ("comment", tuple(location), digest(reader.text(location.path) or ""))
    if (stored := reader.index.memos.get(key)) is None:
        version = trails.in_work_tree(location.path)
        stored = json.dumps(comments.about(version, location.line, location.end_line))
        reader.index.memos.offer(key, stored)
    for line, end_line, text in json.loads(stored):
        yield make_hit(
            reader,
            ref=refs.of_lines(location.path, line, end_line),
            kind=HitKind.COMMENT.value,
            path=location.path,
            line=line,
            end_line=end_line,
            title="",
            snippet=one_line(text, _COMMENT_CHARACTERS),
        )


def _pull_request(reader: Reader, entry: Entry) -> Iterator[Hit]:
    """One that was squashed is the commit itself."""
    request = pull_request_of(reader, entry.commit)
    if request and request.commit != entry.commit:
        address = address_of_request(reader, request)
        yield commit_hit(
            reader,
            request.commit,
            kind=HitKind.PULL_REQUEST.value,
            title=f"{request.label} {request.title}".strip(),
            snippet=messages.excerpt(request.title, request.body, words=entry.words),
            links=(address,) if address else None,
            via=f"brought in {refs.of_commit(entry.commit.sha)}",
        )
