"""The answer to `why` as text."""

from functools import partial
from os.path import commonprefix

from whydb.lineage.trail import Change
from whydb.query.why.result import Explained
from whydb.render import hits
from whydb.render.page import Block, Item, Page
from whydb.render.safe import clipped, name, one_line, quoted
from whydb.results.hits import Hit, HitKind

_TOKENS = 400
_TOKENS_FOR_A_LINE = 200  # Each so many in the budget buy one line of before, and one of after.
_LINE_WIDTH = 110
_TITLE_WIDTH = 220
_EXCERPT_WIDTH = 300
_LINKS = 2
_KIND_LABELS: dict[str, str] = {
    HitKind.PULL_REQUEST: "pull request",
    HitKind.COMMENT: "comment",
    HitKind.CHANGELOG: "changelog",
    HitKind.TEST: "test",
    HitKind.MANUAL: "manual",
}


def why(found: Explained) -> Page:
    return Page(
        [],
        lead=name(found.ref),
        empty="Nothing is known of where it came from.",
        budget=_TOKENS,
        blocks_within=partial(_blocks, found),
    )


def _blocks(found: Explained, tokens: int) -> list[Block]:
    """A commit stands once. Those that only renamed or moved the code come after the others."""
    lines = max(1, tokens // _TOKENS_FOR_A_LINE)
    origin = [found.origin] if found.origin else []
    shown_apart = {ref for hit in found.reverted for ref in (hit.ref, hit.reverted_by)}
    shown_apart.update(hit.ref for hit in origin)
    later = [hit for hit in found.changes if hit.ref not in shown_apart]
    later.sort(key=lambda hit: Change.CHANGED not in (hit.change or ()))
    unlisted = found.totals["changes"] - len(found.changes)
    later_total = len(later) + max(0, unlisted - len(origin))
    reasons = [hit for hit in found.reasons if not _adds_nothing(hit, [*later, *origin])]
    reasons_total = found.totals["reasons"] - len(found.reasons) + len(reasons)

    def commits(listed: list[Hit]) -> list[Item]:
        return [_commit(hit, lines) for hit in listed]

    reverted = [_reverted(hit, lines) for hit in found.reverted]
    return [  # Each list gets its first item in this order, as long as there is room.
        Block("written by", commits(origin)),
        Block("changed by", commits(later), later_total, share=1.6),
        Block("tried and reverted", reverted, found.totals["reverted"], share=0.6),
        Block("reasons", list(map(_reason, reasons)), reasons_total, share=1.2),
    ]


def _adds_nothing(reason: Hit, commits: list[Hit]) -> bool:
    """A pull request that has only the title of its commit, which links to it."""
    is_bare = reason.kind == HitKind.PULL_REQUEST and reason.links and not reason.snippet
    return bool(is_bare) and any(reason.title.endswith(commit.title) for commit in commits)


def _commit(hit: Hit, most_lines: int) -> Item:
    changes = hit.change or ()
    moves = " and ".join(
        each for each in changes if each not in (Change.CHANGED, Change.INTRODUCED)
    )
    remarks = [f"{moves} from {name(hit.came_from)}"] if hit.came_from else []
    remarks += [f"also as {', '.join(hit.copies)}"] if hit.copies else []
    after = hit.after or ""
    lines = [
        _head(hit, remarks),
        *_excerpt(hit, _EXCERPT_WIDTH if after or hit.before else _LINE_WIDTH),
    ]
    if Change.CHANGED in changes or after.count("\n") < 2 * most_lines:  # Not the top of much code.
        lines += _difference(hit.before or "", after, most_lines)
    return Item("\n".join([*lines, *_links(hit)]))


def _reverted(hit: Hit, most_lines: int) -> Item:
    """What was tried on other lines than those asked about comes without them."""
    lines = [_head(hit, [hit.via] if hit.via else [])]
    if not hit.via:
        lines += _difference(hit.before or "", hit.after or "", most_lines)
    lines += [f"  reverted by {hit.reverted_by}", *_excerpt(hit, _EXCERPT_WIDTH), *_links(hit)]
    return Item("\n".join(lines))


def _head(hit: Hit, remarks: list[str]) -> str:
    remark = f"  ({'; '.join(remarks)})" if remarks else ""
    head = f"{hit.ref}  {hit.date}  {quoted(hit.title, _TITLE_WIDTH)}{remark}"
    return f"{head}  {hits.age(hit.published)}".rstrip()


def _excerpt(hit: Hit, width: int) -> list[str]:
    return [f"  | {one_line(hit.snippet, width)}"] if hit.snippet else []


def _difference(before: str, after: str, most: int) -> list[str]:
    """Of long lines, the part where they start to differ."""
    old, new = (
        [line.strip() for line in text.split("\n") if line.strip()] for text in (before, after)
    )
    same = len(commonprefix([old[0], new[0]])) if old and new else 0  # noqa: RUF071 - no paths.
    if same > _LINE_WIDTH * 2 // 3:
        start = same - _LINE_WIDTH // 3
        old[0], new[0] = f"…{old[0][start:]}", f"…{new[0][start:]}"
    shown = []
    for sign, lines in (("-", old), ("+", new)):
        shown += [f"  {sign} {clipped(line, _LINE_WIDTH)}" for line in lines[:most]]
        if len(lines) > most and not shown[-1].endswith("…"):
            shown[-1] += " …"
    return shown


def _links(hit: Hit) -> list[str]:
    links = hit.links or ()
    more = f" and {len(links) - _LINKS} more" if len(links) > _LINKS else ""
    return [f"  {' '.join(links[:_LINKS])}{more}"] if links else []


def _reason(hit: Hit) -> Item:
    if hit.kind not in _KIND_LABELS:
        return hits.item(hit)._replace(context=None)
    title = quoted(hit.title) if hit.kind == HitKind.PULL_REQUEST else ""
    head = "  ".join(filter(None, (name(hit.ref), _KIND_LABELS[hit.kind], title)))
    return Item("\n".join([head, *_excerpt(hit, _EXCERPT_WIDTH)]))
