"""Gather what a repository provides and exports, and what it asks for and takes."""

from collections.abc import Iterator

from whydb.kinds import Role
from whydb.linking.needs import unpack_needs
from whydb.query.shared.reader import Reader
from whydb.sources.code.dialect import dialect_of
from whydb.sources.packages import manifests, modules
from whydb.sources.packages.records import Asked, Manifest, Packages

_NAMED_BY_THEIR_PACKAGES = ("jvm", "csharp", "php")


def packages_of(reader: Reader) -> Packages:
    """Kept for as long as the index stays as it is."""
    if reader.publication and reader.others:
        return reader.others.published_packages()
    shelf = reader.index.shelf("packages")
    if shelf is None:
        return reader.once(_gathered)
    found: Packages = shelf.get(None) or shelf.keep(None, _gathered(reader))
    return found


def _gathered(reader: Reader) -> Packages:
    files = [file for file in reader.index.files.all() if reader.index.can_import(file.path)]
    provides: set[str] = set()
    asked: list[Asked] = []
    for file in files:
        if manifests.is_manifest(file.path):
            manifest = _read(reader, file.path)
            asked += (Asked(each.package, each.version, file.path) for each in manifest.requires)
            if file.role not in (Role.TEST, Role.EXAMPLE):
                provides.update(manifest.provides)
    product = [file.path for file in files if file.role not in (Role.TEST, Role.EXAMPLE)]
    exports = {*modules.of_paths(product), *filter(None, map(modules.of_package, provides))}
    exports.update(_declared(reader))
    return Packages(
        provides=frozenset(provides),
        asked=tuple(asked),
        exports=frozenset(exports),
        takes=frozenset(_imported(reader)) - exports,
    )


def _read(reader: Reader, path: str) -> Manifest:
    try:
        return manifests.read(path, reader.content.text(path) or "")
    except ValueError as error:
        reader.warn(f"{path} does not parse, so its packages are not known: {error}")
        return Manifest()


def _declared(reader: Reader) -> Iterator[str]:
    """The packages and namespaces that its code puts something in."""
    for key in reader.index.graph.declared_by_source_files():
        family, package, *_ = key.split(" ")
        if family in _NAMED_BY_THEIR_PACKAGES and package:
            yield modules.of(family, package.replace(".", "/"))


def _imported(reader: Reader) -> Iterator[str]:
    imports = {
        (file.language, each._replace(line=0))
        for file in reader.index.graph.needs()
        for each in unpack_needs(file.needs).imports
    }
    for language, imported in imports:
        yield from modules.taken_by(dialect_of(language).family, imported)
