"""Fit the weights of the code ranker's signals to the `code` and `locate` suites.

Each question is searched once, and its candidates are kept with their signals. The weights are then
moved one at a time while NDCG@10 improves. To show what to expect elsewhere, the fit is repeated
with each repository left out, and scored on that one. No fit starts from the shipped weights.

A report is ranked by a table of its own, which `--reports` fits to the `reports` suite.
"""

import argparse
import math
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

import whydb
from benchmarks import fit_reports
from benchmarks.corpora import checkout, show
from benchmarks.quality import history, retrieval
from whydb.query.search.code.ranking import MOST_REPEATS, VARIETY
from whydb.query.search.code.signals import SIGNALS

# These sets have too few notes and pasted reports to fit them, and `meaning` needs a model.
SET_BY_HAND = ("named", "notes", "cited", "meaning")
CANDIDATES = 60
MOST_LABELS = 10
STEPS = (2.0, 1.5, 1.2, 1.1)  # Each round multiplies or divides a weight by one of these.
DISCOUNTS = 1 / np.log2(np.arange(10) + 2)


class Questions(NamedTuple):
    """Arrays with a row for each question. Missing candidates are padded with zeros."""

    repository: np.ndarray
    signals: np.ndarray  # By candidate and signal.
    factors: np.ndarray  # By candidate: the product of all factors that no weight affects.
    files: np.ndarray  # By candidate: a number for its file.
    meets: np.ndarray  # By candidate and label: whether the candidate meets the label.
    ideal: np.ndarray  # The best gain that a ranking could earn.

    def where(self, chosen):
        return Questions._make(column[chosen] for column in self)


def labelled_sets(options):
    """Each repository's name and folder, and its queries with their labels."""
    for name, folder, questions in retrieval.code_sets(options):
        yield name, folder, [(each["query"], retrieval.labels_of(each)) for each in questions]
    for repository, revision in history.EARLIER.items():
        folder = checkout(repository, revision)
        subjects = history.subjects_to_locate(repository, folder)
        yield repository, folder, [(text, [(path, 1, math.inf)]) for text, path in subjects]


def gather(options):
    rows = []
    for name, folder, asked in labelled_sets(options):
        with whydb.init(folder, auto_refresh=False) as memory:
            for query, labels in asked:
                hits = memory.search(query, tracks=["code"], limit=CANDIDATES, explain=True).code
                rows.append(row_of(name, hits, labels[:MOST_LABELS]))
    return Questions._make(map(np.array, zip(*rows, strict=True)))


def row_of(repository, hits, labels):
    row = Questions(
        repository=repository,
        signals=np.zeros((CANDIDATES, len(SIGNALS))),
        factors=np.zeros(CANDIDATES),
        files=np.full(CANDIDATES, -1, dtype=np.int8),
        meets=np.zeros((CANDIDATES, MOST_LABELS), dtype=bool),
        ideal=DISCOUNTS[: len(labels)].sum(),
    )
    paths = [hit.path for hit in hits]
    for rank, hit in enumerate(hits):
        row.signals[rank] = [hit.signals.get(name, 0.0) for name in SIGNALS]
        row.factors[rank] = math.prod(
            factor for name, factor in hit.explain.items() if name not in ("base", "variety")
        )
        row.files[rank] = paths.index(hit.path)
        for number, (path, first, last) in enumerate(labels):
            overlaps = hit.line <= last and first <= hit.end_line
            row.meets[rank, number] = hit.path == path and overlaps
    return row


def ndcg(questions, weights):
    """The mean over repositories, so that one with many questions does not decide the fit."""
    scores = (questions.signals @ [weights[name] for name in SIGNALS]) * questions.factors
    same_file = questions.files[:, :, None] == questions.files[:, None, :]
    repeats = (same_file & (scores[:, None, :] > scores[:, :, None])).sum(axis=2)
    scores *= VARIETY ** np.minimum(repeats, MOST_REPEATS)
    top = np.argsort(-scores, axis=1, kind="stable")[:, :10]
    meets = np.take_along_axis(questions.meets, top[:, :, None], axis=1)
    is_first_to_meet = meets & (meets.cumsum(axis=1) == 1)
    gains = is_first_to_meet.any(axis=2) @ DISCOUNTS / questions.ideal
    names = np.unique(questions.repository)
    return mean(float(gains[questions.repository == name].mean()) for name in names)


def fit(questions):
    fitted = [name for name in SIGNALS if name not in SET_BY_HAND]
    # The sum stays, since the signals that are set by hand are weighed against it.
    total = sum(SIGNALS[name] for name in fitted)

    def scaled(weights):
        scale = total / sum(weights[name] for name in fitted)
        return SIGNALS | {name: weights[name] * scale for name in fitted}

    weights = scaled(dict.fromkeys(fitted, 1.0))
    best = ndcg(questions, weights)
    for step in STEPS:
        for name in fitted:
            for factor in (step, 1 / step):
                tried = scaled(weights | {name: weights[name] * factor})
                if (score := ndcg(questions, tried)) > best:
                    weights, best = tried, score
    return weights


def show_fit(questions):
    left_out = []
    for name in np.unique(questions.repository):
        own = questions.where(questions.repository == name)
        others = questions.where(questions.repository != name)
        left_out.append(ndcg(own, fit(others)))
        show(name, shipped=ndcg(own, SIGNALS), left_out=left_out[-1])
    weights = fit(questions)
    show(
        "NDCG@10",
        shipped=ndcg(questions, SIGNALS),
        fitted=ndcg(questions, weights),
        left_out=mean(left_out),
    )
    show("weights", **weights)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    suite = parser.add_mutually_exclusive_group(required=True)
    suite.add_argument("data", nargs="?", type=Path, help="The folder with the labels of `code`.")
    suite.add_argument("--reports", action="store_true", help="Fit the weights for reports.")
    parser.add_argument("--only", nargs="+", help="Names of that suite's repositories.")
    options = parser.parse_args()
    if options.reports:
        fit_reports.show_fit(list(fit_reports.gather(options)))
    else:
        show_fit(gather(options))


if __name__ == "__main__":
    main()
