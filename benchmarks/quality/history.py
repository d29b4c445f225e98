"""Index a repository as it once was, and hold the answers against what happened later."""

import ast
import random
import re
import shutil
import warnings
from collections import Counter
from statistics import mean

import whydb
from benchmarks.corpora import HEADS, SCRAPY, SPHINX, checkout, clone, git

EARLIER = {SPHINX: "8519590e01d0", SCRAPY: "ee239d24510c"}
_LONG_AGO = {SPHINX: "36b057190146", SCRAPY: "32f2aede8259"}
_ASIDE = re.compile(r"(^|/)(tests?|testing|docs?|examples?|extras|bench)/|(^|/)conftest|(^|/)test_")
_QUESTIONS = 250
_NOTES = 200


def is_product(path):
    return path.endswith(".py") and not _ASIDE.search(path)


def later_commits(repository):
    """The subject and files of each commit since the indexed one, oldest first."""
    span = f"{EARLIER[repository]}..{HEADS[repository]}"
    log = git(
        clone(repository),
        "log",
        "--reverse",
        "--no-merges",
        "--no-renames",
        "--name-only",
        "--format=%x00%s",
        span,
    )
    for entry in log.split("\0")[1:]:
        subject, *files = entry.split("\n")
        yield subject, [path for path in files if path]


def locate(_):
    """Given the subject of a commit that changed one source file, name that file."""
    for repository, revision in EARLIER.items():
        folder, found = checkout(repository, revision), []
        with whydb.init(folder, auto_refresh=False) as memory:
            for subject, path in subjects_to_locate(repository, folder):
                hits = memory.search(subject, tracks=["code"], limit=30).code
                found.append(path in list(dict.fromkeys(h.path for h in hits))[:5])
        yield repository, {"questions": len(found), "hit@5": mean(found)}


def subjects_to_locate(repository, folder):
    """The subject and the path of each later commit that changed one existing source file."""
    usable = []
    for subject, files in later_commits(repository):
        changed = list(filter(is_product, files))
        if len(changed) == 1 and len(subject.split()) > 4 and (folder / changed[0]).exists():
            usable.append((subject, changed[0]))
    return usable[:_QUESTIONS]


def impact(_):
    """Given one source file of a commit, name its other Python files."""
    for repository, revision in EARLIER.items():
        folder, chance, shares = checkout(repository, revision), random.Random(0), []
        with whydb.init(folder, auto_refresh=False) as memory:
            for _, files in later_commits(repository):
                old = [path for path in files if path.endswith(".py") and (folder / path).exists()]
                product = list(filter(is_product, old))
                if product and len(old) > 1 and len(files) <= 12 and len(shares) < _QUESTIONS:
                    given = chance.choice(product)
                    named = [
                        e.path
                        for e in memory.impact(given, limit=30).files
                        if e.path.endswith(".py")
                    ]
                    shares.append(len(set(named[:10]) & set(old) - {given}) / (len(old) - 1))
        yield repository, {"questions": len(shares), "recall@10": mean(shares)}


def drift(_):
    """Pin functions, move on by a year or more, and let Python's own parser say which changed."""
    for repository, revision in _LONG_AGO.items():
        folder = checkout(repository, revision, "-drift")
        shutil.rmtree(folder / ".whydb/notes", ignore_errors=True)
        before = _functions(folder)
        with whydb.init(folder) as memory:
            for ref in random.Random(0).sample(sorted(before), _NOTES):
                memory.stamp(ref, pins=[ref])
            git(folder, "checkout", "-q", "--force", HEADS[repository])
            after, states = _functions(folder), {n.title: n.state for n in memory.drift().notes}
        # A file with syntax newer than this Python's has no right answers.
        parsed = {ref.partition("::")[0] for ref in after}
        files = {ref: ref.partition("::")[0] for ref in states}
        states = {
            ref: state
            for ref, state in states.items()
            if files[ref] in parsed or not (folder / files[ref]).exists()
        }
        kept = [ref for ref in states if after.get(ref) == before[ref]]
        shapes = set(after.values())
        altered = [
            ref for ref in states if ref not in kept and (ref in after or before[ref] not in shapes)
        ]
        touched = git(folder, "diff", "--name-only", "--no-renames", revision, "HEAD").split("\n")
        yield (
            repository,
            {
                "unchanged": len(kept),
                "changed": len(altered),
                "missed": sum(states[ref] == "fresh" for ref in altered),
                "false_alarms": sum(states[ref] != "fresh" for ref in kept),
                "false_alarms_by_file": sum(ref.partition("::")[0] in touched for ref in kept),
            },
        )


def definitions(file):
    """The dotted name and node of each function and method that Python can parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            waiting = [("", node) for node in ast.parse(file.read_bytes()).body]
    except SyntaxError:
        return
    for prefix, node in waiting:
        if isinstance(node, ast.ClassDef):
            waiting += [(f"{prefix}{node.name}.", inner) for inner in node.body]
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield prefix + node.name, node
        elif isinstance(node, ast.If | ast.Try):
            waiting += [(prefix, inner) for inner in node.body + node.orelse]


def _functions(folder):
    """Each one's syntax tree, without its name and docstrings."""
    found = {}
    for path in filter(is_product, git(folder, "ls-files").split("\n")):
        named = list(definitions(folder / path))
        counts = Counter(name for name, _ in named)
        for name, node in named:
            for inner in ast.walk(node):
                if isinstance(inner, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                    inner.body = inner.body[ast.get_docstring(inner) is not None :]
            node.name = ""
            found |= (
                {f"{path}::{name}": ast.dump(node).replace(", kind='u'", "")}
                if counts[name] == 1
                else {}
            )
    return found
