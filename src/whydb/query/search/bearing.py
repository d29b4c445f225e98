"""Tell the hits that bear on a question from those that only share some words with it."""

from collections.abc import Sequence
from typing import NamedTuple

from whydb import terms
from whydb.query.search.knowledge import ANCHORED
from whydb.query.search.ranked import Ranked, Search, Track
from whydb.query.shared.question import is_identifier
from whydb.results.hits import Hit
from whydb.storage.fulltext import Relevance


class _Bar(NamedTuple):
    """What a hit must reach."""

    share: float  # Of the question's words, by their rarity.
    of_best: float  # Of the best score in its track.
    most: int  # So many hits of a track can bear.


# A pasted report is judged by its title, and its reader wants code above all.
_FOR_A_QUESTION = {
    Track.KNOWLEDGE: _Bar(share=0.45, of_best=0.6, most=4),
    Track.HISTORY: _Bar(share=0.45, of_best=0.65, most=3),
    Track.TASKS: _Bar(share=0.7, of_best=0.6, most=3),
}
_FOR_A_REPORT = {
    Track.KNOWLEDGE: _Bar(share=0.75, of_best=0.8, most=1),
    Track.HISTORY: _Bar(share=0.65, of_best=0.8, most=1),
    Track.TASKS: _Bar(share=0.8, of_best=0.8, most=1),
}
_SHARE_FOR_A_NOTE = 0.3  # Someone wrote it for whoever asks, so less will do.
_EASED_ON_CODE = 0.15  # For the best commit, if it changed the best code's file.
_OF_THE_MOST = 0.75  # Of the largest share in its track.
_NEAR_IN_MEANING = 0.4  # The base of what is nearest in meaning, with none of the words.
_CODE_ALWAYS = 3
_CODE_OF_BEST = 0.45
_WHOLE = 0.9  # The share of the question that code must hold, for its users to matter.
_MOST_USERS = 3
_LEADING = 10  # The hits that set a track's standard, whatever the limit.
_SHORTEST_HASH = 7
_TITLE_WORDS = 24


def of_code(search: Search, ranked: Sequence[Ranked]) -> list[bool]:
    if _is_a_hash(search):
        return [False] * len(ranked)
    best = max((each.factors["base"] for each in ranked[:_LEADING]), default=0)
    return [
        position < _CODE_ALWAYS or each.factors["base"] >= _CODE_OF_BEST * best
        for position, each in enumerate(ranked)
    ]


def of_blast(
    search: Search, ranked: Sequence[Ranked], top: Ranked, relevance: Relevance
) -> list[bool]:
    """The users of code matter only if that code is plainly what was asked for."""
    is_named = search.question.is_short and bool(top.signals and top.signals.get("named"))
    is_plain = "exact" in top.factors or (is_named and _share(search, relevance, top.row) >= _WHOLE)
    return [is_plain and position < _MOST_USERS for position, each in enumerate(ranked)]


def of_text(
    search: Search,
    track: Track,
    ranked: Sequence[Ranked],
    hits: Sequence[Hit],
    relevance: Relevance,
) -> list[bool]:
    """For knowledge, history and tasks. `hits` are those of the first of `ranked`."""
    bar = (_FOR_A_QUESTION if search.question.is_short else _FOR_A_REPORT)[track]
    shares = [_share(search, relevance, each.row) for each in ranked[: max(len(hits), _LEADING)]]
    most = max(shares[:_LEADING])
    verdicts: list[bool] = []
    for each, hit, share in zip(ranked, hits, shares, strict=False):
        if hit.via:  # It was not found by its words.
            verdicts.append(True)
        elif hit.id:
            verdicts.append(share >= _SHARE_FOR_A_NOTE or each.factors["base"] >= ANCHORED)
        elif "boilerplate" in each.factors or sum(verdicts) >= bar.most:
            verdicts.append(False)
        else:
            is_on_code = each is ranked[0] and each.factors.get("on_code", 1) > 1
            has_enough = share >= bar.share - (_EASED_ON_CODE if is_on_code else 0)
            is_near = bool(search.meaning()) and each.factors["base"] >= _NEAR_IN_MEANING
            has_most = share >= _OF_THE_MOST * most or each is ranked[0]
            scores_well = each.score >= bar.of_best * ranked[0].score or share >= most
            verdicts.append((has_enough and has_most and scores_well) or (is_near and scores_well))
    return verdicts


def _is_a_hash(search: Search) -> bool:
    """Code matches a commit's hash only by the odd digit."""
    text = search.question.text.strip().lower()
    is_long = len(text) >= _SHORTEST_HASH and text.isalnum()
    return is_long and bool(search.reader.index.history.shas_starting(text))


def _share(search: Search, relevance: Relevance, row: int) -> float:
    """One word of several is no share at all, unless it could only be a name in code."""
    text = search.question.text.strip()
    first_line = text if search.question.is_short else text.partition("\n")[0]
    title = set(terms.words(first_line)[:_TITLE_WORDS])
    asked = [each for each in relevance.matches if each.term.word.strip('"*') in title]
    asked += [each for each in relevance.matches if each.term.required and each not in asked]
    held = [each for each in asked if row in each.strengths]
    if len(held) == 1 < len(asked) and not is_identifier(held[0].term.word):
        return 0.0
    return sum(each.weight for each in held) / (sum(each.weight for each in asked) or 1)
