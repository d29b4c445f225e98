"""Fit the weights that rank code for a report. `benchmarks.fit --reports` runs this.

A report has too few right answers to steer by its ranks. So scores are read as log odds, and the
weights make it likeliest that the first file is a fixed one, and the first hit has a fixed line.
"""

import math
from typing import NamedTuple

import numpy as np

from benchmarks.corpora import show
from benchmarks.quality import reports
from whydb.query.search.code.ranking import MOST_REPEATS, REPORT_VARIETY
from whydb.query.search.code.report.signals import REPORT_SIGNALS

# The reports come with no notes, few quote code or have a stack, and `meaning` needs a model.
SET_BY_HAND = ("cited", "quoted", "notes", "meaning")
CANDIDATES = 200
PENALTY = 0.05  # On the square of each weight's distance from 1.
ROUNDS = 10
IS_FITTED = np.array([name not in SET_BY_HAND for name in REPORT_SIGNALS])
SHIPPED = np.array(list(REPORT_SIGNALS.values()))


class Asked(NamedTuple):
    """One report. The arrays have a row for each of its candidates."""

    repository: str
    signals: np.ndarray  # By signal, times the factors that no weight affects.
    files: np.ndarray  # A number for its file.
    in_fixed_file: np.ndarray
    has_fixed_line: np.ndarray


def gather(options):
    for name, repository in reports.chosen(options).items():
        for memory, report in reports.at_their_commits(repository):
            hits = memory.search(report.text, tracks=["code"], limit=CANDIDATES, explain=True).code
            yield Asked(
                repository=name,
                signals=np.array([_signals(hit) for hit in hits]),
                files=np.unique([hit.path for hit in hits], return_inverse=True)[1],
                in_fixed_file=np.array([hit.path in report.fixed for hit in hits]),
                has_fixed_line=np.array([report.is_fixed_in(hit) for hit in hits]),
            )


def _signals(hit):
    fixed = (
        factor for name, factor in hit.explain.items() if name not in ("base", "variety", "late")
    )
    return np.array([hit.signals.get(name, 0.0) for name in REPORT_SIGNALS]) * math.prod(fixed)


def fit(asked):
    """Newton's method, from equal weights. No weight goes below zero."""
    weights = np.where(IS_FITTED, 1.0, SHIPPED)
    for _ in range(ROUNDS):
        slope, curve = 2 * PENALTY * (weights - 1), 2 * PENALTY * np.eye(len(weights))
        for signals, is_right in (choice for each in asked for choice in _choices(each, weights)):
            scores = signals @ weights
            chances, if_right = _chances(scores), _chances(scores[is_right])
            expected = chances @ signals
            slope += (expected - if_right @ signals[is_right]) / len(asked)
            curve += ((signals.T * chances) @ signals - np.outer(expected, expected)) / len(asked)
        free = IS_FITTED & ((weights > 0) | (slope < 0))
        weights[free] -= np.clip(0.8 * np.linalg.solve(curve[free][:, free], slope[free]), -1, 1)
        weights = np.maximum(weights, 0)
    return weights


def _choices(asked, weights):
    """Among all candidates, and among the best of each file; if there is a right one."""
    order = np.argsort(-asked.signals @ weights)
    leaders = order[np.unique(asked.files[order], return_index=True)[1]]
    if asked.has_fixed_line.any():
        yield asked.signals, asked.has_fixed_line
    if asked.in_fixed_file.any():
        yield asked.signals[leaders], asked.in_fixed_file[leaders]


def _chances(scores):
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


def judge(asked, weights):
    scores = asked.signals @ weights
    better = (asked.files[:, None] == asked.files) & (scores > scores[:, None])
    scores *= REPORT_VARIETY ** np.minimum(better.sum(axis=1), MOST_REPEATS)
    top = np.argsort(-scores, kind="stable")[:30]
    files = list(dict(zip(asked.files[top], asked.in_fixed_file[top], strict=True)).values())
    return files[0], any(files[:5]), asked.has_fixed_line[top[:10]].any()


def show_fit(asked):
    def figures(label, rows):
        show(label, **dict(zip(("file@1", "file@5", "lines@10"), np.mean(rows, 0), strict=True)))

    left_out = []
    for name in sorted({each.repository for each in asked}):
        own = [each for each in asked if each.repository == name]
        weights = fit([each for each in asked if each.repository != name])
        left_out += [judge(each, weights) for each in own]
        figures(f"{name}, shipped", [judge(each, SHIPPED) for each in own])
        figures(f"{name}, left out", left_out[-len(own) :])
    weights = fit(asked)
    figures("shipped", [judge(each, SHIPPED) for each in asked])
    figures("fitted", [judge(each, weights) for each in asked])
    figures("left out", left_out)
    show("weights", **dict(zip(REPORT_SIGNALS, weights, strict=True)))
