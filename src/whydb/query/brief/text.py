"""A brief as text, and as Markdown."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from whydb.caps import some
from whydb.deferred import deferred
from whydb.query.brief.result import About, Brief
from whydb.render import hits, lists
from whydb.render.page import Block, Item, Page
from whydb.render.safe import name, one_line, visible
from whydb.results.hits import Hit, HitKind
from whydb.results.related import Related

if TYPE_CHECKING:
    from whydb.render import formats
else:
    formats = deferred("whydb.render.formats")

_BRIEF_TOKENS = 750
_GIST_WIDTH = 200
_REASONS = {"blast": 2, "parts": 2, "active": 3}  # For an item of these lists; one for any other.


class _Part(NamedTuple):
    field: str
    heading: str
    share: float = 1.0  # Of the budget.
    most: int | None = None  # Items in the default budget, however much room is left.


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
        _Part("parts", "parts", 5.0),
        _Part("commands", "commands", 5.0),
        _Part("guides", "guides", 2.0, most=3),
        _Part("notes", "standing decisions", 3.0),
        _Part("active", "work is going on in", 2.2, most=4),
        _Part("history", "latest commits", 0.9, most=3),
        _Part("changed", "uncommitted", 0.7),
        _Part("files", "load-bearing files", 0.6, most=3),
        _Part("tasks", "open tasks", 0.6, most=3),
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


def _blocks(found: Brief, tokens: int) -> list[Block]:
    blocks = [lists.rules(found.rules, found.totals["rules"], all_scoped=True)]
    if found.about == About.PROJECT:
        rules = [_item(hit, "rules", found) for hit in found.rules]
        blocks = [Block("rules", rules, found.totals["rules"], share=3.0)]
    for part in _PARTS[About(found.about)]:
        if part.field == "tests":
            items = lists.tests(found.tests, best_reasons=1)
        else:
            items = [_item(each, part.field, found) for each in getattr(found, part.field)]
        block = Block(part.heading, items, found.totals[part.field], part.share)
        blocks.append(block.cut(part.most * tokens // _BRIEF_TOKENS) if part.most else block)
    return [*blocks, lists.dependents(found.dependents)]


def brief(found: Brief) -> Page:
    lead = one_line("  ".join([*map(name, found.refs), found.summary]), 400)
    lead = f"{lead}  {hits.age(found.published)}".rstrip()
    if found.context:
        lead += f"\ncontext: {one_line(found.context, 400)}"
    if found.guesses:
        lead += f"\n{lists.guesses(found.guesses)}"
    return Page([], lead, budget=_BRIEF_TOKENS, blocks_within=partial(_blocks, found))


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
    if users := lists.dependents(found.dependents).items:
        lines += [
            "",
            "### Repositories that use this one",
            "",
            *(f"- {text(x.text, 400)}" for x in users),
        ]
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
        if field == "commands":
            return Item(f"{each.reasons[0]}: `{name(each.command or '')}`  ({name(each.ref)})")
        return lists.related([each], best_reasons=_REASONS.get(field, 1))[0]
    if field == "symbols" and len(found.refs) == 1:
        return Item(f"{each.symbol}  L{each.line}-{each.end_line}")
    if field in ("rules", "guides"):
        gist = f"\n  | {one_line(each.snippet, _GIST_WIDTH)}" if each.snippet else ""
        return Item(hits.headline(each) + gist)
    has_snippet = field in ("notes", "documents", "reverted") or (
        field == "history" and bool(found.refs)
    )
    if found.about == About.PROJECT and each.kind == HitKind.DOCUMENT:
        has_snippet = False  # More titles of decision records tell more than their first lines.
    item = hits.item(each, snippet=has_snippet)
    return item._replace(context=None) if each.context == found.context else item
