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
        r"(?:\./)?scripts?/install$|just install$"
        r"|(?:npm (?:ci|install|i)|(?:pnpm|yarn|bun|bundle|composer|poetry|pdm) install|yarn|pnpm i"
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
    Purpose.LINT: "lint clippy vet rubocop style typecheck checkstyle spotlesscheck",
    Purpose.TEST: "test tests spec check verify nextest runtests vitest jest",
    Purpose.BUILD: "build compile package assemble all",
    Purpose.RUN: "dev start serve",
    Purpose.SETUP: "setup bootstrap",
}
# As part of a longer name, these say nothing: `install-all` builds nothing.
_ONLY_ALONE = frozenset({"all", "package", "check", "verify", "dev", "start", "setup"})
_FILLERS = frozenset({"all", "run", "check", "ci", "sh", "py"})  # `run-tests.sh` runs them all.
_FORMATTER = pattern(r"\b(?:fmt|format)\b")
_ONLY_CHECKS = pattern(r"\b(?:check|diff|verify)\b")
_TYPE_CHECKER = pattern(r"\b(?:mypy|pyright|typecheck)\b")
_ONE_TEST = pattern(r"::|\s-k\s|\s\S*(?:test_|_test|_spec|\.test|\.spec|Test)\w*\.\w+(?: |$)")
_VARIANTS = frozenset({"fix", "watch", "docs", "doc", "bat"})  # Not the usual way to do it.
_NO_TASK = pattern(r"cargo (?:hack )?check|\w+ (?:install|add|get|i|new|init|create|require) ")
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
    """`lint` before `vet`, and `test` before `check`."""
    return " ".join(_WORDS.values()).split().index(name.lower())


def does_only_a_part(command: Command) -> bool:
    """Such as `test-smoke`, one test, or a check of only types or formatting."""
    step = without_wrapper(command.text.rpartition("&&")[2].strip())
    if command.purpose is Purpose.LINT and (_FORMATTER.search(step) or _TYPE_CHECKER.search(step)):
        return True
    if command.purpose is Purpose.TEST and _ONE_TEST.search(step):
        return True
    task = _task_in(step) if _tool_purpose(step) is None else None
    words = _words_of(task.rpartition("/")[2]) if task else []
    return any(purpose_of_name(w) is not command.purpose and w not in _FILLERS for w in words)


def without_wrapper(step: str) -> str:
    """Without variables, and without what only finds the program, such as `uv run`."""
    wrapper = _WRAPPER.match(step)
    return step[wrapper.end() :] if wrapper else step


def prepares_a_build(line: str) -> bool:
    return _PREPARATION.match(line) is not None


def in_folder(folder: str, command: str) -> str:
    return f"cd {shlex.quote(folder)} && {command}" if folder else command


def _of_step(step: str) -> Purpose | None:
    step = without_wrapper(step)
    if _FORMATTER.match(step.partition(" ")[2].removeprefix("run ")):
        # What rewrites the files is no check.
        is_known = _tool_purpose(step) or _RUNNER.fullmatch(step)
        return Purpose.LINT if is_known and _ONLY_CHECKS.search(step) else None
    if purpose := _tool_purpose(step):
        return purpose
    task = _task_in(step)
    return _purpose_of_task(task, step) if task else None


def _tool_purpose(step: str) -> Purpose | None:
    return next((purpose for purpose, tool in _TOOLS.items() if tool.match(step)), None)


def _task_in(step: str) -> str | None:
    """The script that a step runs, or the first of a runner's arguments that has a purpose."""
    found = _RUNNER.fullmatch(step)
    if not found or _NO_TASK.match(step):
        return None
    arguments = [word for word in (found[1] or found[2]).split() if not word.startswith("-")]
    if any(word in _VARIANTS for argument in arguments for word in _words_of(argument)):
        return None
    return next((each for each in arguments if _purpose_of_task(each, step)), None)


def _purpose_of_task(task: str, step: str) -> Purpose | None:
    name = task.rpartition("/")[2].removesuffix(".sh")
    if name == "all" and not step.startswith(("make", "ninja")):
        return None  # Elsewhere it is as likely to run all the checks.
    telling = (word for word in _words_of(task) if word == name or word not in _ONLY_ALONE)
    return next(filter(None, map(purpose_of_name, telling)), None)


def _words_of(task: str) -> list[str]:
    return re.findall(r"[^-_:./]+", task)
