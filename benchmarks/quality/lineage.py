"""`why` beside `git log -L`, on the histories that CodeTracker's authors validated."""

import json
import subprocess
import time
from statistics import mean, median, mode

import whydb
from benchmarks.corpora import checkout, clone, git

_ORACLE = "jodavimehran/code-tracker"
_REPOSITORIES = ("junit-team/junit4", "square/okhttp", "javaparser/javaparser", "eclipse-jgit/jgit")
# A commit that did no more than one of these to a method may be listed, or not.
_EITHER_WAY = {"documentation change", "container change", "moved"}


def lineage(options):
    for repository in _REPOSITORIES:
        name = repository.rpartition("/")[2]
        if options.only and name not in options.only:
            continue
        methods, blocks = _cases(name, "method"), _cases(name, "block")
        revision = mode(case["startCommitId"] for case in methods)
        methods = [case for case in methods if case["startCommitId"] == revision]
        blocks = [case for case in blocks if case["startCommitId"] == revision]
        folder = checkout(repository, revision[:12])
        with whydb.init(folder, auto_refresh=False) as memory:
            memory.refresh(force=True)  # So that no answer is remembered from the last run.
            yield name, _figures(memory, folder, methods, blocks)


def _cases(name, kind):
    oracle, folder = clone(_ORACLE), f"src/main/resources/oracle/{kind}"
    files = git(oracle, "ls-tree", "-r", "--name-only", "HEAD", folder).splitlines()
    own = (file for file in files if file.rpartition("/")[2].startswith(f"{name}-"))
    return [json.loads(git(oracle, "show", f"HEAD:{file}")) for file in own]


def _figures(memory, folder, methods, blocks):
    seconds = {"first": [], "again": [], "git": []}

    def timed(label, ask, *place):
        started = time.perf_counter()
        commits = ask(*place)
        seconds[label].append(time.perf_counter() - started)
        return commits

    def by_whydb(path, line, end_line):
        changes = memory.why(f"{path}:{line}-{end_line}", limit=1000).changes
        return [hit.ref.removeprefix("commit:") for hit in changes]

    def by_git(path, line, end_line):
        options = ("--no-merges", "-s", "--format=%H", f"-L{line},{end_line}:{path}")
        try:
            return [sha[:10] for sha in git(folder, "log", *options).split()]
        except subprocess.CalledProcessError:
            return []

    places = [_place_of_method(memory, case) for case in methods]
    places += [(case["filePath"], case["blockStartLine"], case["blockEndLine"]) for case in blocks]
    ours, gits = [], []
    for place in places:
        gits.append(timed("git", by_git, *place))
        ours.append(timed("first", by_whydb, *place))
        timed("again", by_whydb, *place)
    of_git = {f"git {name}": each for name, each in _scores(gits, methods, blocks).items()}
    times = {f"{label} ms": 1000 * median(each) for label, each in seconds.items()}
    return _scores(ours, methods, blocks) | of_git | times


def _place_of_method(memory, case):
    path, line = case["filePath"], case["functionStartLine"]
    (method,) = memory.get(f"{path}:{line}").items
    if method.symbol is None:  # A long one is not opened by a line inside it.
        overloads = memory.get(f"{path}::{method.title}").items
        (method,) = (each for each in overloads if each.line <= line <= each.end_line)
    return path, line, method.end_line


def _scores(answers, methods, blocks):
    """Each answer lists commits, the origin last."""
    right = wrong = missed = 0
    for case, listed in zip(methods, map(set, answers), strict=False):
        changes = case["expectedChanges"]
        needed = {
            each["commitId"][:10] for each in changes if each["changeType"] not in _EITHER_WAY
        }
        right += len(listed & needed)
        wrong += len(listed - {each["commitId"][:10] for each in changes})
        missed += len(needed - listed)
    origins = [
        bool(listed) and listed[-1] in _origins(case)
        for case, listed in zip(methods + blocks, answers, strict=True)
    ]
    return {
        "precision": right / (right + wrong),
        "recall": right / (right + missed),
        "method origin": float(mean(origins[: len(methods)])),
        "block origin": float(mean(origins[len(methods) :])),
    }


def _origins(case):
    changes = case["expectedChanges"]
    return {each["commitId"][:10] for each in changes if each["changeType"] == "introduced"}
