"""Replay the code of past commits as uncommitted changes, and ask which tests to run."""

import re
import time
from collections import Counter
from statistics import mean, median
from typing import NamedTuple

import whydb
from benchmarks.corpora import HEADS, SCRAPY, checkout, git

_REPOSITORIES = {
    SCRAPY: HEADS[SCRAPY],
    "clap-rs/clap": "6982fb1c98c7",
    "chartjs/Chart.js": "cb02e1d207bd",
    "FasterXML/jackson-core": "b367da1c30a2",
    "gin-gonic/gin": "dcaa4296d111",
    "pallets/click": "2c8cd3ac958a",
    "axios/axios": "23a25af0688d",
}
_QUESTIONS = 50
_TEST = re.compile(r"(^|/)test(_[^/]*|\d+)$|([._](tests?|spec)|Test|Spec)\.\w+$|(^|/)tests/.*\.rs$")
_CODE = (".py", ".js", ".jsx", ".ts", ".tsx", ".go", ".rs", ".java", ".rb", ".c", ".h")
_ASIDE = ("test", "example", "doc", "bench")


class Commit(NamedTuple):
    sha: str
    code: list[str]
    tests: list[str]


def for_a_change(options):
    for repository, revision in _REPOSITORIES.items():
        name = repository.rpartition("/")[2]
        if options.only and name not in options.only:
            continue
        folder = checkout(repository, revision, "-tests")
        commits, rows, seconds = list(_small_commits(folder)), [], []
        with whydb.init(folder, auto_refresh=False) as memory:
            for position in range(len(commits))[-_QUESTIONS:]:
                commit = commits[position]
                git(folder, "checkout", "-q", "--force", "--detach", f"{commit.sha}^")
                git(folder, "restore", "--source", commit.sha, "--", *commit.code)
                memory.refresh()
                start = time.perf_counter()
                named = [test.path for test in memory.brief(diff=True).tests]
                seconds.append(time.perf_counter() - start)
                lists = {
                    "hit@1": named[:1],
                    "hit@3": named[:3],
                    "co-change hit@3": _most_often_with(commit.code, commits[:position]),
                }
                rows.append(
                    {key: bool(set(each) & set(commit.tests)) for key, each in lists.items()}
                )
        figures = {key: float(mean(row[key] for row in rows)) for key in rows[0]}
        yield name, {**figures, "median seconds": median(seconds)}


def _small_commits(folder):
    """Those that edit up to three files of code and up to three existing tests, oldest first."""
    options = ("--no-merges", "--no-renames", "--name-status", "--format=%x00%H", "-6000")
    for record in reversed(git(folder, "log", *options).split("\0")[1:]):
        sha, *changes = filter(None, record.split("\n"))
        edited = [change[2:] for change in changes if change.startswith("M")]
        code = [p for p in edited if p.endswith(_CODE) and not any(word in p for word in _ASIDE)]
        tests = list(filter(_TEST.search, edited))
        if 0 < len(code) <= 3 and 0 < len(tests) <= 3 and len(changes) <= 10:
            yield Commit(sha, code, tests)


def _most_often_with(code, earlier):
    sharing = (commit for commit in reversed(earlier) if set(commit.code) & set(code))
    counts = Counter(test for commit in sharing for test in commit.tests)
    return [test for test, _ in counts.most_common(3)]
