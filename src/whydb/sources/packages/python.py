"""Python's manifests."""

import configparser
import re
from collections.abc import Iterable, Iterator

from whydb.patterns import pattern
from whydb.sources.packages.records import (
    Manifest,
    Requirement,
    from_toml,
    package,
    strings,
    table,
    version_in,
)

_REQUIREMENT = pattern(
    r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*([<>=!~(@][^;#\\]*)?(?:[;#\\].*)?"
)
_NAME_ARGUMENT = pattern(r"""\bname\s*=\s*["']([\w.-]+)["']""")
_LIST_ARGUMENT = pattern(r"(?is)_requires?\s*=\s*([\[{].*?[\]}])\s*(?:,\s*\w+\s*=|,?\s*\)|\n\w|$)")
_QUOTED = pattern(r"""(["'])(.*?)\1""")


def pyproject(text: str) -> Manifest:
    tables = from_toml(text)
    project, poetry = table(tables, "project"), table(tables, "tool", "poetry")
    listed = strings(
        project.get("dependencies"),
        *table(project, "optional-dependencies").values(),
        *table(tables, "dependency-groups").values(),
    )
    requires = list(_requirements(listed))
    for group in (poetry, *table(poetry, "group").values()):
        requires += _by_name(table(group, "dependencies"))
    names = strings(project.get("name"), poetry.get("name"))
    return Manifest([package("pypi", name) for name in names], requires)


def pipfile(text: str) -> Manifest:
    tables = from_toml(text)
    return Manifest(requires=_by_name(table(tables, "dev-packages") | table(tables, "packages")))


def setup_script(text: str) -> Manifest:
    listed = (each[1] for found in _LIST_ARGUMENT.findall(text) for each in _QUOTED.findall(found))
    names = _NAME_ARGUMENT.findall(text.rpartition("setup(")[2])[:1]
    return Manifest([package("pypi", name) for name in names], _requirements(listed))


def setup_config(text: str) -> Manifest:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(error) from error
    name = parser.get("metadata", "name", fallback="")
    listed = parser.get("options", "install_requires", fallback="").split("\n")
    return Manifest([package("pypi", name)] if name else [], _requirements(listed))


def requirements_file(text: str) -> Manifest:
    return Manifest(requires=_requirements(text.splitlines()))


def _requirements(lines: Iterable[str]) -> Iterator[Requirement]:
    for found in filter(None, map(_REQUIREMENT.fullmatch, lines)):
        version = re.sub(r"\s--.*", "", found[2] or "").strip("() \t")
        yield Requirement(package("pypi", found[1]), version)


def _by_name(versions: dict[str, object]) -> list[Requirement]:
    return [Requirement(package("pypi", name), version_in(each)) for name, each in versions.items()]
