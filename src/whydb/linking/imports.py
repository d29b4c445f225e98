"""Work out which files one file depends on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whydb.linking.project import IndexedProject
from whydb.linking.units import Unit, qualify
from whydb.sources.code import facts as f
from whydb.sources.code.dialect import Origin

# Beyond this many files, a name is a namespace that all reopen, not something that one defines.
_MOST_DECLARERS = 4


class Dependency(NamedTuple):
    line: int  # The first that leads to the other file.
    is_stated: bool  # By an import. Else a name is taken from it through a shared package.


def imports_of(project: IndexedProject, unit: Unit) -> dict[str, Dependency]:
    """By the path of the other file."""
    origins = [unit.dialect.locate(project, unit.path, each) for each in unit.facts.imports]
    found: list[tuple[int, str]] = []
    for imported, origin in zip(unit.facts.imports, origins, strict=True):
        if origin and imported.edge:
            found += [(imported.line, path) for path in _files(project, unit, origin, ())]
    stated = {path for _, path in found}
    shares_packages = unit.dialect.shared_packages and unit.dialect.package_edges
    if shares_packages or unit.dialect.sees_ambient(project, unit.path):
        found += _package_uses(project, unit, origins)
    edges = {path: Dependency(line, path in stated) for line, path in sorted(found, reverse=True)}
    edges.pop(unit.path, None)
    return edges


def _package_uses(
    project: IndexedProject, unit: Unit, origins: list[Origin | None]
) -> Iterator[tuple[int, str]]:
    """The files that define the names which this one takes from shared packages."""
    facts = unit.facts
    uses = {(call.chain, call.scope): call.line for call in reversed(facts.calls + facts.uses)}
    for chain, scope, _ in unit.chains():
        uses.setdefault((chain, scope), 0)
    lines: dict[str, int] = {}
    for (chain, scope), line in uses.items():
        steps = chain.split()
        if steps[0] == f.ROOT:
            paths = _files(project, unit, Origin(package=""), steps[1:])
        else:
            paths = _look_up(project, unit, origins, scope, steps) if f.is_name(steps[0]) else []
        for path in paths:
            lines[path] = min(filter(None, (line, lines.get(path))), default=0)
    return ((line or 1, path) for path, line in lines.items())


def _look_up(
    project: IndexedProject, unit: Unit, origins: list[Origin | None], start: int, steps: list[str]
) -> list[str]:
    for scope in unit.outward(start):
        if bound := unit.bound(scope, steps[0]):
            origin = origins[bound[0].link] if bound[0].kind == f.IMPORTED else None
            if origin and origin.package is not None:
                return _files(project, unit, origin, steps[1:])
            if bound[0].kind == f.IMPORTED or scope not in unit.packages or len(steps) == 1:
                return []
        places = [origins[each.link] for each in unit.bound(scope, f.WILDCARD)]
        if scope in unit.packages:
            places[:0] = [Origin(package=package) for package in unit.visible_packages(scope)]
        for origin in places:
            whole = origin if origin and origin.package is not None and not origin.steps else None
            if whole and (paths := _files(project, unit, whole, steps)):
                return [] if unit.path in paths else paths
    family = unit.dialect.family
    if unit.dialect.qualified_names and project.cached(_has_package, family, steps[0]):
        return _files(project, unit, Origin(package=steps[0]), steps[1:])
    origin = unit.dialect.unbound(project, unit.path, steps[0])
    return _files(project, unit, origin, steps[1:]) if origin else []


def _files(project: IndexedProject, unit: Unit, origin: Origin, more: Sequence[str]) -> list[str]:
    """The files that define the last name along the steps that any file defines."""
    if origin.package is None:
        return [origin.path] if origin.path else []
    family, package = unit.dialect.family, origin.package
    found: list[str] = []
    for step in (*origin.steps, *more):
        if not f.is_name(step):
            break
        paths = project.declaring(family, package, step)
        package = qualify(package, step)
        if paths:
            found = paths
            if not unit.dialect.open_types:
                break
        elif found or not project.cached(_has_package, family, package):
            break
    return found if len(found) <= _MOST_DECLARERS else []


def _has_package(project: IndexedProject, family: str, package: str) -> bool:
    return project.has_package(family, package)
