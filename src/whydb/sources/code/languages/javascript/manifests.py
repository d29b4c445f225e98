"""Read `tsconfig.json` and `package.json`. Whatever is malformed in them counts as absent."""

import json
from posixpath import dirname, join, normpath
from typing import Any, NamedTuple

from whydb.sources.code.dialect import Project
from whydb.sources.files.text import strip_json_comments

_MOST_CONFIGS = 20


class Aliases(NamedTuple):
    """What `compilerOptions` says, with every path made relative to the workspace."""

    paths: dict[str, list[str]]
    base: str | None
    sources: str | None = None
    output: str | None = None


def clean(*parts: str) -> str:
    path = normpath(join(*parts))
    return "" if path == "." else path


def load(project: Project, path: str) -> dict[str, Any]:
    text = strip_json_comments(project.read(path) or "{}")
    try:
        return table(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    """Every string in a JSON value, in order."""
    found, pending = [], [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            found.append(value)
        elif isinstance(value, dict | list):
            pending += reversed(value.values() if isinstance(value, dict) else value)
    return found


def nearest(project: Project, folder: str, *names: str) -> str | None:
    """The first file of these names in a folder or above it."""
    while True:
        for name in names:
            if project.exists(join(folder, name)):
                return join(folder, name)
        if not folder:
            return None
        folder = dirname(folder)


def packages(project: Project) -> dict[str, list[str]]:
    """The folders of the repository's own packages, by name."""
    found: dict[str, list[str]] = {}
    for path in sorted(project.named("package.json"), key=lambda path: path.count("/")):
        name = project.cached(load, path).get("name")
        if isinstance(name, str):
            found.setdefault(name, []).append(dirname(path))
    return found


def split_package(module: str) -> tuple[str, str]:
    parts = module.split("/")
    length = 2 if module.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def aliases_for(project: Project, folder: str) -> list[Aliases]:
    """Those of the nearest configuration, then those of the ones beside it that it refers to."""
    config = nearest(project, folder, "tsconfig.json", "jsconfig.json", "tsconfig.base.json")
    if config is None:
        return []
    references = strings(project.cached(load, config).get("references"))
    others = [clean(dirname(config), each) for each in references if each.endswith(".json")]
    return [project.cached(aliases, each) for each in (config, *others[:_MOST_CONFIGS])]


def aliases(project: Project, config: str) -> Aliases:
    options: dict[str, tuple[Any, str]] = {}  # Each with the folder of the file that sets it.
    pending = [config]
    for _ in range(_MOST_CONFIGS):
        if not pending:
            break
        path = pending.pop()
        content = project.cached(load, path)
        for key, value in table(content.get("compilerOptions")).items():
            options.setdefault(key, (value, dirname(path)))
        for name in strings(content.get("extends")):
            pending += _extended(project, dirname(path), name)

    def placed(value: str, folder: str) -> str:
        if value.startswith("${configDir}"):
            return clean(dirname(config), "." + value.removeprefix("${configDir}"))
        return clean(folder, value)

    def option(key: str) -> str | None:
        value, folder = options.get(key, (None, ""))
        return placed(value, folder) if isinstance(value, str) else None

    base = option("baseUrl")
    patterns, home = options.get("paths", (None, ""))
    paths = {
        pattern: [placed(each, home if base is None else base) for each in strings(targets)]
        for pattern, targets in table(patterns).items()
    }
    return Aliases(paths, base, option("rootDir"), option("outDir"))


def _extended(project: Project, folder: str, name: str) -> list[str]:
    if name.startswith("."):
        stems = [clean(folder, name)]
    else:
        package, rest = split_package(name)
        stems = [clean(home, rest) for home in project.cached(packages).get(package, ())]
    paths = (each for stem in stems for each in (stem, f"{stem}.json", join(stem, "tsconfig.json")))
    return [path for path in paths if project.exists(path)][:1]
