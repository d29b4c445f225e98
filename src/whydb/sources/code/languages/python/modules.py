"""Find the file that a Python import names."""

import sys
from posixpath import dirname, join

from whydb.sources.code.dialect import Origin, Project
from whydb.sources.code.facts import Import

_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")


def locate(project: Project, path: str, imported: Import) -> Origin | None:
    dotted = imported.module.lstrip(".")
    parts = dotted.split(".") if dotted else []
    if leading_dots := len(imported.module) - len(dotted):
        folders = path.split("/")[:-1]
        levels_up = leading_dots - 1
        if levels_up > len(folders):
            return Origin()
        base = "/".join(folders[: len(folders) - levels_up])
        return _locate_under(project, base, parts, imported.name) or Origin()
    if not parts or parts[0] in sys.stdlib_module_names:
        return None
    for root in project.cached(_import_roots, dirname(path)):
        origin = _locate_under(project, root, parts, imported.name)
        # A script with the name of a library that it imports is not importing itself.
        if origin and (origin.path != path or "/__init__." in path or len(parts) > 1):
            return origin
    return None


def submodule(project: Project, path: str, name: str) -> Origin | None:
    if not path.rpartition("/")[2].startswith("__init__."):
        return None
    found = project.cached(_module_file, join(dirname(path), name))
    return Origin(found) if found else None


def _locate_under(project: Project, root: str, parts: list[str], name: str) -> Origin | None:
    stem = join(root, *parts)
    if name and (found := project.cached(_module_file, join(stem, name))):
        # The package may bind the name to something else: `from .main import main`.
        package = project.cached(_module_file, stem)
        return Origin(found, through=Origin(package, steps=(name,)) if package else None)
    if found := project.cached(_module_file, stem):
        return Origin(found, steps=(name,) if name else ())
    return None


def _module_file(project: Project, stem: str) -> str | None:
    paths = ((stem + ending).lstrip("/") for ending in _ENDINGS)
    return next((path for path in paths if project.exists(path)), None)


def _import_roots(project: Project, folder: str) -> list[str]:
    """The folders that may be on `sys.path` for a file here, the likeliest first."""
    ancestors = [folder]
    while ancestors[-1]:
        ancestors.append(dirname(ancestors[-1]))
    roots = [each for each in ancestors if not project.exists(join(each, "__init__.py"))]
    roots += [join(each, name) for each in roots for name in ("src", "lib")]
    return list(dict.fromkeys([*roots, *project.cached(_package_source_folders), ""]))


def _package_source_folders(project: Project) -> list[str]:
    """The source folders of every package that the repository builds."""
    folders = {dirname(path) for name in _MANIFESTS for path in project.named(name)}
    folders.update(project.other_repositories())
    shallowest_first = sorted(folders, key=lambda folder: (folder.count("/"), folder))
    return [root for folder in shallowest_first for root in (join(folder, "src"), folder)]
