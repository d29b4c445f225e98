"""Add to a search what the typed edges of its top hits lead to."""

from dataclasses import replace

from whydb.caps import Totals
from whydb.kinds import NoteKind
from whydb.query.search.ranked import Track
from whydb.query.shared import edges
from whydb.query.shared.edges import Link
from whydb.query.shared.hits import indexed_path, make_hit
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.results.hits import Hit, HitKind

_TOP_HITS = 3
_AHEAD = 2  # How many of a track's own hits stay ahead of what is linked.
_TRACK_OF_KIND = {"commit": Track.HISTORY, NoteKind.TASK: Track.TASKS}


def add(reader: Reader, tracks: dict[Track, tuple[Hit, ...]], totals: Totals, limit: int) -> None:
    """Notes, documents and commits join their own tracks, and code joins the blast radius."""
    linked_by_track: dict[Track, dict[str, Hit]] = {}
    for link in _links(reader, tracks):
        if hit := edges.knowledge_hit(reader, link):
            track = _TRACK_OF_KIND.get(hit.kind, Track.KNOWLEDGE)
        else:
            hit, track = _code_hit(reader, link), Track.BLAST
        linked_by_track.setdefault(track, {}).setdefault(hit.ref, hit)
    for track in linked_by_track.keys() & tracks.keys():
        linked = linked_by_track[track]
        own = [
            replace(h, via=linked.pop(h.ref).via, weak=None) if h.ref in linked else h
            for h in tracks[track]
        ]
        ahead = 0 if track is Track.BLAST else _AHEAD
        merged = [*own[:ahead], *linked.values(), *own[ahead:]]
        tracks[track] = totals.cut(track.value, merged, limit, total=totals[track] + len(linked))


def _links(reader: Reader, tracks: dict[Track, tuple[Hit, ...]]) -> list[Link]:
    code = [
        Location(
            RefKind.SYMBOL, indexed_path(hit), hit.symbol or "", hit.line or 0, hit.end_line or 0
        )
        for hit in tracks.get(Track.CODE, ())[:_TOP_HITS]
    ]
    note_ids = [hit.id for hit in tracks.get(Track.KNOWLEDGE, ())[:_TOP_HITS] if hit.id]
    keys = [note.key for note in map(reader.index.notes.with_id, note_ids) if note]
    return [*edges.of_notes(reader, keys), *edges.of_code(reader, code)]


def _code_hit(reader: Reader, link: Link) -> Hit:
    end = link.location
    return make_hit(
        reader,
        ref=link.ref,
        kind=HitKind.EDGE.value,
        path=link.path,
        title="",
        via=str(link.reason),
        line=end.line if end else None,
        end_line=end.end_line if end else None,
        state=link.state,
    )
