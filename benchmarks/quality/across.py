"""Search for each labelled repository's code among the others: linked, and then published."""

import os
import shutil
from functools import partial
from statistics import mean, median

import whydb
from benchmarks.corpora import WHYDB, WORK, git
from benchmarks.quality.retrieval import code_sets, labels_of, ndcg
from benchmarks.speed.measure import command, milliseconds

_HOME = WORK / "across"
_TIMED_COMMANDS = 5


def across(options):
    """The hub's figures need WHYDB_HUB_URL. They go to indexes with the prefix `benchmark`."""
    url = os.environ.pop("WHYDB_HUB_URL", None)
    sets = list(code_sets(options))
    clones = {name: _repository(name, {"": folder}) for name, folder, _ in sets}
    joined = _repository("joined", clones)
    workspaces = {"linked": _repository("linked", {})}
    _link(workspaces["linked"], clones.values())
    if url:
        workspaces["published"] = _repository("published", {})
        for folder in clones.values():
            with whydb.open(_with_hub(folder, url)) as memory:
                memory.publish(force=True)
            _local_settings(folder).unlink()
        _with_hub(workspaces["published"], url)
    for name, _, questions in sets:
        figures = {
            "alone": _scored(clones[name], questions, home=""),
            "one index": _scored(joined, questions, home=f"{name}/"),
        }
        for label, folder in workspaces.items():
            score = partial(_scored, folder, questions, home=f"{name}/")
            figures[f"{label}, not named"] = score(repositories=["all"])
            figures[f"{label}, named"] = score(repositories=[name])
        yield name, figures


def ten_linked(options):
    """Each of the first ten repositories in turn is the workspace, and has the others linked."""
    sets = list(code_sets(options))[:10]
    clones = {name: _repository(name, {"": folder}) for name, folder, _ in sets}
    for name, _, questions in sets:
        folder, queries = clones[name], [each["query"] for each in questions]
        alone = _times(folder, queries, repositories=[])
        _link(folder, [each for each in clones.values() if each != folder])
        linked = _times(folder, queries, repositories=["all"])
        _local_settings(folder).unlink()
        figures = {f"one: {key}": x for key, x in alone.items()}
        yield name, figures | {f"ten: {key}": x for key, x in linked.items()}


def _times(folder, queries, repositories):
    """All tracks, with the check for changes. Each query is asked once in a process."""
    flags = [f"--repo={each}" for each in repositories]
    commands = (partial(command, folder, WHYDB, "search", query, *flags) for query in queries)
    with whydb.open(folder) as memory:
        memory.search("start", repositories=repositories)
        calls = (partial(memory.search, query, repositories=repositories) for query in queries)
        in_process = median(map(milliseconds, calls))
    of_commands = [milliseconds(next(commands)) for _ in range(_TIMED_COMMANDS)]
    return {"in_process_ms": in_process, "command_ms": median(of_commands)}


def _scored(folder, questions, *, home, repositories=()):
    scores = []
    with whydb.open(folder) as memory:
        for question in questions:
            found = memory.search(question["query"], tracks=["code"], repositories=repositories)
            assert not any("hub" in x or "left out" in x for x in found.warnings), found.warnings
            labels = [(home + path, first, last) for path, first, last in labels_of(question)]
            scores.append(ndcg(found.code, labels))
    return mean(scores)


def _repository(name, sources):
    """One commit, with each source's files in the folder that is its key."""
    folder = _HOME / name
    if not folder.exists():
        folder.mkdir(parents=True)
        for inside, source in sources.items():
            ignored = shutil.ignore_patterns(".git", ".whydb")
            shutil.copytree(source, folder / inside, ignore=ignored, dirs_exist_ok=True)
        git(folder, "init", "-q")
        git(folder, "add", "-A")
        author = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
        git(folder, *author, "commit", "-q", "--allow-empty", "-m", "Start")
    _local_settings(folder).unlink(missing_ok=True)
    return folder


def _link(folder, others):
    with whydb.open(folder) as memory:
        for other in others:
            memory.add_repository(other)


def _with_hub(folder, url):
    _local_settings(folder).parent.mkdir(exist_ok=True)
    _local_settings(folder).write_text(f'[hub]\nurl = "{url}"\nindex = "benchmark"\ntimeout = 60\n')
    return folder


def _local_settings(folder):
    return folder / ".git" / "whydb" / "config.toml"
