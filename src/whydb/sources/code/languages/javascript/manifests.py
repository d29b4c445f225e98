"""Read `tsconfig.json` and `package.json`. Whatever is malformed in them counts as absent."""

import json
from posixpath import dirname, join, normpath
from typing import Any, NamedTuple

from whydb.sources.code.dialect import Project
from whydb.sources.files.text import strip_json_comments

_MAX_CONFIGS = 20


class PathOptions(NamedTuple):
    """The paths in `compilerOptions`, each made relative to the workspace."""

    paths: dict[str, list[str]]
    base_url: str | None
    root_dir: str | None
    out_dir: str | None


def norm_join(*parts: str) -> str:
    """Join and normalize a path. The workspace's root is the empty path."""
    path = normpath(join(*parts))
    return "" if path == "." else path


def load(project: Project, path: str) -> dict[str, Any]:
    text = strip_json_comments(project.read(path) or "{}")
    try:
        return as_object(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def as_object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings_in(value: object) -> list[str]:
    """Every string in a JSON value, in order."""
    found = []
    pending = [value]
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
    """Split `@scope/name/a/b` into the package's name and the path inside it."""
    parts = module.split("/")
    length = 2 if module.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def path_options_for(project: Project, folder: str) -> list[PathOptions]:
    """The options of the nearest configuration file, then of the files in its `references`."""
    config = nearest(project, folder, "tsconfig.json", "jsconfig.json", "tsconfig.base.json")
    if config is None:
        return []
    references = strings_in(project.cached(load, config).get("references"))
    others = [norm_join(dirname(config), each) for each in references if each.endswith(".json")]
    return [project.cached(path_options, each) for each in (config, *others[:_MAX_CONFIGS])]


def path_options(project: Project, config: str) -> PathOptions:
    """The options of a configuration file, with what it inherits through `extends`."""
    options: dict[str, tuple[Any, str]] = {}  # Each with the folder of the file that sets it.
    pending = [config]
    for _ in range(_MAX_CONFIGS):
        if not pending:
            break
        path = pending.pop()
        content = project.cached(load, path)
        for key, value in as_object(content.get("compilerOptions")).items():
            options.setdefault(key, (value, dirname(path)))
        for name in strings_in(content.get("extends")):
            pending += _extended_config(project, dirname(path), name)

    def from_workspace(value: str, folder: str) -> str:
        if value.startswith("${configDir}"):
            return norm_join(dirname(config), "." + value.removeprefix("${configDir}"))
        return norm_join(folder, value)

    def option(key: str) -> str | None:
        value, folder = options.get(key, (None, ""))
        return from_workspace(value, folder) if isinstance(value, str) else None

    base_url = option("baseUrl")
    patterns, patterns_folder = options.get("paths", (None, ""))
    base = patterns_folder if base_url is None else base_url
    paths = {
        pattern: [from_workspace(target, base) for target in strings_in(targets)]
        for pattern, targets in as_object(patterns).items()
    }
    return PathOptions(
        paths=paths, base_url=base_url, root_dir=option("rootDir"), out_dir=option("outDir")
    )


def _extended_config(project: Project, folder: str, name: str) -> list[str]:
    """The file that an `extends` names, in a list that is empty if there is none."""
    if name.startswith("."):
        stems = [norm_join(folder, name)]
    else:
        package, rest = split_package(name)
        stems = [norm_join(home, rest) for home in project.cached(packages).get(package, ())]
    paths = (each for stem in stems for each in (stem, f"{stem}.json", join(stem, "tsconfig.json")))
    return [path for path in paths if project.exists(path)][:1]
