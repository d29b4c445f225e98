"""`uses` against the references that Jedi and the TypeScript compiler find.

A seeded sample of each repository's definitions is asked about, and the answers are compared line
by line. The analysers are slow, so what they say is kept in the work folder.
"""

import ast
import contextlib
import json
import random
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import whydb
from benchmarks.corpora import HEADS, SCRAPY, WORK, checkout

_DEFINITIONS = 200
_MOST_OCCURRENCES = 150  # Of one name. Jedi is asked about each.


class Corpus(NamedTuple):
    repository: str
    revision: str
    folder: str  # The definitions are drawn from here.
    is_python: bool


# The rules were not tuned on the last of each language.
CORPORA = (
    Corpus(SCRAPY, HEADS[SCRAPY], "scrapy", is_python=True),
    Corpus("pydantic/pydantic", "2151025aa512", "pydantic", is_python=True),
    Corpus("honojs/hono", "28a9c128912d", "src", is_python=False),
    Corpus("trpc/trpc", "340811ba5320", "packages/server/src", is_python=False),
    Corpus("react-hook-form/react-hook-form", "d29f3ee09cc2", "src", is_python=False),
)


def uses(options):
    for corpus in CORPORA:
        if not options.only or corpus.repository.rpartition("/")[2] in options.only:
            folder = checkout(corpus.repository, corpus.revision)
            yield corpus.repository, _agreement(folder, references(corpus, folder))


def references(corpus, folder):
    """For each definition, its `ref` and the lines of its `uses`.

    Jedi also gives the `others`, where it knows the name to mean something else. The compiler has
    read all that lies `below` a folder, and gives the lines that are `unjudged`.
    """
    kept = WORK / f"{folder.name}-references.json"
    if not kept.exists():
        find = _by_jedi if corpus.is_python else _by_typescript
        kept.write_text(json.dumps(find(folder, corpus.folder)))
    return json.loads(kept.read_text())


def _agreement(folder, definitions):
    counts = Counter()
    with whydb.init(folder, auto_refresh=False) as memory:
        for definition in definitions:
            theirs = set(definition["uses"])
            try:
                answer = memory.uses(definition["ref"], limit=10_000)
            except whydb.InputError:
                counts.update(true=len(theirs), refused=len(theirs))
                continue
            found = answer.uses
            ruled_out = {file.path for file in answer.unlisted.ruled_out}
            resolved = judged(definition, [use for use in found if use.confidence == "resolved"])
            listed = judged(definition, found)
            counts.update(
                true=len(theirs),
                ruled_out=sum(line.rpartition(":")[0] in ruled_out for line in theirs),
                resolved=len(resolved),
                resolved_rightly=len(resolved & theirs),
                listed=len(listed),
                listed_rightly=len(listed & theirs),
            )
    return {
        "uses": counts["true"],
        "precision": counts["resolved_rightly"] / counts["resolved"],
        "recall": counts["resolved_rightly"] / counts["true"],
        "precision with possible": counts["listed_rightly"] / counts["listed"],
        "recall with possible": counts["listed_rightly"] / counts["true"],
        "of definitions that are not indexed": counts["refused"],
        "in files that were ruled out": counts["ruled_out"],
    }


def judged(definition, found):
    """The lines of those uses of which the analyser can tell what they mean."""
    lines = {f"{use.path}:{use.line}" for use in found}
    if "others" in definition:
        return lines & {*definition["uses"], *definition["others"]}
    unjudged = set(definition["unjudged"]) - set(definition["uses"])
    return {line for line in lines - unjudged if line.startswith(definition["below"])}


def _by_typescript(folder, below):
    subprocess.run(
        ["npm", "install", "--silent", "--prefix", WORK / "npm", "typescript@5"], check=True
    )
    script = Path(__file__).with_name("references.cjs")
    command = ["node", script, WORK / "npm/node_modules/typescript", below, str(_DEFINITIONS)]
    return json.loads(subprocess.check_output(command, cwd=folder))


def _by_jedi(folder, below):
    """Jedi's own search for references gives up after 30 files, so it is asked about each name."""
    import jedi

    texts = {file: file.read_text(errors="replace") for file in sorted(folder.rglob("*.py"))}
    counts = Counter(word for text in texts.values() for word in re.findall(r"\w+", text))
    defined = defaultdict(set)
    for file in sorted((folder / below).rglob("*.py")):
        for name, line in _python_definitions(ast.parse(texts[file]).body, prefix=""):
            if counts[_short(name)] <= _MOST_OCCURRENCES and not _short(name).startswith("__"):
                defined[file, name].add(line)
    sample = random.Random(0).sample(sorted(defined), _DEFINITIONS)
    wanted = {_short(name) for _, name in sample}

    project, meanings = jedi.Project(folder), defaultdict(list)
    for file, text in texts.items():
        if wanted.isdisjoint(re.findall(r"\w+", text)):
            continue
        script = jedi.Script(text, path=file, project=project)
        definitions = _defined_in(text)
        for name in script.get_names(all_scopes=True, references=True):
            if name.name in wanted:
                targets = script.goto(name.line, name.column, follow_imports=True)
                places = {(target.module_path, target.line) for target in targets}
                # For an override, Jedi goes to the base. It takes each `x.name = ...` for a
                # definition of its own, whatever `x` is.
                if places and (name.line, name.name) not in definitions:
                    meanings[name.name].append((file, name.line, places))

    found = []
    for home, name in sample:
        own = {(home, line) for line in defined[home, name]}
        used, others = [], []
        for file, line, places in meanings[_short(name)]:
            if (file, line) not in own:
                place = f"{file.relative_to(folder).as_posix()}:{line}"
                (used if places & own else others).append(place)
        ref = f"{home.relative_to(folder).as_posix()}::{name}"
        found.append({"ref": ref, "uses": used, "others": others})
    return found


def _python_definitions(body, prefix):
    """The dotted name and line of each function, class, variable and field."""
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield prefix + node.name, node.lineno
            yield from _python_definitions(node.body, f"{prefix}{node.name}.")
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield prefix + node.name, node.lineno
            for inner in ast.walk(node) if prefix else ():
                is_assigned = isinstance(inner, ast.Attribute) and isinstance(inner.ctx, ast.Store)
                if is_assigned and getattr(inner.value, "id", "") == "self":
                    yield prefix + inner.attr, inner.lineno
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                if isinstance(target, ast.Name):
                    yield prefix + target.id, target.lineno
        elif isinstance(node, ast.If | ast.Try):
            yield from _python_definitions(node.body + node.orelse, prefix)


def _defined_in(text):
    """The line and name of each method and class variable, and of each assigned attribute."""
    found = set()
    with contextlib.suppress(SyntaxError):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.ClassDef):
                found |= {(line, name) for name, line in _python_definitions(node.body, prefix="")}
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                found.add((node.end_lineno, node.attr))
    return found


def _short(name):
    return name.rpartition(".")[2]
