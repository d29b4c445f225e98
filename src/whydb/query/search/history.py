"""Rank the history track."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from whydb.deferred import deferred
from whydb.policy import fading, is_sweeping
from whydb.query.search.ranked import Ranked, Ranking, Search
from whydb.query.search.snippets import SnippetChooser
from whydb.query.shared.hits import commit_hit, prose_of
from whydb.results.hits import Hit
from whydb.storage.fulltext import Corpus, RowFilter, Subset
from whydb.storage.history import Commit

if TYPE_CHECKING:
    from whydb.query.search import origins
    from whydb.query.shared import contents
else:
    origins = deferred("whydb.query.search.origins")
    contents = deferred("whydb.query.shared.contents")

FIELD_WEIGHTS = {"subject": 3.0, "body": 1.0}
_PAIRS = 6
_HALF_LIFE_YEARS = 6
_ON_CODE = 1.3
_NEAR = 0.6  # Of the best code's score, for other code to have its lines followed too.
_SNIPPET = 160


def rank(search: Search, top_code: Callable[[], list[Ranked]]) -> Ranking:
    """A commit counts for more if it is recent, focused, and touched the code that was found."""
    history, selection, within = search.reader.index.history, search.selection, None
    if selection.matches_path:
        within = Subset(
            rows=history.touching(list(filter(selection.matches_path, history.paths())))
        )
    relevance = search.reader.index.text.score(
        Corpus.COMMITS,
        search.question.with_pairs(_PAIRS),
        field_weights=FIELD_WEIGHTS,
        pool=search.pool,
        allowed=RowFilter(within, selection.barred(Corpus.COMMITS)),
    )
    best = relevance.best(search.pool)
    on_code = set(
        history.touching([each.path or "" for each in top_code()], of=best) if best else ()
    )
    commits, snippets = history.with_ids(best), SnippetChooser(relevance)
    candidates, subjects = [], set()
    for commit in commits:
        factors = {
            "base": relevance.scores[commit.id],
            "recency": 0.7 + 0.3 * fading(commits[0].time - commit.time, _HALF_LIFE_YEARS),
            "focus": 0.7 if commit.size == 0 or is_sweeping(commit.size) else 1.0,
            "on_code": _ON_CODE if commit.id in on_code else 1.0,
            "variety": 0.5 if commit.subject in subjects else 1.0,
        }
        subjects.add(commit.subject)
        candidate = Ranked(
            row=commit.id,
            path=None,
            order=(-commit.time, commit.sha),
            factors=factors,
            make_hit=partial(_hit, search, snippets, commit),
        )
        candidates.append(candidate)
    if search.question.asks_why:
        candidates = _with_origins(search, candidates, top_code())
    return Ranking(candidates, relevance)


def _with_origins(search: Search, by_words: list[Ranked], code: list[Ranked]) -> list[Ranked]:
    """The commits behind the best code rank with the best by words. One that is both leads."""
    candidates = {each.row: each for each in by_words}
    best_base = max((each.factors["base"] for each in by_words), default=1.0)
    hits = [each.make_hit(score=each.score) for each in code if each.score >= _NEAR * code[0].score]
    barred = search.selection.barred(Corpus.COMMITS)
    seen = set()
    for behind in origins.of_hits(search.reader, hits):
        commit = behind.entry.commit
        if commit.id in seen or commit.id in barred:
            continue
        seen.add(commit.id)
        own_base = candidates[commit.id].factors["base"] if commit.id in candidates else 0.0
        candidates[commit.id] = Ranked(
            row=commit.id,
            path=None,
            order=(-commit.time, commit.sha),
            factors={
                "base": best_base + own_base,
                "wrote_it": _ON_CODE * behind.score / hits[0].score,
            },
            make_hit=partial(_hit_behind, search, behind),
        )
    return list(candidates.values())


def _hit_behind(search: Search, behind: "origins.CommitBehind", **fields: Any) -> Hit:
    commit = behind.entry.commit
    if search.full:
        fields["content"] = contents.of_commit(search.reader, commit)
    fields["missing"] = None  # It was not found by its words.
    via = f"{'wrote' if behind.entry.step.is_origin else 'changed'} {behind.of}"
    return commit_hit(
        search.reader, commit, snippet=behind.entry.excerpt(_SNIPPET), via=via, **fields
    )


def _hit(search: Search, snippets: SnippetChooser, commit: Commit, **fields: Any) -> Hit:
    if search.full:
        fields["content"] = contents.of_commit(search.reader, commit)
    return commit_hit(search.reader, commit, snippet=snippets.best(prose_of(commit)).text, **fields)
