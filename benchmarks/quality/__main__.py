"""Run one suite. docs/benchmarks.md says what each measures, and where its data comes from."""

import argparse
from pathlib import Path
from statistics import fmean

from benchmarks.corpora import show
from benchmarks.quality import (
    across,
    graph,
    history,
    large,
    lineage,
    names,
    planting,
    reports,
    retrieval,
    tests,
    tokens,
    uses,
)
from whydb.query.search.code.report.signals import REPORT_SIGNALS
from whydb.query.search.code.signals import SIGNALS

SUITES = {
    "code": retrieval.code,
    "hidden": large.hidden,
    "across": across.across,
    "ten-linked": across.ten_linked,
    "documents": retrieval.documents,
    "locate": history.locate,
    "reports": reports.reports,
    "impact": history.impact,
    "tests": tests.for_a_change,
    "drift": history.drift,
    "planted": planting.planted,
    "lineage": lineage.lineage,
    "guesses": names.guesses,
    "imports": graph.imports,
    "callers": graph.callers,
    "uses": uses.uses,
    "typescript": graph.typescript,
    "tokens": tokens.to_the_right_file,
    "sections": tokens.sections,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("suite", choices=SUITES)
parser.add_argument("data", nargs="?", type=Path, help="The folder or file with the labels.")
parser.add_argument(
    "--only",
    nargs="+",
    help="Names of repositories, for `code`, `tokens`, `reports`, `tests`, `lineage` and `uses`.",
)
parser.add_argument("--semantic", action="store_true")
parser.add_argument("--rerank", action="store_true")
parser.add_argument(
    "--without", metavar="SIGNAL", help="Give a signal of the code ranker no weight."
)
options = parser.parse_args()
NEED_LABELS = ("code", "hidden", "across", "ten-linked", "documents", "tokens")
if options.suite in NEED_LABELS and not options.data:
    parser.error(f"{options.suite} needs the folder of its labels.")
if options.without:
    (REPORT_SIGNALS if options.suite == "reports" else SIGNALS)[options.without] = 0.0

rows = []
for label, figures in SUITES[options.suite](options):
    show(label, **figures)
    rows.append(figures)
if len(rows) > 1:
    weights = [row["questions"] if options.suite == "reports" else 1 for row in rows]
    show("mean", **{key: fmean([row[key] for row in rows], weights) for key in rows[0]})
