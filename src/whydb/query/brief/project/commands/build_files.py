"""Find the commands that a folder's build files define."""

import re
from collections.abc import Iterator
from posixpath import basename, join

from whydb.patterns import pattern
from whydb.query.brief.project import manifests
from whydb.query.brief.project.commands.purposes import (
    Command,
    Purpose,
    in_folder,
    purpose_of_name,
    rank_of_name,
)
from whydb.query.brief.project.layout import Layout

# A file's name, how its tasks are written, and the command that runs one.
_TASK_FILES = (
    (r"(?:GNUm|[Mm])akefile", pattern(r"(?m)^([\w-]+) *:(?!:?=)"), "make {}"),
    (r"\.?[Jj]ustfile", pattern(r"(?m)^@?([\w-]+)(?: +(?:\*\w+|\w+=\S+))* *:(?!=)"), "just {}"),
    (r"Taskfile\.ya?ml", pattern(r"(?m)^  ([\w-]+):"), "task {}"),
    (
        r"Rakefile",
        pattern(r"""(?:\btask|TestTask\.new|RakeTask\.new)[ (]+[:"']?(\w+)\b(?!:\w)"""),
        "rake {}",
    ),
    (r"noxfile\.py", pattern(r"(?m)^@(?:nox\.)?session(?!.*name=).*\ndef (\w+)"), "nox -s {}"),
    (r"tox\.ini", pattern(r"(?m)^\[testenv:(\w+)\]"), "tox -e {}"),
    (r"pyproject\.toml", pattern(r"(?m)^\[tool\.tox\.env\.(\w+)\]"), "tox -e {}"),
)
_GRADLE = r"(?:build|settings)\.gradle(?:\.kts)?"
_CMAKE_TESTS = r"enable_testing|include\(CTest"
# A file's name, what it must hold, and what its tool then does for any project.
_STANDARD = (
    (r"pyproject\.toml", r"^\[tool\.uv\b", Purpose.SETUP, "uv sync"),
    (r"pyproject\.toml", r"^\[tool\.poetry\b", Purpose.SETUP, "poetry install"),
    (r"composer\.json", r'"require', Purpose.SETUP, "composer install"),
    (r"Gemfile", r"\S", Purpose.SETUP, "bundle install"),
    # The last of its kind: a project in another language may have one for its manual.
    (r"package\.json", r'"(?:devD|d)ependencies"', Purpose.SETUP, "npm install"),
    (r"pyproject\.toml", r"^\[tool\.pytest", Purpose.TEST, "pytest"),
    (r"setup\.cfg|tox\.ini|pytest\.ini", r"^\[(?:tool:)?pytest\]", Purpose.TEST, "pytest"),
    (r"tox\.ini|pyproject\.toml", r"^\[(?:tool\.)?tox\]", Purpose.TEST, "tox"),
    (r"Cargo\.toml", r"^\[workspace\]", Purpose.BUILD, "cargo build --workspace"),
    (r"Cargo\.toml", r"^\[workspace\]", Purpose.TEST, "cargo test --workspace"),
    (r"Cargo\.toml", r"^\[package\]", Purpose.BUILD, "cargo build"),
    (r"Cargo\.toml", r"^\[package\]", Purpose.TEST, "cargo test"),
    (r"go\.mod", r"^module ", Purpose.BUILD, "go build ./..."),
    (r"go\.mod", r"^module ", Purpose.TEST, "go test ./..."),
    (r"pom\.xml", r"<project", Purpose.BUILD, "mvn package"),
    (r"pom\.xml", r"<project", Purpose.TEST, "mvn test"),
    (_GRADLE, r"\S", Purpose.BUILD, "gradle build"),
    (_GRADLE, r"\S", Purpose.TEST, "gradle check"),
    (r"CMakeLists\.txt", r"project ?\(", Purpose.BUILD, "cmake -B build && cmake --build build"),
    (r"CMakeLists\.txt", _CMAKE_TESTS, Purpose.TEST, "ctest --test-dir build"),
    (r".+\.slnx?", r"\S", Purpose.BUILD, "dotnet build"),
    (r".+\.slnx?", r"Test", Purpose.TEST, "dotnet test"),
    (r"phpunit\.xml(?:\.dist)?", r"<phpunit", Purpose.TEST, "vendor/bin/phpunit"),
    (r"pyproject\.toml", r"^\[tool\.ruff\.lint\b", Purpose.LINT, "ruff check"),
    (r"Gemfile", r"^ *gem .rubocop", Purpose.LINT, "bundle exec rubocop"),
    (r"\.golangci\.ya?ml", r"^linters", Purpose.LINT, "golangci-lint run"),
)
_WRAPPERS = {"mvn": "mvnw", "gradle": "gradlew"}
_PYTHON_TOOLS = ("pytest", "ruff")
_PYTHON_LOCK_FILES = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm"}
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}


