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
    from whydb.query.shared import contents
else:
    contents = deferred("whydb.query.shared.contents")

FIELD_WEIGHTS = {"subject": 3.0, "body": 1.0}
_PAIRS = 6
_HALF_LIFE_YEARS = 6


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
    if not relevance.scores:
        return Ranking([], relevance)
    best = relevance.best(search.pool)
    on_code = set(history.touching([each.path or "" for each in top_code()], of=best))
    commits, snippets = history.with_ids(best), SnippetChooser(relevance)
    candidates, subjects = [], set()
    for commit in commits:
        factors = {
            "base": relevance.scores[commit.id],
            "recency": 0.7 + 0.3 * fading(commits[0].time - commit.time, _HALF_LIFE_YEARS),
            "focus": 0.7 if commit.size == 0 or is_sweeping(commit.size) else 1.0,
            "on_code": 1.3 if commit.id in on_code else 1.0,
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
    return Ranking(candidates, relevance)


def _hit(search: Search, snippets: SnippetChooser, commit: Commit, **fields: Any) -> Hit:
    if search.full:
        fields["content"] = contents.of_commit(search.reader, commit)
    return commit_hit(search.reader, commit, snippet=snippets.best(prose_of(commit)).text, **fields)
