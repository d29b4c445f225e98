"""Search for whole bug reports, each at its own commit, and hold the hits against the accepted fix.

The reports are those of SWE-bench Lite (Jimenez et al., 2024), as LocAgent's repository keeps them,
and of SWE-bench Multimodal (Yang et al., 2025).
"""

import json
import re
import time
from statistics import mean, median
from typing import NamedTuple

import whydb
from benchmarks.corpora import checkout, clone, git
from whydb.query.search import text as search_text
from whydb.render import page

REPOSITORIES = ("sympy/sympy", "sphinx-doc/sphinx", "chartjs/Chart.js", "bpmn-io/bpmn-js")
_LITE = "gersteinlab/LocAgent"
_LITE_FILE = "evaluation/loc_output/locagent/claude_3-5/loc_outputs.jsonl"
_MULTIMODAL = "SWE-bench/swe-bench-multimodal-tasks"
_ASIDE = re.compile(
    r"(^|/)(tests?|testing|docs?|examples?|samples|dist)/|(^|/)test_|[._](test|spec)\."
)
_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx")
_LONGEST_HIT = 300  # Lines. A longer one does not show where the fix goes.


class Report(NamedTuple):
    commit: str
    text: str
    fixed: dict[str, set[int]]  # By source file, the lines that the fix removed or added after.

    def is_fixed_in(self, hit):
        lines = self.fixed.get(hit.path, ())
        is_short = hit.end_line - hit.line < _LONGEST_HIT
        return is_short and any(hit.line <= line <= hit.end_line for line in lines)


def reports(options):
    for name, repository in chosen(options).items():
        rows, times = [], []
        for memory, report in at_their_commits(repository):
            start = time.perf_counter()
            hits = memory.search(report.text, tracks=["code"], limit=30).code
            times.append(time.perf_counter() - start)
            files = list(dict.fromkeys(hit.path for hit in hits))
            row = {f"file@{k}": any(path in report.fixed for path in files[:k]) for k in (1, 5)}
            row["lines@10"] = any(map(report.is_fixed_in, hits[:10]))
            rows.append(row | {"characters": _characters_read(memory.search(report.text), report)})
        figures = {key: float(mean(row[key] for row in rows)) for key in rows[0]}
        yield name, {"questions": len(rows), **figures, "ms": 1000 * median(times)}


def _characters_read(found, report):
    """Of the default text, those before the first hit with a fixed line; all if it has none."""
    text = page.text(search_text.search(found))
    refs = [re.escape(hit.ref) for hit in found.code if report.is_fixed_in(hit)]
    first = re.search(rf"(?m)^  (?:{'|'.join(refs)})(?:  |$)", text) if refs else None
    return first.start() if first else len(text)


def chosen(options):
    """The repositories to measure on, by name."""
    named = {repository.partition("/")[2]: repository for repository in REPOSITORIES}
    return {name: each for name, each in named.items() if name in (options.only or named)}


def at_their_commits(repository):
    """Each report, with the index as it was when it was filed. One index moves forward in time."""
    found = [*_lite(repository), *_multimodal(repository)]
    listed = git(
        clone(repository),
        "log",
        "--no-walk",
        "--ignore-missing",
        "--format=%H %ct",
        *(r.commit for r in found),
    )
    times = {sha: int(seconds) for sha, seconds in map(str.split, listed.splitlines())}
    found = sorted(
        (r for r in found if r.fixed and r.commit in times), key=lambda r: times[r.commit]
    )
    folder = checkout(repository, found[0].commit, "-reports")
    with whydb.init(folder, auto_refresh=False) as memory:
        for report in found:
            git(folder, "checkout", "-q", "--force", "--detach", report.commit)
            memory.refresh()
            yield memory, report


def _lite(repository):
    lines = git(clone(_LITE), "show", f"HEAD:{_LITE_FILE}").split("\n")
    for task in (json.loads(line)["meta_data"] for line in lines if line):
        if task["repo"] == repository:
            yield Report(task["base_commit"], task["problem_statement"], _fixed(task["patch"]))


def _multimodal(repository):
    tasks = clone(_MULTIMODAL)
    for folder in git(tasks, "ls-tree", "--name-only", "HEAD", "tasks/").split():
        if folder.rpartition("-")[0] == f"tasks/{repository.replace('/', '__')}":
            facts, text, patch = (
                git(tasks, "show", f"HEAD:{folder}/{name}")
                for name in ("task.yaml", "problem_statement.md", "gold.patch")
            )
            yield Report(re.search(r"base_commit: '?(\w+)", facts)[1], text, _fixed(patch))


def _fixed(patch):
    fixed = {}
    for diff in re.split(r"(?m)^diff --git ", patch):
        old = re.search(r"(?m)^--- a/(.*\S)", diff)
        if old and old[1].endswith(_SUFFIXES) and not _ASIDE.search(old[1]):
            fixed[old[1]] = set(_touched_lines(diff))
    return fixed


def _touched_lines(diff):
    for start, hunk in re.findall(r"(?m)^@@ -(\d+).*\n((?:[^@].*\n?)*)", diff):
        line = int(start) - 1
        for mark in (text[:1] for text in hunk.split("\n")):
            line += mark in (" ", "-")
            if mark in ("+", "-"):
                yield line