def own_tasks(layout: Layout, folder: str) -> list[Command]:
    """The targets and scripts whose names say what they are for."""
    return sorted(_tasks(layout, folder), key=lambda task: rank_of_name(task.text.split()[-1]))


def _tasks(layout: Layout, folder: str) -> Iterator[Command]:
    for file in layout.directly_in(folder):
        if file.name in ("package.json", "composer.json"):
            yield from _scripts(layout, folder, file.path)
        for name, task, template in _TASK_FILES:
            if re.fullmatch(name, file.name):
                text = layout.text(file.path)
                for found in task.finditer(text):
                    if purpose := purpose_of_name(found[1]):
                        command = in_folder(folder, template.format(found[1]))
                        yield Command(purpose, command, file.path, _line_at(text, found.start(1)))


def standard_commands(layout: Layout, folder: str) -> Iterator[Command]:
    for name, mark, purpose, command in _STANDARD:
        for file in layout.directly_in(folder):
            text = layout.text(file.path) if re.fullmatch(name, file.name) else ""
            if found := re.search(mark, text, re.MULTILINE):
                tool, _, arguments = command.partition(" ")
                text_here = f"{_program(layout, folder, tool)} {arguments}".rstrip()
                line = _line_at(text, found.start())
                yield Command(purpose, in_folder(folder, text_here), file.path, line)


def _program(layout: Layout, folder: str, tool: str) -> str:
    """What the project uses in place of the usual tool."""
    if tool in _WRAPPERS and layout.has(join(folder, _WRAPPERS[tool])):
        return f"./{_WRAPPERS[tool]}"
    if tool in _PYTHON_TOOLS:
        for name, runner in _PYTHON_LOCK_FILES.items():
            if layout.has_on_disk(join(folder, name)):
                return f"{runner} run {tool}"
    return _manager(layout, folder) if tool == "npm" else tool


def _scripts(layout: Layout, folder: str, path: str) -> Iterator[Command]:
    text = layout.text(path)
    package = manifests.tables_of(layout, path)
    tool = "composer" if basename(path) == "composer.json" else _manager(layout, folder)
    for name, script in manifests.table(package, "scripts").items():
        if (purpose := purpose_of_name(name)) and "no test specified" not in str(script):
            needs_run = tool == "bun" or (tool == "npm" and name not in ("test", "start"))
            command = f"{tool} run {name}" if needs_run else f"{tool} {name}"
            position = text.find(f'"{name}"', text.find('"scripts"'))
            yield Command(
                purpose, in_folder(folder, command), path, _line_at(text, max(position, 0))
            )


def _manager(layout: Layout, folder: str) -> str:
    """The one that the package or the root declares, or whose lock file is there."""
    for home in dict.fromkeys((folder, "")):
        path = join(home, "package.json")
        declared = str(manifests.tables_of(layout, path).get("packageManager"))
        if (tool := declared.partition("@")[0]) in ("npm", *_LOCK_FILES.values()):
            return tool
        for name, tool in _LOCK_FILES.items():
            if layout.has_on_disk(join(home, name)):
                return tool
    return "npm"


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
