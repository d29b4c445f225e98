"""Add the rules that come with a search."""

from collections.abc import Sequence
from dataclasses import replace

from whydb.caps import Totals
from whydb.query.search.result import Found
from whydb.query.shared.reader import Reader
from whydb.query.shared.rules import rules_of_search
from whydb.refs import Location, RefKind
from whydb.results.hits import Hit


def with_rules(reader: Reader, found: Found, most: int) -> Found:
    return with_these(found, rules_for(reader, found.code), most)


def with_these(found: Found, rules: Sequence[Hit], most: int) -> Found:
    totals = Totals(found.totals)
    return replace(found, rules=totals.cut("rules", rules, most), totals=totals)


def rules_for(reader: Reader, code: Sequence[Hit]) -> list[Hit]:
    places = [
        Location(RefKind.LINES, hit.path or "", line=hit.line or 0, end_line=hit.end_line or 0)
        for hit in code
    ]
    return rules_of_search(reader, places)
