"""Read the packages that a manifest provides and requires. Nothing in it is run."""

import re
from collections.abc import Callable

from whydb.patterns import pattern
from whydb.sources.git.remotes import without_credentials
from whydb.sources.packages import jvm, python
from whydb.sources.packages.records import (
    Manifest,
    Requirement,
    from_json,
    from_toml,
    package,
    strings,
    table,
    version_in,
)

_NPM_LISTS = ("dependencies", "peerDependencies", "optionalDependencies", "devDependencies")
_CARGO_LISTS = ("dependencies", "dev-dependencies", "build-dependencies")
_GO_MODULE = pattern(r'(?m)^\s*module\s+"?([^\s"]+)')
_GO_REQUIREMENT = pattern(r"(?m)^\s*(?:require\s+)?([^\s()]+)[ \t]+(v\d\S*)[ \t]*(?://.*)?\r?$")
_NUGET_REFERENCE = pattern(r"(?s)<Package(?:Reference|Version)\s([^>]*)>(?:\s*<Version>([^<]*))?")
_NUGET_NAME = pattern(r"<(?:PackageId|AssemblyName)>([^<$]+)<")
_GEM_NAME = pattern(r"""(?:\.name\s*=|Specification\.new)\s*\(?["']([\w.-]+)["']""")
_GEM = pattern(r"""(?m)^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w.-]+)["'](.*)""")
_GEM_VERSION = pattern(r"""["']([<>=~! ]*\d[^"']*)["']""")


def is_manifest(path: str) -> bool:
    return _reader_of(path) is not None


def read(path: str, text: str) -> Manifest:
    """Raises `ValueError` for one that does not parse."""
    reader = _reader_of(path)
    try:
        found = reader(text) if reader else Manifest()
    except RecursionError as error:
        raise ValueError("It is nested too deeply.") from error
    provides = list(found.provides)
    if path.endswith("proj") and not provides:  # A project of .NET is named after its file.
        provides = [package("nuget", path.rpartition("/")[2].rpartition(".")[0])]
    requires = [x._replace(version=without_credentials(x.version)) for x in found.requires]
    return Manifest(provides, requires)


def _package_json(text: str) -> Manifest:
    return _of_json("npm", text, _NPM_LISTS)


def _composer_json(text: str) -> Manifest:
    return _of_json("composer", text, ("require", "require-dev"))


def _of_json(ecosystem: str, text: str, lists: tuple[str, ...]) -> Manifest:
    tables = from_json(text)
    return Manifest(
        [package(ecosystem, name) for name in strings(tables.get("name"))],
        [
            Requirement(package(ecosystem, name), version_in(version))
            for key in lists
            for name, version in table(tables, key).items()
        ],
    )


def _cargo_toml(text: str) -> Manifest:
    tables = from_toml(text)
    homes = (tables, table(tables, "workspace"), *table(tables, "target").values())
    listed = (each for home in homes for key in _CARGO_LISTS for each in table(home, key).items())
    return Manifest(
        [package("cargo", name) for name in strings(table(tables, "package").get("name"))],
        [
            Requirement(package("cargo", strings(table(x).get("package"), name)[0]), version_in(x))
            for name, x in listed
        ],
    )


def _go_mod(text: str) -> Manifest:
    required = re.sub(r"(?s)\b(?:exclude|retract)\s*\(.*?\)", "", text)
    return Manifest(
        [package("go", name) for name in _GO_MODULE.findall(text)[:1]],
        [Requirement(package("go", name), v) for name, v in _GO_REQUIREMENT.findall(required)],
    )


def _msbuild_file(text: str) -> Manifest:
    requires = []
    for attributes, inner_version in _NUGET_REFERENCE.findall(text):
        named = dict(re.findall(r'(\w+)\s*=\s*"([^"]*)"', attributes))
        name, version = named.get("Include", ""), named.get("Version", inner_version)
        requires.append(Requirement(package("nuget", name), version))
    return Manifest([package("nuget", name) for name in _NUGET_NAME.findall(text)], requires)


def _gem_file(text: str) -> Manifest:
    return Manifest(
        [package("gem", name) for name in _GEM_NAME.findall(text)[:1]],
        [
            Requirement(package("gem", name), ", ".join(_GEM_VERSION.findall(rest)))
            for name, rest in _GEM.findall(text)
        ],
    )


_READERS: dict[str, Callable[[str], Manifest]] = {  # By a pattern for the end of the path.
    r"pyproject\.toml": python.pyproject,
    r"Pipfile": python.pipfile,
    r"setup\.py": python.setup_script,
    r"setup\.cfg": python.setup_config,
    r"[^/]*requirements(?:/[^/]*|[^/]*)\.(?:txt|in)": python.requirements_file,
    r"package\.json": _package_json,
    r"composer\.json": _composer_json,
    r"Cargo\.toml": _cargo_toml,
    r"go\.mod": _go_mod,
    r"pom\.xml": jvm.pom,
    r"(?:build|settings)\.gradle(?:\.kts)?": jvm.gradle_script,
    r"[^/]*\.versions\.toml": jvm.version_catalog,
    r"[^/]+\.[cf]sproj|Directory\.(?:Packages|Build)\.props": _msbuild_file,
    r"Gemfile|[^/]+\.gemspec": _gem_file,
}
_ANY_MANIFEST = pattern(f"(?:^|/)(?:{'|'.join(f'({each})' for each in _READERS)})$")


def _reader_of(path: str) -> Callable[[str], Manifest] | None:
    found = _ANY_MANIFEST.search(path)
    return list(_READERS.values())[found.lastindex - 1] if found and found.lastindex else None
