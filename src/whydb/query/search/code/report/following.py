"""Find the code that a report names, and what that calls. A fault often lies below it."""

from collections import defaultdict

from whydb.kinds import Role
from whydb.query.calls.sites import calls_from
from whydb.query.shared import question
from whydb.query.shared.names import named_in
from whydb.query.shared.pasted import Parts
from whydb.query.shared.question import ParsedQuery
from whydb.query.shared.reader import Reader
from whydb.storage.fulltext import Relevance, best_with_ties, whole_word

_TITLE_WORDS = 20
_PLAIN_WORD = 0.7  # The strength of a title's word that is also the name of a definition.
_NAMESAKES = 3
_FOLLOWED = 6
_LONGEST_FOLLOWED = 600  # Lines.
_POSSIBLE_CALL = 0.5


def named(reader: Reader, report: ParsedQuery, parts: Parts) -> dict[int, float]:
    """The definitions of the names in a report. In its title, any word may be one."""
    said = report._replace(text=f"{parts.title}\n{parts.prose}\n{parts.code}")
    title = question.parse(parts.title)
    found = named_in(reader, title).strengths | named_in(reader, said).strengths
    for word in title.words[:_TITLE_WORDS]:
        namesakes = reader.index.symbols.named(word)
        outermost = [span for span in namesakes if span.role is Role.SOURCE and not span.parent]
        for span in outermost if len(outermost) <= _NAMESAKES else ():
            found[span.id] = max(_PLAIN_WORD, found.get(span.id, 0.0))
    return found


def stressed(reader: Reader, strengths: dict[int, float], words: Relevance) -> dict[int, float]:
    """Weigh definitions by how rare their names are, and how often the report has them."""
    weights = {each.term.phrase: each.weight for each in words.matches}
    return {
        span.id: strengths[span.id] * weights.get(whole_word(span.short), 0.0)
        for span in reader.index.symbols.with_ids(strengths)
        if span.role is Role.SOURCE
    }


def called_by(reader: Reader, strengths: dict[int, float]) -> dict[int, float]:
    """What the strongest spans call. Each of many callees gets less than each of a few."""
    callers = reader.index.symbols.with_ids(best_with_ties(strengths, _FOLLOWED))
    callers.sort(key=lambda span: (-strengths[span.id], span.path, span.line))
    sums: dict[int, float] = defaultdict(float)
    for caller in callers[:_FOLLOWED]:
        if caller.end_line - caller.line > _LONGEST_FOLLOWED:
            continue
        sites = sorted(calls_from(reader, caller.location).sites, key=lambda site: site.resolved)
        callees = {site.callee: 1.0 if site.resolved else _POSSIBLE_CALL for site in sites}
        callees.pop(caller.id, None)
        for callee, certainty in callees.items():
            sums[callee] += strengths[caller.id] * certainty / len(callees) ** 0.25
    return {span: min(value, 1.0) for span, value in sums.items() if value}
