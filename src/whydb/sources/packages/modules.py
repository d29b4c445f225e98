"""The modules that a repository exports, and those that an import may take.

Each is spelt `FAMILY:MODULE`, as in `python:requests`. They only tell which repositories to read
together: each language's `locate` then says where an import leads.
"""

import re
from collections.abc import Collection, Iterator
from itertools import accumulate
from posixpath import basename, dirname, join, splitext

from whydb.sources.code.facts import Import

_PYTHON_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_PYTHON_SCRIPTS = ("setup", "conftest", "noxfile", "manage")
_HEADERS = (".h", ".hh", ".hpp", ".hxx")
_FAMILY_OF_ECOSYSTEM = {"npm": "javascript", "go": "go", "cargo": "rust"}


def taken_by(family: str, imported: Import) -> Iterator[str]:
    """Every start of its module may be what another repository exports."""
    module = imported.module
    if family == "python" and imported.name:
        module = f"{module}.{imported.name}"
    if family == "c" and not imported.alias:
        yield of(family, basename(module[1:-1]))
    elif not module.startswith((".", "/")):
        parts = re.split("/" if family in ("go", "javascript") else r"\.|::|/|\\", module)
        yield from (of(family, start) for start in accumulate(parts, "{}/{}".format))


def of(family: str, module: str) -> str:
    return f"{family}:{module.lower()}"


def of_package(package: str) -> str | None:
    """Where an ecosystem imports a package by the name in its manifest."""
    ecosystem, _, name = package.partition(":")
    family = _FAMILY_OF_ECOSYSTEM.get(ecosystem)
    return family and of(family, name.replace("-", "_") if family == "rust" else name)


def of_paths(paths: Collection[str]) -> Iterator[str]:
    """Where a module goes by its file. `paths` are those of the product's own files."""
    yield from _of_python(paths)
    for path in paths:
        if found := re.search(r"(?:^|/)lib/([^/.]+)(?:/.*)?\.rb$", path):
            yield of("ruby", found[1])
    headers = [path for path in paths if path.endswith(_HEADERS)]
    public = [path for path in headers if "/include/" in f"/{path}"]
    yield from (of("c", basename(path)) for path in public or headers)


def word_of(module: str) -> str:
    """One that every file which imports it has."""
    words = re.findall(r"\w+", module.partition(":")[2].removesuffix(".h"))
    return max(reversed(words), key=len, default="")


def _of_python(paths: Collection[str]) -> Iterator[str]:
    """Below a source folder, the first folder with an `__init__.py`; or else the file itself."""
    homes = {dirname(path) for path in paths if basename(path) in _PYTHON_MANIFESTS} | {""}
    roots = {join(home, name).rstrip("/") for home in homes for name in ("src", "")}
    packages = {dirname(path) for path in paths if basename(path) == "__init__.py"}
    for path in paths:
        stem, suffix = splitext(path)
        if suffix in (".py", ".pyi") and basename(stem) not in _PYTHON_SCRIPTS:
            steps = ["", *accumulate(stem.split("/"), "{}/{}".format)]
            start = max(depth for depth, step in enumerate(steps[:-1]) if step in roots)
            module = next((step for step in steps[start + 1 :] if step in packages), stem)
            yield of("python", module[len(steps[start]) :].lstrip("/"))
