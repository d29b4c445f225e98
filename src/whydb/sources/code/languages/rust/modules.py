"""Find the file that a Rust path names, by Cargo's layout."""

import re
from posixpath import basename, dirname, join, normpath

from whydb.patterns import pattern
from whydb.sources.code.dialect import Origin, Project
from whydb.sources.code.facts import Import

DECLARED = "mod"
"""How the module of an `Import` starts, if that is `mod name;`."""

_FOLDER_MODULES = ("mod.rs", "lib.rs", "main.rs")  # Their submodules lie beside them.
_CRATE_ROOTS = ("lib.rs", "main.rs", "build.rs")
_TARGET_FOLDERS = ("bin", "tests", "examples", "benches")
_TABLE = pattern(r"^\[(package|lib)\]\s*$((?:\n(?!\[).*)*)", re.MULTILINE)
_FIELD = pattern(r'^(name|path)\s*=\s*"([^"]+)"', re.MULTILINE)


def locate(project: Project, path: str, imported: Import) -> Origin | None:
    first, *rest = imported.module.split("::")
    if first == DECLARED and rest:
        return Origin(_declared(project, path, rest, stated=imported.name))
    file = _child(project, path, first) if first not in ("crate", "self", "super") else None
    file = file or first_module(project, path, first)
    if file is None:
        return Origin(path, steps=(first, *rest)) if first[:1].isupper() else None
    while rest:
        name = rest[0]
        following = _parent(project, file) if name == "super" else _child(project, file, name)
        if not following:
            break
        file = following
        rest.pop(0)
    return Origin(file, steps=tuple(rest))


def _declared(project: Project, path: str, names: list[str], stated: str) -> str | None:
    """The file of `mod name;`. `names` ends with that, and `stated` is its `#[path]`.

    A file that was itself loaded by `#[path]` has its modules beside it, so that is tried too.
    """
    *inline, name = names
    name = name.strip("`").removeprefix("r#")
    folders = [_folder_of_children(project, path), dirname(path)]
    if stated and not inline:
        del folders[0]
    files = [stated] if stated else [f"{name}.rs", f"{name}/mod.rs"]
    paths = (normpath(join(folder, *inline, file)) for folder in folders for file in files)
    return next((each for each in paths if each != path and project.exists(each)), None)


def first_module(project: Project, path: str, name: str) -> str | None:
    """The module that a path's first word names: a keyword, or a crate of the workspace."""
    if name == "self":
        return path
    if name == "super":
        return _parent(project, path)
    return (
        project.cached(_crate_root, path) if name == "crate" else project.cached(_crates).get(name)
    )


def _is_crate_root(project: Project, path: str) -> bool:
    folder = dirname(path)
    if basename(path) == "mod.rs":
        return False
    if basename(path) in _CRATE_ROOTS:
        return True
    package = dirname(folder).removesuffix("src").rstrip("/")
    return basename(folder) in _TARGET_FOLDERS and project.exists(join(package, "Cargo.toml"))


def _folder_of_children(project: Project, path: str) -> str:
    children_lie_beside = basename(path) == "mod.rs" or _is_crate_root(project, path)
    return dirname(path) if children_lie_beside else path.removesuffix(".rs")


def _child(project: Project, path: str, name: str) -> str | None:
    stem = join(_folder_of_children(project, path), name.removeprefix("r#"))
    found = next((each for each in (f"{stem}.rs", f"{stem}/mod.rs") if project.exists(each)), None)
    return None if found == path else found


def _parent(project: Project, path: str) -> str | None:
    if _is_crate_root(project, path):
        return None
    folder = dirname(dirname(path) if basename(path) == "mod.rs" else path)
    while True:  # A folder may belong to a module that is written inline, further up.
        owners = [*(join(folder, name) for name in _FOLDER_MODULES), f"{folder}.rs"]
        found = next((each for each in owners if each != path and project.exists(each)), None)
        if found or not folder or project.exists(join(folder, "Cargo.toml")):
            return found
        folder = dirname(folder)


def _crate_root(project: Project, path: str) -> str:
    # Every step but the first and the last leaves a folder, so this many are enough.
    for _ in range(path.count("/") + 2):
        path = _parent(project, path) or path
    return path


def _crates(project: Project) -> dict[str, str]:
    """The root file of each library in the repository, by the name that code uses for it."""
    found: dict[str, str] = {}
    for manifest in sorted(project.named("Cargo.toml"), key=lambda path: path.count("/")):
        tables = dict(_TABLE.findall(project.read(manifest) or ""))
        fields = dict(_FIELD.findall(tables.get("package", "") + tables.get("lib", "")))
        root = normpath(join(dirname(manifest), fields.get("path", "src/lib.rs")))
        if "name" in fields and project.exists(root):
            found.setdefault(fields["name"].replace("-", "_"), root)
    return found
