"""Maven's and Gradle's manifests. A package goes by its artifact: builds often compute groups."""

import re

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

_COMMENT = pattern(r"(?s)<!--.*?-->")
_DEPENDENCY = pattern(r"(?s)<dependency>(.*?)</dependency>")
_OF_OTHERS = pattern(r"(?s)<(parent|dependencies|build|reporting|profiles|exclusions)>.*?</\1>")
_PROPERTY = pattern(r"\$\{([\w.-]+)\}")
_COORDINATES = pattern(r"""["'][\w.-]+:([\w.-]+)(?::([^"':@\s]+))?["':@]""")
_OWN_NAME = pattern(r"""(?:rootProject\.name|artifactId)\s*=?\s*["']([\w.-]+)["']""")
_INCLUDE = pattern(r"(?m)^\s*include\b.*")


def pom(text: str) -> Manifest:
    text = _COMMENT.sub("", text)

    def with_properties(version: str) -> str:
        return _PROPERTY.sub(lambda found: _element(text, found[1]) or found[0], version)

    dependencies = (_OF_OTHERS.sub("", each) for each in _DEPENDENCY.findall(text))
    requires = [
        Requirement(
            package("maven", _element(x, "artifactId")), with_properties(_element(x, "version"))
        )
        for x in dependencies
    ]
    name = _element(_OF_OTHERS.sub("", text), "artifactId")
    return Manifest([package("maven", name)] if name else [], requires)


def gradle_script(text: str) -> Manifest:
    """A build script, or the settings, which name the project and its modules."""
    modules = re.findall(r"""([\w.-]+)["']""", " ".join(_INCLUDE.findall(text)))
    return Manifest(
        [package("maven", name) for name in (*_OWN_NAME.findall(text), *modules)],
        [
            Requirement(package("maven", name), version)
            for name, version in _COORDINATES.findall(text)
        ],
    )


def version_catalog(text: str) -> Manifest:
    tables = from_toml(text)
    requires: list[Requirement] = []
    for entry in table(tables, "libraries").values():
        if isinstance(entry, str):
            requires += gradle_script(f'"{entry}"').requires
        for name in strings(table(entry).get("module"), table(entry).get("name")):
            shared = strings(table(entry, "version").get("ref"))
            version = version_in(table(tables, "versions").get(shared[0]) if shared else entry)
            requires.append(Requirement(package("maven", name.rpartition(":")[2]), version))
    return Manifest(requires=requires)


def _element(text: str, tag: str) -> str:
    found = re.search(rf"<{re.escape(tag)}>([^<]*)<", text)
    return found[1].strip() if found else ""
