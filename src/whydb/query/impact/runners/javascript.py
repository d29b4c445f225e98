"""The command for tests in JavaScript and TypeScript, by their imports and package.json."""

import json
import shlex
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.query.impact.runners.target import Manifest, Target, command


class _Runner(NamedTuple):
    module: str  # What its tests may import.
    program: str  # As a script names it.
    words: str  # Empty if it cannot be told to run one file.
    name_option: str


_RUNNERS = (
    _Runner("vitest", "vitest", "npx vitest run", "--testNamePattern"),
    _Runner("@jest/globals", "jest", "npx jest --runTestsByPath", "--testNamePattern"),
    _Runner("mocha", "mocha", "npx mocha", "--grep"),
    _Runner("@playwright/test", "", "npx playwright test", "--grep"),
    _Runner("bun:test", "", "bun test", "--test-name-pattern"),
    _Runner("node:test", "", "node --test", "--test-name-pattern"),
    _Runner("ava", "ava", "npx ava", ""),
    _Runner("tap", "tap", "npx tap", ""),
    _Runner("jasmine", "jasmine", "npx jasmine", ""),
    _Runner("karma", "karma", "", ""),
)
# Without these, a script's tests may not load.
_SETUP_OPTIONS = ("-c", "--config", "-r", "--require", "--import", "--loader", "--ui", "--env")
_IMPORT = pattern(r"""(?:from\s+|require\()["']([^"']+)["']""")
_CYPRESS = pattern(r"\.cy\.[jt]sx?$|(?:^|/)cypress/")
_CYPRESS_SETTINGS = ("cypress.json", *(f"cypress.config.{x}" for x in ("ts", "js", "mjs", "cjs")))
_MOUNT = pattern(r"\bmount\(")
_NEXT_COMMAND = pattern(r"&&|\|\||;")
_PLACEHOLDER = pattern(r"%\w|\$[\w{]|\\")  # A title with one is not what the runner sees.
_WILDCARD = pattern(r"[*?{\[]")
_VARIABLE = pattern(r"[A-Z_]+=[^$`]*")


def run(target: Target) -> str | None:
    imported = set(_IMPORT.findall(target.text))
    own = [runner for runner in _RUNNERS if runner.module in imported]
    packages = list(target.manifests("package.json"))
    if not own and _CYPRESS.search(target.path):
        return _cypress(target)
    for package in packages:
        if calls := list(_calls(package, own or list(_RUNNERS), target)):
            chosen = (
                {call for _, call in calls if call.names_the_test}
                or {call for script, call in calls if script == "test"}
                or {call for _, call in calls}
            )
            return _command(target, package.folder, *chosen) if len(chosen) == 1 else None
    if not own or (own[0].module == "node:test" and not target.path.endswith("js")):
        return None
    return _command(target, packages[0].folder if packages else "", _Call(own[0]))


def _cypress(target: Target) -> str | None:
    settings = target.nearest(*_CYPRESS_SETTINGS)
    if settings is None:
        return None
    is_of_component = _MOUNT.search(target.text)
    kind = ["--component"] if is_of_component else []
    words = ["npx", "cypress", "run", *kind, "--spec", target.path_from(settings.folder)]
    return command(words, settings.folder)


class _Call(NamedTuple):
    """How a script starts a runner."""

    runner: _Runner
    variables: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    names_the_test: bool = False  # By a path or a glob.


def _calls(
    package: Manifest, runners: list[_Runner], target: Target
) -> Iterator[tuple[str, _Call]]:
    """Each with the name of its script. One that is given only other files is left out."""
    try:
        scripts = json.loads(package.text).get("scripts", {})
        commands = [
            (name, shlex.split(part))
            for name, script in scripts.items()
            if "test" in name or "unit" in name
            for part in _NEXT_COMMAND.split(script)
        ]
    except (ValueError, AttributeError, TypeError, RecursionError):
        return
    for name, words in commands:
        for runner in runners:
            if runner.program and runner.program in words:
                start = words.index(runner.program)
                variables = tuple(filter(_VARIABLE.fullmatch, words[:start]))
                options = tuple(_setup_options(words[start:]))
                starts = _starts_of_paths([word for word in words[start:] if word not in options])
                names_it = target.path_from(package.folder).startswith(starts)
                if names_it or not starts or not runner.words:
                    yield name, _Call(runner, variables, options, names_it)


def _starts_of_paths(words: list[str]) -> tuple[str, ...]:
    """Each path or glob, up to its first wildcard."""
    paths = (word for word in words if "/" in word and not word.startswith("-"))
    return tuple(_WILDCARD.split(path.removeprefix("./"))[0] for path in paths)


def _setup_options(words: list[str]) -> Iterator[str]:
    for word, following in pairwise([*words, ""]):
        if word in _SETUP_OPTIONS and following:
            yield from (word, following)
        elif word.partition("=")[0] in _SETUP_OPTIONS and "=" in word:
            yield word


def _command(target: Target, folder: str, call: _Call) -> str | None:
    runner, chosen = call.runner, []
    if not runner.words:
        return None
    if runner.name_option and not any(map(_PLACEHOLDER.search, target.names)):
        chosen = ["=".join(target.filter(runner.name_option))] if target.names else []
    words = [*runner.words.split(), *call.options, *chosen, target.path_from(folder)]
    return command(["env", *call.variables, *words] if call.variables else words, folder)
