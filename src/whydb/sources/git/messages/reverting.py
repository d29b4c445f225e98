"""Tell whether a message says that its commit takes back another, and which."""

import re
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.git.messages.backports import without_backport_marks
from whydb.sources.git.messages.titles import split_message

_VERB = r"(?:revert(?:s|ed|ing)?|back(?:s|ed|ing)?[ -]?out|roll(?:s|ed|ing)?[ -]?back|undo(?:es)?)"
_HEDGE = r"(?:(?:partial|temporar|most|manual|effective)\w{0,4}\ )?"
_AREA = r"(?:\[[^\]]{1,40}\]\ ?|[\w ,./()#-]{1,40}!?:\ |(?:wh)?oops, ){0,2}?"
_OPENING = pattern(
    rf"{_AREA}{_HEDGE}(?P<verb>{_VERB}|re-?apply(?=\ \"))"
    r"(?:\([^)]{0,40}\)(?=:))?(?:!?:\ ?|\ |$)",
    re.I,
)
# Where these words name a feature, or what the program does.
_FEATURE = pattern(
    r"(?i)(?:button|command|support|feature|option|stack|history|log|handler|api|and redo|should"
    r"|is|now|fails)\b|.{0,80}\b(?:on|upon|if|when|after) .{0,40}\b(?:error|fail|exception|abort)"
)
_NAMES_A_CHANGE = pattern(
    r"(?i)\b(?:last|previous|commits?|changes?|changeset|patch|part|for now|r\d+)\b"
)
_SHA = r"\b[0-9a-f]{7,64}\b"
_HASH = pattern(_SHA)
# Away from the verb, a hash is told from a number or a word by having both digits and letters.
_LOOSE_HASH = pattern(rf"(?<![#-])\b(?=\d*[a-f])(?=[a-f]*\d){_SHA}")
_ASIDE = pattern(r"[,;(]|\b(?:because|since|as|which|after|revert)\b")
_FILLER = (
    r"(?:[\s:]{1,3}(?:the|of|parts?|most|some|changes?|changeset|commits?|from|in|made|by"
    r"|introduced|PR|pull|request)){0,6}[\s:]{1,3}"
)
_ADDRESS = r"https?://\S{1,200}?"
_STATEMENT = pattern(
    rf"""(?:^[ \t]{{0,8}}|[.,;]\s{{1,2}}|\band\s
          |\b(?:this|it)\s(?:(?:commit|change|patch|PR|also|is|a)\s){{0,3}})
        {_HEDGE}{_VERB}{_FILLER}
        (?: (?:{_ADDRESS}/commits?/)?(?P<shas>{_SHA}(?:(?:,?\sand\s|,\s){_SHA}){{0,20}})
          | (?:(?:[\w.-]{{1,100}}/[\w.-]{{1,100}})?[\#!]|GH-|{_ADDRESS}/pull/)
            (?P<number>\d{{1,9}})\b
        )""",
    re.I | re.X | re.M,
)
_BY_GIT = pattern(r"(?m)^This reverts commit ([0-9a-f]{7,64})\b")
_SQUASHED_STEP = pattern(r"(?m)^\* ")
_QUOTED = pattern(r"""(?:(?:commit )?[0-9a-f]{7,64} \(?)?["“](.+)["”]""")
_MERGED = pattern(r"Merge pull request #(\d{1,9})\b|.*\(#(\d{1,9})\)$")
_LONGEST_TITLE = 500


class Revert(NamedTuple):
    """All three are empty for a message such as "Revert the last change"."""

    shas: tuple[str, ...]  # Full or short.
    subject: str  # Of the reverted commit, if the message quotes it.
    pull_request: int | None  # The reverted one, never the revert's own.


def reverts(subject: str, body: str) -> Revert | None:
    title, rest = split_message(subject, body)
    title = without_backport_marks(title)[:_LONGEST_TITLE]
    opening = _OPENING.match(title)
    target = title[opening.end() :] if opening else ""
    quoted = _QUOTED.match(target)
    if not opening and (step := _SQUASHED_STEP.search(rest)) and subject.endswith(")"):
        rest = rest[: step.start()]  # A squashed branch's reverts are mostly of its own steps.
    own_words = "" if quoted else title[opening.start("verb") if opening else 0 :]
    statements = list(_STATEMENT.finditer(f"{own_words}\n{rest}"))
    shas = _BY_GIT.findall(rest)
    shas += [sha for each in statements for sha in _HASH.findall(each["shas"] or "")]
    if opening and not shas:
        named = target[: quoted.start(1)] if quoted else _ASIDE.split(target)[0]
        shas = _LOOSE_HASH.findall(named)
    numbers = [each["number"] for each in statements if each["number"]]
    reverted = _reverted_subject(opening, target) if opening else ""
    if merged := _MERGED.match(reverted):
        numbers.append(merged[1] or merged[2])
    if not (shas or numbers or quoted or (opening and _is_about_a_change(opening, target))):
        return None
    return Revert(
        shas=tuple(dict.fromkeys(shas)),
        subject=reverted,
        pull_request=int(numbers[0]) if numbers else None,
    )


def _reverted_subject(opening: re.Match[str], target: str) -> str:
    quoted = _QUOTED.match(target)
    if not quoted:
        return target if opening[0].lower() == "revert: " else ""
    return f'Revert "{quoted[1]}"' if opening["verb"].lower().endswith("apply") else quoted[1]


def _is_about_a_change(opening: re.Match[str], target: str) -> bool:
    """Programs undo and roll back things too, so those words need more evidence."""
    if _FEATURE.match(target):
        return False
    return opening["verb"].lower().startswith(("revert", "back")) or bool(
        _NAMES_A_CHANGE.search(target)
    )
