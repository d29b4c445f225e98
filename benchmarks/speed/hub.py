"""Publish whole repositories to a cluster of two nodes, search it, and stop one node."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from urllib.request import urlopen

import whydb
from benchmarks.corpora import HEADS, SCRAPY, SPHINX, WHYDB, WORK, checkout, git, show
from benchmarks.speed.measure import command, milliseconds
from whydb.sources.code.languages import language_of

_REVISIONS = {
    SPHINX: HEADS[SPHINX],
    SCRAPY: HEADS[SCRAPY],
    "celery/celery": "v5.4.0",
    "square/okhttp": "5224f3045ba9",
    "eclipse-jgit/jgit": "bd1a82502680",
    "sympy/sympy": "sympy-1.12",
    "sqlalchemy/sqlalchemy": "rel_2_0_30",
}
_MANAGER, _OTHER = "http://127.0.0.1:9261", "http://127.0.0.1:9262"
_START = Path(__file__).parents[2] / ".ci" / "opensearch"
_QUERIES_OF_EACH = 10


def run():
    folders = [checkout(*each, "-hub") for each in _REVISIONS.items()]
    queries = [query for folder in folders for query in _subjects(folder)]
    reader = WORK / "hub-reader"
    shutil.rmtree(reader, ignore_errors=True)
    git(WORK, "init", "-q", reader)
    with _cluster() as other_node:
        os.environ["WHYDB_HUB_URL"] = f"{_OTHER},{_MANAGER}"
        _publish(folders)
        before = _search(reader, queries, "two nodes")
        other_node.kill()
        after = _search(reader, queries, "one node killed")
        show("the same best code", queries=sum(x == y for x, y in zip(before, after, strict=True)))
    del os.environ["WHYDB_HUB_URL"]


def _publish(folders):
    def seconds(folder):
        name = folder.name.partition("-")[0]
        return milliseconds(partial(command, folder, WHYDB, "publish", "--name", name)) / 1000

    heads = [git(folder, "rev-parse", "HEAD").strip() for folder in folders]
    for folder in folders:
        git(folder, "checkout", "-q", "HEAD~")
    first = sum(map(seconds, folders))
    for folder, head in zip(folders, heads, strict=True):
        git(folder, "checkout", "-q", head)
    next_commit = [seconds(folder) for folder in folders]
    stored = _ask("/whydb-*/_stats/store,docs")["_all"]
    show(
        "publish",
        lines=sum(map(_lines_of_code, folders)),
        commits=sum(int(git(folder, "rev-list", "--count", "HEAD")) for folder in folders),
        seconds=first,
        next_commit_seconds=f"{min(next_commit):.0f} to {max(next_commit):.0f}",
        documents=stored["primaries"]["docs"]["count"],
        primaries_mb=stored["primaries"]["store"]["size_in_bytes"] >> 20,
        with_replicas_mb=stored["total"]["store"]["size_in_bytes"] >> 20,
    )


def _search(reader, queries, label):
    """The best hit of each query."""
    best, warned = [], 0
    with whydb.open(reader) as memory:
        for name, tracks in (("all tracks", []), ("code", ["code"])):
            times = []
            for query in queries:
                start = time.perf_counter()
                found = memory.search(query, tracks=tracks, repositories=["all"])
                times.append(1000 * (time.perf_counter() - start))
                warned += any("hub" in warning for warning in found.warnings)
                best += [[hit.ref for hit in found.code[:1]]] if tracks else []
            p95 = quantiles(times, n=20)[-1]
            show(f"{label}, {name}", queries=len(times), median_ms=median(times), p95_ms=p95)
    commands = (partial(command, reader, WHYDB, "search", "--repo=all", x) for x in queries[::10])
    show(label, command_ms=median(map(milliseconds, commands)), without_the_hub=warned)
    return best


def _subjects(folder):
    """Those of its last commits serve as queries."""
    subjects = git(folder, "log", "--no-merges", "--format=%s", f"-{_QUERIES_OF_EACH}")
    return [subject.lstrip("-") for subject in subjects.splitlines()]


def _lines_of_code(folder):
    files = (folder / path for path in git(folder, "ls-files").split("\n") if language_of(path))
    return sum(file.read_bytes().count(b"\n") for file in files if file.is_file())


@contextmanager
def _cluster():
    """It gives the process of the node that cannot be the cluster's manager."""
    shared = ["-Ediscovery.seed_hosts=127.0.0.1:9361", "-Ecluster.name=benchmark"]
    settings = {
        9261: ["-Enode.name=manager", "-Ecluster.initial_cluster_manager_nodes=manager"],
        9262: ["-Enode.name=other", "-Enode.roles=data"],
    }
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with ExitStack() as stack:
        for port, own in settings.items():
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            words = [_START, folder, str(port), f"-Etransport.port={port + 100}", *shared, *own]
            node = stack.enter_context(subprocess.Popen(words, **quiet))
            stack.callback(node.kill)
        while not _has_both_nodes():
            assert node.poll() is None, "OpenSearch did not start."
            time.sleep(1)
        yield node


def _has_both_nodes():
    with suppress(OSError):
        return _ask("/_cluster/health")["number_of_nodes"] == 2
    return False


def _ask(path):
    with urlopen(_MANAGER + path, timeout=60) as reply:
        return json.load(reply)
