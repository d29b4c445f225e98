"""One hit as a line or two of text."""

from collections.abc import Iterable

from whydb.kinds import NoteStatus, State
from whydb.render import references
from whydb.render.page import Block, Item
from whydb.render.safe import name, one_line, quoted
from whydb.results.hits import Hit, HitKind
from whydb.results.repositories import PublishedAt
from whydb.sources.documents.statuses import DecisionStatus

_SIGNS: dict[str, str] = {
    State.FRESH: "🟢",
    State.CHANGED: "🟡",
    State.UNCOMMITTED: "🟠",
    State.GONE: "🔴",
    State.BROKEN: "🔴",
    State.UNKNOWN: "⚪",
}
_WIDTH = 130


def block(heading: str, hits: Iterable[Hit], total: int = 0, share: float = 1.0) -> Block:
    return Block(heading, [item(hit) for hit in hits], total, share)


def item(hit: Hit, snippet: bool = True) -> Item:
    lines = [headline(hit)]
    if hit.explain:
        factors = " × ".join(f"{key} {value:.3g}" for key, value in hit.explain.items())
        signals = ", ".join(f"{key} {value:.2f}" for key, value in (hit.signals or {}).items())
        lines.append(
            f"  {hit.score:.3f} = {factors}" + (f"; base from {signals}" if signals else "")
        )
    if hit.content is not None:
        lines += [f"  | {line}".rstrip() for line in hit.content.split("\n") if hit.content]
    elif snippet and hit.lines:
        lines += [f"  {each.number}| {one_line(each.text, _WIDTH)}" for each in hit.lines]
    elif snippet and hit.snippet and hit.snippet != hit.title:
        lines.append(f"  {hit.snippet_line or ''}| {one_line(hit.snippet, _WIDTH)}")
    if hit.references:
        lines.append(f"  dead reference: {references.summary(hit.references)}")
    return Item("\n".join(lines), hit.context)


def headline(hit: Hit) -> str:
    """The ref first, so that it can be copied; then what the ref does not say."""
    parts = [name(hit.ref)]
    if hit.symbol is not None:
        parts += [f"L{hit.line}-{hit.end_line}"] if hit.symbol else []
    else:
        labels: list[str | None] = [
            state(hit.state),
            hit.kind if hit.id else "",
            "private" if hit.private else "",
        ]
        labels += [
            hit.status if hit.status not in (NoteStatus.ACTIVE, DecisionStatus.ACCEPTED) else ""
        ]
        labels += [f"by {hit.successor}" if hit.successor else ""]
        labels += [hit.date if hit.kind == HitKind.COMMIT else ""]
        parts += [" ".join(filter(None, labels)), quoted(hit.title, _WIDTH)]
    if hit.copies:
        parts.append(f"(and {len(hit.copies)} more like it)")
    if hit.reverted_by:
        parts.append(f"(reverted by {hit.reverted_by})")
    if hit.via:
        parts.append(f"({one_line(hit.via)})")
    if hit.phrases:
        parts.append(f"(matched: {one_line(', '.join(hit.phrases))})")
    if hit.missing:
        parts.append(f"(lacks: {one_line(' '.join(hit.missing), 40)})")
    return "  ".join(filter(None, [*parts, age(hit.published)]))


def age(published: PublishedAt | None) -> str:
    return f"(hub: commit {published.commit[:10]}, {published.age} old)" if published else ""


def state(word: str | None) -> str:
    """Empty for a note that claims nothing."""
    return f"{_SIGNS[word]} {word}" if word in _SIGNS else ""
