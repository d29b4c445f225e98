"""Find the commands that continuous integration runs."""

import re
from collections.abc import Iterator
from typing import Any

from whydb.patterns import pattern
from whydb.query.brief.project.commands.purposes import Command, in_folder, purpose_of
from whydb.query.brief.project.layout import Layout
from whydb.query.brief.project.manifests import table
from whydb.sources.documents import frontmatter

_WORKFLOW = pattern(
    r"(?:\.(?:github|gitea|forgejo)/workflows/[^/]+|\.gitlab-ci|\.circleci/config|\.travis"
    r"|azure-pipelines)\.ya?ml"
)
_MAIN = pattern(
    r"(?:.*/)?\.?(?:gitlab-)?(?:ci|tests?|build|main|continuous.integration)\.", re.IGNORECASE
)
_ASIDE = pattern(
    r"releas|publish|deploy|docs|documentation|website|pages|codeql|bench|fuzz|nightly|example"
    r"|external|windows|android|cross|miri|wasm",
    re.IGNORECASE,
)
_SCRIPT_KEYS = ("run", "script", "command")


def ci_commands(layout: Layout) -> Iterator[Command]:
    """Those of the main workflows, if any has such a name. None has the runner's variables."""
    paths = [file.path for file in layout.files if _WORKFLOW.fullmatch(file.path)]
    paths = [path for path in paths if not _ASIDE.search(path.rpartition("/")[2])]
    for path in [path for path in paths if _MAIN.match(path)] or paths:
        text = layout.text(path)
        workflow, flaw = frontmatter.load(text)
        if flaw:
            layout.warn(f"{path} cannot be read as YAML, so the brief has no command from it.")
        for folder, script in _scripts(workflow, folder=""):
            for line in script.split("\n"):
                yield from _command(path, text, folder, line.strip())
                if re.search(r"\b(?:cd|pushd) ", line):
                    break


def _command(path: str, text: str, folder: str, line: str) -> Iterator[Command]:
    if line.endswith(("\\", "|")) or "$" in folder or not (purpose := purpose_of(line)):
        return
    found = re.search(rf"(?m){re.escape(line)}['\"]?[ \t\r]*$", text)
    number = text.count("\n", 0, found.start()) + 1 if found else 1
    yield Command(purpose, in_folder(folder, line), path, number)


def _scripts(value: Any, folder: str) -> Iterator[tuple[str, str]]:
    """Each script below a value, with the folder that it runs in."""
    if isinstance(value, list):
        for item in value:
            yield from _scripts(item, folder)
    if not isinstance(value, dict):
        return
    own = value.get("working-directory") or table(value, "defaults", "run").get("working-directory")
    folder = own.removeprefix("./").strip("./") if isinstance(own, str) else folder
    for key, inner in value.items():
        if key in _SCRIPT_KEYS and not isinstance(inner, dict):
            lines = inner if isinstance(inner, list) else [inner]
            yield folder, "\n".join(line for line in lines if isinstance(line, str))
        elif key not in ("with", "strategy") and not _ASIDE.search(key):
            yield from _scripts(inner, folder)
