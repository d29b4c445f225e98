"""Tell what a line of shell is for."""

import re
import shlex
from enum import StrEnum
from typing import NamedTuple

from whydb.patterns import pattern


class Purpose(StrEnum):
    """In the order in which a newcomer needs them."""

    SETUP = "set up"
    BUILD = "build"
    TEST = "test"
    LINT = "lint"
    RUN = "run"


class Command(NamedTuple):
    """`text` runs from the project's root. `path` and `line` are where the project says so."""

    purpose: Purpose
    text: str
    path: str
    line: int


_WRAPPER = pattern(
    r"(?:\w+=\S* |(?:uv|poetry|pdm|pipenv) run (?:--[\w-]+ (?:(?:dev|tests?|\d\S*) )?)*|npx |uvx "
    r"|(?:bundle|pnpm) exec |python3? -m |(?:ba|z)?sh |(?:\./)?(?:vendor/bin|\.?venv/bin)/)*"
)
_TOOLS = {
    Purpose.SETUP: pattern(
        r"(?:npm (?:ci|install|i)|(?:pnpm|yarn|bun|bundle|composer|poetry|pdm) install|yarn|pnpm i"
        r"|uv sync|go mod download|dotnet restore|mix deps\.get)(?: --[\w=-]+(?: dev| tests?)?)*$"
        r"|(?:uv )?pip3? install (?:\S+ )*?(?:-e|--editable|-r|--group) "
    ),
    Purpose.BUILD: pattern(
        r"(?:cmake (?!-E|--install|--version)|meson setup|ninja$|make(?: -\S+)*$)"
    ),
    Purpose.TEST: pattern(
        r"(?:pytest|py\.test|unittest|ctest|rspec|phpunit|pest|jest|vitest|mocha|gotestsum|bats)\b"
        r"|(?:tox|nox|rake)$|tox (?:run|-e py\S*)$|node --test"
        r"|python3? (?:\S*/)?(?:run_?)?tests?(?:\.py)?(?: |$)|python3? manage\.py test"
    ),
    Purpose.LINT: pattern(
        r"(?:ruff|mypy|flake8|pylint|pyright|eslint|rubocop|phpstan|golangci-lint run|shellcheck"
        r"|pre-commit run)(?: |$)"
    ),
}
# These do what their arguments say.
_RUNNER = pattern(
    r"(?:make|just|task|npm|pnpm|yarn|bun|deno|turbo|nx|cargo|go|mvn|gradle|sbt|dotnet|meson|ninja"
    r"|bazel|composer|rake|tox|nox|hatch|mix|swift|zig|docker compose|\./mvnw|\./gradlew) (.+)"
    r"|((?:\./|\.ci/|(?:scripts?|bin|ci|tools)/)\S+).*"
)
_WORDS = {  # The likeliest name of a task comes first.
    Purpose.LINT: "lint clippy vet style typecheck checkstyle spotlesscheck fmt format",
    Purpose.TEST: "test tests spec check verify nextest runtests vitest jest",
    Purpose.BUILD: "build compile package assemble all",
    Purpose.RUN: "dev start serve",
    Purpose.SETUP: "setup bootstrap",
}
_VARIANTS = frozenset({"fix", "watch", "docs", "doc", "bat"})  # Not the usual way to do it.
_PREPARATION = pattern(r"(?:mkdir|cd|autoreconf|(?:sh |\./)autogen\.sh|\./configure)(?: |$)")
_NOT_AS_WRITTEN = pattern(r"\$\{\{|\$\{?[A-Za-z_]|<[\w -]+>|\.\.\.(?<!/\.\.\.)|path/to")
_LONGEST = 160


def purpose_of(line: str) -> Purpose | None:
    """That of the last step that has one. A line with a blank to fill in has none."""
    if len(line) > _LONGEST or not line.isprintable() or _NOT_AS_WRITTEN.search(line):
        return None
    steps = (_of_step(step.strip()) for step in reversed(line.split("&&")))
    return next(filter(None, steps), None)


def purpose_of_name(name: str) -> Purpose | None:
    """Of a target or a script."""
    return next((each for each, words in _WORDS.items() if name.lower() in words.split()), None)


def rank_of_name(name: str) -> int:
    """`lint` before `fmt`, and `test` before `check`."""
    return " ".join(_WORDS.values()).split().index(name.lower())


def prepares_a_build(line: str) -> bool:
    return _PREPARATION.match(line) is not None


def in_folder(folder: str, command: str) -> str:
    return f"cd {shlex.quote(folder)} && {command}" if folder else command


def _of_step(step: str) -> Purpose | None:
    wrapper = _WRAPPER.match(step)
    step = step[wrapper.end() :] if wrapper else step
    for known, tool in _TOOLS.items():
        if tool.match(step):
            return known
    found = _RUNNER.fullmatch(step)
    if not found or re.match(
        r"cargo (?:hack )?check|\w+ (?:install|add|get|i|new|init|create|require) ", step
    ):
        return None
    arguments = [word for word in (found[1] or found[2]).split() if not word.startswith("-")]
    words = [word for argument in arguments for word in re.split(r"[-_:./]", argument)]
    purpose = next(filter(None, map(purpose_of_name, words)), None)
    sets_up_another_tool = purpose is Purpose.SETUP and "-" in arguments[0]
    return None if sets_up_another_tool or not _VARIANTS.isdisjoint(words) else purpose
