"""Judge the pins of notes and of documents, and store the verdicts."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from whydb.drift import checks
from whydb.drift.verdicts import Doubt, Verdict, judge
from whydb.index.pins import baselines
from whydb.index.pins.worktree import WorkTree
from whydb.index.store import IN
from whydb.kinds import State, worst
from whydb.refs import Location, RefKind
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
        texts = [_text_of(tree, each.verdict.location) for each in judged] if note.checks else []
        failed = [str(check) for check in checks.failing(note.checks, texts)]
        state = "broken" if failed else worst(each.verdict.state for each in judged)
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
                if explicit or each.pin or each.verdict.location:
                    judged.append(each)
        state = worst(each.verdict.state for each in judged) if judged else None
        tree.db.run("UPDATE documents SET state = ? WHERE file_id = ?", state, file_id)
        _store(tree, "document_pins", "file_id", file_id, judged)


def _is_document(tree: WorkTree, ref: str) -> bool:
    return tree.spot_of(ref).path.lower().endswith((".md", ".mdx", ".rst"))


def _judge_pin(tree: WorkTree, pin: Pin, quickly: bool) -> _Judged:
    if not pin.fingerprint:
        sha = tree.revisions.introduced(pin.ref, tree.carrier) if tree.carrier else None
        return _judge_from(tree, pin.ref, sha)
    was = tree.spot_of(pin.ref)
    if (
        quickly
        and pin.blob
        and pin.blob == tree.blob(was.path)
        and (location := _indexed(tree, was))
    ):
        tree.consulted.add(was.path)
        return _Judged(pin.ref, pin, Verdict(State.FRESH, location))
    return _Judged(pin.ref, pin, _verdict(tree, pin, was))


def _judge_from(tree: WorkTree, ref: str, sha: str | None) -> _Judged:
    """With no fingerprint and no commit to take one from, code that is there is still unknown."""
    if pin := baselines.at_commit(tree, ref, sha):
        return _Judged(ref, pin, _verdict(tree, pin, tree.spot_of(pin.ref)), derived=True)
    wanted = baselines.resolved(tree, ref)
    source = tree.source(wanted.path)
    location = source.find(wanted) if source else None
    reason = None if source else tree.why_unreadable(wanted.path)
    if location:
        reason = Doubt.NO_FINGERPRINT
    return _Judged(
        ref, None, Verdict(State.UNKNOWN if reason else State.GONE, location, reason), derived=True
    )


def _verdict(tree: WorkTree, pin: Pin, was: Location) -> Verdict:
    if tree.source(was.path) is None and (reason := tree.why_unreadable(was.path)):
        return Verdict(State.UNKNOWN, None, reason)
    from whydb.sources.code.syntax import TooSlowError

    try:
        return judge(pin, was, tree, tree.checkout.has_git)
    except TooSlowError:
        return Verdict(State.UNKNOWN, None, Doubt.TOO_SLOW)


def _indexed(tree: WorkTree, was: Location) -> Location | None:
    """Where a pin lies in a file that has not changed, with no parse."""
    if was.kind is RefKind.LINES:
        return was
    sql = {
        "file": "SELECT 1, lines FROM files WHERE path = ? AND ? = ''",
        "symbol": "SELECT min(line), max(end_line) FROM symbols WHERE path = ? AND name = ?",
        "section": """SELECT line, end_line FROM sections s JOIN files ON id = file_id
                      WHERE path = ? AND s.name = ?""",
    }[was.kind]
    line, end_line = tree.db.row(sql, was.path, was.name) or (0, 0)
    return was._replace(line=line, end_line=end_line) if line else None


def _text_of(tree: WorkTree, location: Location | None) -> str | None:
    source = location and tree.source(location.path)
    return source.text_of(location) if source and location else None


def _store(tree: WorkTree, table: str, column: str, owner: int, judged: Sequence[_Judged]) -> None:
    rows = []
    for ref, pin, (state, location, reason), derived in judged:
        # A note on code that is gone still belongs to the file that held it.
        at = location or tree.spot_of(pin.ref if pin else ref)
        place = (location and location.ref, at.path, at.name if at.kind is RefKind.SYMBOL else None)
        lines = (location.line, location.end_line) if location else (None, None)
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
    for ref, pin, (state, location, _), _ in judged:
        was = tree.spot_of(pin.ref if pin else ref)
        if state == "changed" and location:
            found.add(("blob", location.path, tree.committed(location.path)))
        if state in ("uncommitted", "unknown"):
            found.add(("commit", "", ""))
        if state != "fresh" and (
            location is None or location.path != was.path or was.kind is RefKind.LINES
        ):
            name = pin.within.rpartition(".")[2] if pin and pin.within else was.short
            found.add(("words", name, " ".join(pin.words) if pin else ""))
        if tree.blob(was.path) is None:
            found.add(("history", was.path, ""))
    return found
