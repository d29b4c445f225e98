"""A brief as text, and as Markdown."""

from typing import TYPE_CHECKING, NamedTuple

from whydb.caps import some
from whydb.deferred import deferred
from whydb.query.brief.result import About, Brief
from whydb.render import hits, lists
from whydb.render.page import Block, Item, Page
from whydb.render.safe import name, one_line, visible
from whydb.results.hits import Hit
from whydb.results.related import Related

if TYPE_CHECKING:
    from whydb.render import formats
else:
    formats = deferred("whydb.render.formats")

_BRIEF_TOKENS = 750


class _Part(NamedTuple):
    field: str
    heading: str
    share: float = 1.0  # Of the budget.


_RULES = _Part("rules", "rules")
_PARTS = {
    About.REFS: (
        _Part("tasks", "open tasks", 1.0),
        _Part("notes", "notes", 4.0),
        _Part("documents", "named in documents", 1.2),
        _Part("reverted", "tried and reverted", 1.0),
        _Part("history", "history", 1.6),
        _Part("overrides", "overrides", 0.6),
        _Part("overridden_by", "overridden by", 0.8),
        _Part("blast", "may break", 1.3),
        _Part("companions", "usually changes with", 0.4),
        _Part("imports", "leans on", 0.5),
        _Part("tests", "tests", 1.3),
        _Part("symbols", "symbols", 0.8),
    ),
    About.PROJECT: (
        _Part("files", "load-bearing files", 1.5),
        _Part("notes", "standing decisions", 3.0),
        _Part("changed", "uncommitted", 0.7),
        _Part("tasks", "open tasks", 1.5),
        _Part("history", "latest commits", 0.8),
    ),
    About.DIFF: (
        _Part("symbols", "touched symbols", 1.0),
        _Part("notes", "notes", 4.0),
        _Part("documents", "documents that it may have made false", 3.0),
        _Part("tasks", "open tasks", 0.7),
        _Part("blast", "left untouched", 2.0),
        _Part("companions", "usually changes along, and did not", 1.0),
        _Part("tests", "tests", 2.0),
    ),
}


def brief(found: Brief) -> Page:
    blocks = [lists.rules(found.rules, found.totals["rules"], all_scoped=True)]
    for part in _PARTS[About(found.about)]:
        if part.field == "tests":
            items = lists.tests(found.tests, best_reasons=1)
        else:
            items = [_item(each, part.field, found) for each in getattr(found, part.field)]
        blocks.append(Block(part.heading, items, found.totals[part.field], part.share))
    lead = one_line("  ".join([*map(name, found.refs), found.summary]), 400)
    if found.context:
        lead += f"\ncontext: {one_line(found.context, 400)}"
    if found.guesses:
        lead += f"\n{lists.guesses(found.guesses)}"
    return Page(blocks, lead, budget=_BRIEF_TOKENS)


def markdown(found: Brief) -> str:
    code, text = formats.markdown_code, formats.markdown_text
    lines = [" ".join([*map(code, found.refs), text(found.summary, 400)]).strip()]
    for part in (_RULES, *_PARTS[About(found.about)]):
        if items := getattr(found, part.field):
            lines += ["", f"### {part.heading.capitalize()}", ""]
        for each in items:
            lines.append(f"- {code(each.ref)} {text(_remarks(each))}".rstrip())
            if isinstance(each, Related) and each.command:
                lines.append(f"  - {code(each.command)}")
        if more := found.totals[part.field] - len(items):
            lines.append(f"- and {more} more")
    if found.guesses:
        refs = some([code(ref) for ref in found.guesses], 3)
        lines += [
            "",
            f"Not listed: {found.totals['guesses']} matching only the common name of {refs}. "
            "`whydb callers REF --guesses` lists those calls.",
        ]
    return visible("\n".join(lines))


def _remarks(item: Hit | Related) -> str:
    if isinstance(item, Related):
        return "; ".join(item.reasons)
    via = f"({item.via})" if item.via else ""
    return f"{hits.state(item.state)} {'' if item.symbol else item.title} {via}"


def _item(each: Hit | Related, field: str, found: Brief) -> Item:
    """The subject's own context stands once, at the top."""
    if isinstance(each, Related):
        return lists.related([each], best_reasons=2 if field == "blast" else 1)[0]
    if field == "symbols" and len(found.refs) == 1:
        return Item(f"{each.symbol}  L{each.line}-{each.end_line}")
    has_snippet = field in ("notes", "documents", "reverted") or (
        field == "history" and bool(found.refs)
    )
    item = hits.item(each, snippet=has_snippet)
    return item._replace(context=None) if each.context == found.context else item
