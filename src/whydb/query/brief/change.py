"""The brief of a change: what it touches, and what it may have left behind."""

from collections.abc import Iterator, Sequence

from whydb.drift import touched
from whydb.index.linking import keys
from whydb.index.pins.worktree import WorkTree
from whydb.query.brief.attached import attached
from whydb.query.brief.code import assemble, companions
from whydb.query.calls.sites import calls_to
from whydb.query.code.ranking import span_hit
from whydb.query.drift import drift
from whydb.query.drift_since import Since
from whydb.query.impact.answer import is_runnable, reach
from whydb.query.notes import find_note, note_hit
from whydb.query.reader import Reader, check_limit
from whydb.query.targets import Target, locate, some
from whydb.results.briefing import Brief, Related

_MOST_FILES = 100
_MOST_SYMBOLS = 60


def brief(reader: Reader, since: str, limit: int, private: bool) -> Brief:
    check_limit(limit)
    change, tree = Since(reader, since), WorkTree(reader.db, reader.checkout)
    paths = sorted(p for p in change.files if p.isprintable() and not p.startswith(".whydb/"))
    present = [path for path in paths if tree.blob(path) is not None]
    if len(paths) > _MOST_FILES:
        reader.warn(f"Only {_MOST_FILES} of the {len(paths)} changed files are looked into.")
    symbols: list[Target] = []
    removed: list[tuple[str, str]] = []
    for path in paths[:_MOST_FILES]:
        old, new = tree.at(change.base, change.renamed.get(path) or path), tree.source(path)
        locations = touched.symbols(old, new) if new else []
        symbols += [locate(reader, location.ref) for location in locations]
        if old and path not in change.renamed.values():
            removed += [(path, n) for n in old.definitions if not (new and n in new.definitions)]
    if len(symbols) > _MOST_SYMBOLS:
        reader.warn(
            f"Callers are sought for {_MOST_SYMBOLS} of the {len(symbols)} touched symbols."
        )
    files = [locate(reader, path) for path in present[:_MOST_FILES]]
    narrow = [*symbols, *(each for each in files if all(s.path != each.path for s in symbols))]
    whole, near = (
        reach(reader, files, 1, private),
        reach(reader, narrow[:_MOST_SYMBOLS], 1, private),
    )
    tied = attached(reader, narrow, near.links, private)
    stale = [
        note_hit(reader, find_note(reader, note.id), via="this change made it stale")
        for note in drift(reader, False, since, False, private).notes
    ]
    own_tests = [
        Related(ref=p, path=p, score=1.0, reasons=("changed",)) for p in present if is_runnable(p)
    ]
    tests = {each.path: each for each in reversed([*own_tests, *near.tests, *whole.tests[:3]])}
    needs = [each for each in near.files if "edge" in near.ties[each.path].signals or each.state]
    return assemble(
        "diff",
        limit,
        {"symbols": len(symbols)},
        summary=_summary(change.base, len(paths), len(symbols), [name for _, name in removed]),
        rules=tied.rules,
        tasks=tied.tasks,
        notes=stale + [hit for hit in tied.notes if all(hit.ref != s.ref for s in stale)],
        changed=[
            Related(ref=p, path=p, reasons=() if p in present else ("gone, or not indexed",))
            for p in paths
        ],
        symbols=[span_hit(reader, target.spans[0]) for target in symbols[:limit]],
        blast=[
            *_orphans(reader, removed),
            *(each for each in needs if each.path not in tests and each.path not in paths),
            *_untouched_callers(reader, symbols[:_MOST_SYMBOLS]),
        ],
        companions=[each for each in companions(whole) if each.path not in paths],
        tests=sorted(tests.values(), key=lambda each: (not each.state, -each.score, each.path)),
    )


def _summary(base: str, files: int, symbols: int, removed: Sequence[str]) -> str:
    text = f"{files} file{'s' * (files != 1)} and {symbols} symbol{'s' * (symbols != 1)}"
    outermost = [name for name in removed if name.rpartition(".")[0] not in removed]
    gone = f" Removed: {some(outermost, 5)}." if outermost else ""
    return f"{text} changed since {base[:10]}.{gone}"


def _untouched_callers(reader: Reader, symbols: Sequence[Target]) -> list[Related]:
    spans = {span for target in symbols for span in target.spans}
    found: dict[str, Related] = {}
    name = "SELECT name FROM spans WHERE id = ?"
    for site in sorted(calls_to(reader, spans).sites, key=lambda site: not site.resolved):
        role = reader.db.value("SELECT role FROM files WHERE path = ?", site.path)
        if site.caller not in spans and role != "test":
            caller = reader.db.value(name, site.caller)
            ref = f"{site.path}::{caller}" if caller else f"{site.path}:{site.line}"
            verb = "calls" if site.resolved else "may call"
            reasons = (f"{verb} {reader.db.value(name, site.callee)}",)
            found.setdefault(ref, Related(ref=ref, path=site.path, line=site.line, reasons=reasons))
    return list(found.values())


def _orphans(reader: Reader, removed: Sequence[tuple[str, str]]) -> Iterator[Related]:
    """Files that still use the name of a removed symbol.

    Where something else bears that name, only those count that import the file it was in, and no
    file that it may have moved to.
    """
    db = reader.db
    importers = """SELECT file_id FROM imports JOIN files ON id = target_id
                   WHERE path IN (SELECT value FROM json_each(?))"""
    naming = "SELECT path, id FROM used_names JOIN files ON id = file_id WHERE checksum = ?"
    for home, name in removed[: 5 * _MOST_SYMBOLS]:
        short = name.rpartition(".")[2]
        files, reason = db.rows(naming, keys.checksum(short)), f"names {short}, which is removed"
        if namesakes := db.rows("SELECT path, name FROM symbols WHERE short = ?", short):
            moved = [path for path, other in namesakes if other == name]
            near = set(db.column(importers, [home])) - set(db.column(importers, moved))
            files = [row for row in files if row[1] in near and row[0] not in moved]
            reason = f"names {short}, and may mean the removed {name}"
        for path, _ in sorted(files):
            yield Related(ref=path, path=path, reasons=(f"still {reason}",))
