"""The command for tests in Rust, by Cargo's layout and the package's manifest."""

import tomllib
from collections.abc import Iterator
from itertools import takewhile
from posixpath import dirname, join, normpath
from typing import Any, NamedTuple

from whydb.patterns import pattern
from whydb.query.impact.runners.target import Function, Target, argument, command

_FEATURE = pattern(r'feature\s*=\s*"([^"]+)"')
_FILE_CONDITION = pattern(r"(?m)^#!\[cfg\([^\]]*\]")
_NEGATED = pattern(r"not\((?:[^()]|\([^()]*\))*\)")
_MODULE_FILE = pattern(r"(?:^|/)(?:mod|lib|main)\.rs$|\.rs$")


class _Crate(NamedTuple):
    """What Cargo builds into one program of tests."""

    root: str  # From the package's folder.
    options: list[str]
    features: tuple[str, ...] = ()


def run(target: Target) -> str | None:
    manifest = target.nearest("Cargo.toml")
    if manifest is None:
        return None
    path = target.path_from(manifest.folder)
    try:
        tables = tomllib.loads(manifest.text)
        crates = list(_crates(tables, path)) if "package" in tables else []
    except (ValueError, TypeError, KeyError, AttributeError):  # Cargo would refuse it too.
        return None
    for crate in crates:
        root = target.read(join(manifest.folder, crate.root))
        if root is None or not path.startswith(f"{dirname(crate.root)}/"):
            continue
        inner = path.removeprefix(f"{dirname(crate.root)}/")
        module = "" if path == crate.root else _MODULE_FILE.sub("", inner).replace("/", "::")
        declared = f"mod {module.partition('::')[0]};"
        if module and declared not in root and "automod::dir!" not in root:
            continue
        words = ["cargo", "test"]
        if manifest.folder:
            words += ["--manifest-path", argument(manifest.path)]
        words += crate.options
        if features := sorted({*crate.features, *_features(target, root, declared)}):
            words += ["--features", ",".join(features)]
        chosen = ["::".join(filter(None, (module, _path_of(each)))) for each in target.functions]
        chosen = chosen or ([f"{module}::"] if module else [])
        return command([*words, "--", *chosen] if chosen else words)
    return None


def _path_of(function: Function) -> str:
    return f"{function.owner}.{function.name}".lstrip(".").replace(".", "::")


def _crates(tables: dict[str, Any], path: str) -> Iterator[_Crate]:
    """Those that a file may be part of. One whose root it is comes first."""
    stated = [
        _Crate(
            normpath(test.get("path", f"tests/{test['name']}.rs")),
            ["--test", str(test["name"])],
            tuple(map(str, test.get("required-features", ()))),
        )
        for test in tables.get("test", ())
    ]
    yield from (crate for crate in stated if crate.root == path)
    first, *rest = path.split("/")
    if first == "tests" and tables["package"].get("autotests", True):
        root = path if len(rest) == 1 else f"tests/{rest[0]}/main.rs"
        if all(crate.root != root for crate in stated):
            yield _Crate(root, ["--test", rest[0].removesuffix(".rs")])
    yield from stated
    yield _Crate(normpath(tables.get("lib", {}).get("path", "src/lib.rs")), ["--lib"])
    yield _Crate("src/main.rs", ["--bins"])
    for program in tables.get("bin", ()):
        yield _Crate(normpath(program.get("path", "src/main.rs")), ["--bins"])


def _features(target: Target, root: str, declaration: str) -> list[str]:
    """Those without which the tests would be left out, and the run would pass for nothing."""
    conditions = _FILE_CONDITION.findall(f"{root}\n{target.text}")
    if declaration in root:
        conditions += _conditions_at_end(root.partition(declaration)[0].split("\n")[:-1])
    for function in target.functions:
        conditions += _conditions_at_end(target.reader.lines(target.path)[: function.line - 1])
    return _FEATURE.findall(_NEGATED.sub("", "\n".join(conditions)))


def _conditions_at_end(lines: list[str]) -> list[str]:
    attributes = takewhile(lambda line: line.lstrip().startswith("#["), reversed(lines))
    return [line for line in attributes if "#[cfg(" in line]
