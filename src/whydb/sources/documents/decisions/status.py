"""Read a record's status as a person would. Only a plain statement retires a record."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.documents.decisions.links import LINK, leading_records
from whydb.sources.documents.decisions.statements import statements
from whydb.sources.documents.parse import Document
from whydb.sources.documents.statuses import OTHER_WORDS_FOR_ACCEPTED, DecisionStatus

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = pattern(
    r"(?i)(?<![\w/(\[-])(?:(?:on|in|as of|since) )?\(?"
    rf"(?:\d{{4}}[-/.]\d\d[-/.]\d\d|\d\d?[-/.]\d\d?[-/.]\d{{4}}"
    rf"|(?:\d\d? )?{_MONTH} (?:\d\d?, )?\d{{4}})"
    r"(?![\w-])\)?"
)
_SENTENCE = pattern(r"(?:[^.;|]|\.(?=\S))+")
_CLAUSE_BREAK = pattern(r"[,→—–(]|->| - | and ")
_OTHER_RECORD = pattern(r"(?i)####|\badr[\s#-]*\d")  # A link is masked by these marks.
_LEAD = pattern(
    r"(?i)[\W_]*(?:(?:status|note|warning|update)\W+)?"
    r"(?P<subject>this(?: (?:adr|decision|record|document|proposal))? )?"
    r"(?:(?:is|was|has|been|now|later|then|since|fully|currently|but) )*"
)
_KNOWN = r"draft|proposed|accepted|rejected|deprecated|super[sc]eded"
_KNOWN_WORD = pattern(rf"(?i)(?:{_KNOWN})\b")
_ALONE = pattern(r"(?i)\s*(?:$|[^\w\s]|(?:by|in favou?r|because|due|see|as|after)\b)")
_SUPERSEDED_BY = pattern(r"(?i)(?:super[sc]e+ded|replaced|obsoleted)[\s_-]+by\b[\s:|]*")
_SUPERSEDES = pattern(r"(?i)(?:super[sc]e+des|replaces)\b[\s:|]*")
_PARTLY = pattern(r"(?i)(?:partly|partially|in part|mostly|largely) (?:super[sc]eded|replaced)")
_IN_PART = pattern(
    r"(?i)\b(?:partly|partially|in part|partial\)|except|(?<!see )sections?)(?!\w)|§|\d's"
    r"|(?<!reference )(?<!history )(?<!purposes )(?<!context )\bonly\b(?! kept)"
)
_DENIAL = pattern(
    r"(?i)[\s:|]*(?:$|[-—–]+[\s|]*$|[{<\[(]*(?:n/?a|none|nothing|null|tb[dc])\b|[{<])"
)
_NO = pattern(r"(?i)\s*[:?|]+\s*(?:no|false|n/?a|none)\b")
_CHOICES = pattern(rf"(?i)\b(?:{_KNOWN})(?:\s*[|/,]\s*(?:or )?(?:{_KNOWN})){{2}}")
_OWN_WORDS = pattern(r"(?i)[^\W\d_]+(?:[ -](?!(?:by|as|with|for|see)\b)[^\W\d_]+)*")
_MAX_OWN_WORDS = 4
_RELATION = pattern(r"(?i)(?:amends|extends|relates|related|see|date|super[sc]e+des|replaces)\b")
_LIFE = list(DecisionStatus)


class Status(NamedTuple):
    word: str | None
    successors: list[str]  # Each a path, or a record's number.
    predecessors: list[str]


class _Clause(NamedTuple):
    text: str  # From its first word that matters, to the end of its line.
    is_first: bool  # Of its line.
    has_subject: bool  # It starts with "This decision", or the like.
    is_partial: bool


def status(path: str, document: Document) -> Status:
    found = statements(document)
    labelled = [clause for line in found.status for clause in _clauses(line)]
    others = [clause for line in found.others for clause in _clauses(line) if clause.is_first]
    words = [_known_status(clause, opens=clause is labelled[0]) for clause in labelled]
    successors: list[str] = []
    predecessors: list[str] = []
    for clause in [*labelled, *others]:
        newer = _records_after(_SUPERSEDED_BY, path, clause)
        if newer or clause.has_subject:
            words.append(_known_status(clause, opens=False))
        if not clause.is_partial:
            successors += newer
            predecessors += _records_after(_SUPERSEDES, path, clause)
    return Status(
        word=_chosen(list(filter(None, words)), labelled),
        successors=list(dict.fromkeys(successors)),
        predecessors=list(dict.fromkeys(predecessors)),
    )


def _chosen(known: list[DecisionStatus], labelled: list[_Clause]) -> str | None:
    """The latest in a record's life. Words of its own come after "draft" and "proposed"."""
    latest = max(known, key=_LIFE.index, default=None)
    if latest in (None, DecisionStatus.DRAFT, DecisionStatus.PROPOSED):
        for clause in labelled:
            own = _own_words(clause)
            if own and (clause is labelled[0] or own in OTHER_WORDS_FOR_ACCEPTED):
                return own
    return latest and latest.value


def _clauses(line: str) -> Iterator[_Clause]:
    """There are none in a line that still has a template's choices."""
    if _CHOICES.search(line):
        return
    line = " ".join(_DATE.sub("", line).split())
    # The words in a link are another record's title.
    masked = LINK.sub(lambda link: "#" * len(link[0]), line)
    is_first = True
    for sentence in _SENTENCE.finditer(masked):
        is_partial = bool(_IN_PART.search(sentence[0]))
        breaks = _CLAUSE_BREAK.finditer(masked, sentence.start(), sentence.end())
        for start in [sentence.start(), *(each.end() for each in breaks)]:
            if _OTHER_RECORD.search(masked, sentence.start(), start):
                break  # What follows may be about that one.
            lead = _LEAD.match(line, start)
            if lead and (text := line[lead.end() :]):
                yield _Clause(
                    text, is_first, has_subject=bool(lead["subject"]), is_partial=is_partial
                )
                is_first = False


def _known_status(clause: _Clause, opens: bool) -> DecisionStatus | None:
    """A word counts where it opens the status, or stands alone: not in "Deprecated flags stay"."""
    text = clause.text
    if _PARTLY.match(text):
        return DecisionStatus.PARTLY_SUPERSEDED
    if verb := _SUPERSEDED_BY.match(text):
        if _DENIAL.match(text, verb.end()):
            return None
        found = DecisionStatus.SUPERSEDED
    elif (word := _KNOWN_WORD.match(text)) and not _NO.match(text, word.end()):
        if not (opens or _ALONE.match(text, word.end())):
            return None
        found = DecisionStatus(word[0].lower().replace("superceded", "superseded"))
    else:
        return None
    if clause.is_partial and found is DecisionStatus.SUPERSEDED:
        return DecisionStatus.PARTLY_SUPERSEDED
    if clause.is_partial and found is DecisionStatus.DEPRECATED:
        return DecisionStatus.PARTLY_DEPRECATED
    return found


def _own_words(clause: _Clause) -> str | None:
    """A status such as "on hold". A whole sentence is none."""
    if any(start.match(clause.text) for start in (_RELATION, _SUPERSEDED_BY, _KNOWN_WORD)):
        return None
    words = _OWN_WORDS.match(clause.text)
    if not words or len(words[0]) < 2 or len(words[0].split()) > _MAX_OWN_WORDS:
        return None
    return words[0].lower()


def _records_after(verb: re.Pattern[str], path: str, clause: _Clause) -> list[str]:
    found = verb.match(clause.text)
    return leading_records(path, clause.text[found.end() :]) if found else []
