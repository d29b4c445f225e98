"""Judge the pins of notes and of documents, and store the verdicts."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from whydb.drift import checks, states
from whydb.drift.spots import Spot
from whydb.drift.verdicts import Verdict, judge
from whydb.index.pins import baselines
from whydb.index.pins.worktree import WorkTree
from whydb.index.store import IN
from whydb.sources.notes.records import Pin, unpack


class _Judged(NamedTuple):
    ref: str  # As written.
    pin: Pin | None  # With a fingerprint; None if it has none and no commit can give one.
    verdict: Verdict
    derived: bool = False


def judge_notes(tree: WorkTree, keys: Collection[int]) -> None:
    sql = f"SELECT key, path, private, record FROM notes WHERE key {IN} AND settled"
    notes = [(unpack(row[3]), row[0], row[1], row[2]) for row in tree.db.rows(sql, list(keys))]
    tree.expect(tree.spot_of(pin.ref).path for note, *_ in notes for pin in note.pins)
    # In the order of their files, each of which is then parsed once.
    for note, key, path, private in sorted(notes, key=lambda row: row[0].pins[:1]):
        tree.consulted.clear()
        tree.carrier = None if private else path
        judged = [_judge_pin(tree, pin, quickly=not note.checks) for pin in note.pins]
        texts = [_text_of(tree, each.verdict.spot) for each in judged] if note.checks else []
        failed = [str(check) for check in checks.failing(note.checks, texts)]
        state = "broken" if failed else states.worst(each.verdict.state for each in judged)
        sql = "UPDATE notes SET state = ?, failed = ? WHERE key = ?"
        tree.db.run(sql, state, failed, key)
        _store(tree, "pins", "note_key", key, judged)


def judge_documents(tree: WorkTree, file_ids: Collection[int]) -> None:
    """A document is taken to have been right at its own last commit."""
    for file_id, path in tree.db.rows(f"SELECT id, path FROM files WHERE id {IN}", list(file_ids)):
        tree.consulted.clear()
        tree.carrier = path
        sha = next((row[0] for row in tree.commits_of(path, 1)), None)
        judged = []
        sql = "SELECT ref, explicit FROM document_refs WHERE file_id = ?"
        for ref, explicit in tree.db.rows(sql, file_id):
            if explicit or not _is_document(tree, ref):
                each = _judge_from(tree, ref, sha)
                # A link that led nowhere when it was written is no claim on code.
                if explicit or each.pin or each.verdict.spot:
                    judged.append(each)
        state = states.worst(each.verdict.state for each in judged) if judged else None
        tree.db.run("UPDATE documents SET state = ? WHERE file_id = ?", state, file_id)
        _store(tree, "document_pins", "file_id", file_id, judged)


def _is_document(tree: WorkTree, ref: str) -> bool:
    return tree.spot_of(ref).path.lower().endswith((".md", ".mdx", ".rst"))


def _judge_pin(tree: WorkTree, pin: Pin, quickly: bool) -> _Judged:
    if not pin.fingerprint:
        sha = tree.revisions.introduced(pin.ref, tree.carrier) if tree.carrier else None
        return _judge_from(tree, pin.ref, sha)
    was = tree.spot_of(pin.ref)
    if quickly and pin.blob and pin.blob == tree.blob(was.path) and (spot := _indexed(tree, was)):
        tree.consulted.add(was.path)
        return _Judged(pin.ref, pin, Verdict("fresh", spot))
    return _Judged(pin.ref, pin, _verdict(tree, pin, was))


def _judge_from(tree: WorkTree, ref: str, sha: str | None) -> _Judged:
    """With no fingerprint and no commit to take one from, code that is there is still unknown."""
    if pin := baselines.at_commit(tree, ref, sha):
        return _Judged(ref, pin, _verdict(tree, pin, tree.spot_of(pin.ref)), derived=True)
    wanted = baselines.resolved(tree, ref)
    source = tree.source(wanted.path)
    spot = source.spot(wanted) if source else None
    reason = None if source else tree.why_unreadable(wanted.path)
    if spot:
        reason = "It has no fingerprint, and git has no commit that shows what it meant."
    return _Judged(ref, None, Verdict("unknown" if reason else "gone", spot, reason), derived=True)


def _verdict(tree: WorkTree, pin: Pin, was: Spot) -> Verdict:
    if tree.source(was.path) is None and (reason := tree.why_unreadable(was.path)):
        return Verdict("unknown", None, reason)
    from whydb.sources.code.syntax import TooSlowError

    try:
        return judge(pin, was, tree, tree.checkout.has_git)
    except TooSlowError:
        return Verdict("unknown", None, "Its file takes too long to parse.")


def _indexed(tree: WorkTree, was: Spot) -> Spot | None:
    """Where a pin lies in a file that has not changed, with no parse."""
    if was.kind == "lines":
        return was
    sql = {
        "file": "SELECT 1, lines FROM files WHERE path = ? AND ? = ''",
        "symbol": "SELECT min(line), max(end_line) FROM symbols WHERE path = ? AND name = ?",
        "section": """SELECT line, end_line FROM sections s JOIN files ON id = file_id
                      WHERE path = ? AND s.name = ?""",
    }[was.kind]
    line, end_line = tree.db.row(sql, was.path, was.name) or (0, 0)
    return was._replace(line=line, end_line=end_line) if line else None


def _text_of(tree: WorkTree, spot: Spot | None) -> str | None:
    source = spot and tree.source(spot.path)
    return source.text_of(spot) if source and spot else None


def _store(tree: WorkTree, table: str, column: str, owner: int, judged: Sequence[_Judged]) -> None:
    rows = []
    for ref, pin, (state, spot, reason), derived in judged:
        # A note on code that is gone still belongs to the file that held it.
        at = spot or tree.spot_of(pin.ref if pin else ref)
        place = (spot and spot.ref, at.path, at.name if at.kind == "symbol" else None)
        lines = (spot.line, spot.end_line) if spot else (None, None)
        basis = json.dumps(pin) if pin and derived else None
        rows.append((owner, ref, state, *place, *lines, reason, basis))
    db = tree.db
    db.run(f"DELETE FROM {table} WHERE {column} = ?", owner)
    db.many(f"INSERT INTO {table} VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    db.run(f"DELETE FROM watches WHERE {column} = ?", owner)
    db.many(
        f"INSERT INTO watches ({column}, event, subject, detail) VALUES (?, ?, ?, ?)",
        [(owner, *watch) for watch in _watches(tree, judged, always_derived=column == "file_id")],
    )


def _watches(
    tree: WorkTree, judged: Sequence[_Judged], always_derived: bool
) -> set[tuple[str, str, str]]:
    found = {("edit", path, "") for path in tree.consulted}
    if tree.carrier and (always_derived or any(each.derived for each in judged)):
        found.add(("history", tree.carrier, ""))
    for ref, pin, (state, spot, _), _ in judged:
        was = tree.spot_of(pin.ref if pin else ref)
        if state == "changed" and spot:
            found.add(("blob", spot.path, tree.committed(spot.path)))
        if state in ("uncommitted", "unknown"):
            found.add(("commit", "", ""))
        if state != "fresh" and (spot is None or spot.path != was.path or was.kind == "lines"):
            name = pin.within.rpartition(".")[2] if pin and pin.within else was.short
            found.add(("words", name, " ".join(pin.words) if pin else ""))
        if tree.blob(was.path) is None:
            found.add(("history", was.path, ""))
    return found
