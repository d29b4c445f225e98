"""The commands for tests in Go, on the JVM and on .NET."""

from posixpath import basename, dirname

from whydb.patterns import pattern
from whydb.query.impact.runners.target import Manifest, Target, argument, command
from whydb.query.shared.reader import Reader

_NEEDS_BUILD_TAG = pattern(r"(?m)^//go:build (?:.*[ (])?\w")
_GO_FUNCTION = pattern(r"(?m)^func ((?:Test|Fuzz)\w*)\(")
_GRADLE_FILES = ("build.gradle", "build.gradle.kts")
_GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")


def go(target: Target) -> str | None:
    """Go runs packages, so a whole file is run with the rest of its package."""
    module = target.nearest("go.mod")
    if not module or not target.path.endswith("_test.go") or _NEEDS_BUILD_TAG.search(target.text):
        return None
    package = dirname(target.path_from(module.folder).removeprefix("./"))
    are_functions = set(target.names) <= set(_GO_FUNCTION.findall(target.text))  # Not a suite's.
    chosen = target.filter("-run", "^({})$") if are_functions else []
    return command(["go", "test", f"./{package}" if package else ".", *chosen], module.folder)


def jvm(target: Target) -> str | None:
    build, name = target.nearest("pom.xml", *_GRADLE_FILES), _class_of(target)
    if not build or not name or name.endswith("IT"):  # Another task runs integration tests.
        return None
    if not target.path_from(build.folder).startswith("src/test/"):
        return None
    if any(each.owner != name or not each.name.isidentifier() for each in target.functions):
        target = target._replace(functions=())
    if build.path.endswith("pom.xml"):
        return _maven(target, build, name)
    return None if "android" in build.text.lower() else _gradle(target, build, name)


def _maven(target: Target, module: Manifest, name: str) -> str:
    *_, top = target.manifests("pom.xml")
    methods = "#" + "+".join(target.names) if target.names else ""
    words = [_program(target, top, "mvnw", "mvn"), "test", f"-Dtest={name}{methods}"]
    if top != module:
        inner = argument(module.folder.removeprefix(top.folder).lstrip("/"))
        words += ["-pl", inner, "-am", "-Dsurefire.failIfNoSpecifiedTests=false"]
    return command(words, top.folder)


def _gradle(target: Target, module: Manifest, name: str) -> str:
    top = target.nearest(*_GRADLE_SETTINGS) or module
    words = [_program(target, top, "gradlew", "gradle")]
    if inner := module.folder.removeprefix(top.folder).lstrip("/"):
        words += ["-p", argument(inner)]
    words.append("test" if inner else ":test")  # A bare name at the top means every module's.
    for test in [f"{name}.{method}" for method in target.names] or [name]:
        words += ["--tests", test]
    return command(words, top.folder)


def _program(target: Target, top: Manifest, wrapper: str, plain: str) -> str:
    is_wrapped = any(each.folder == top.folder for each in target.manifests(wrapper))
    return f"./{wrapper}" if is_wrapped else plain


def dotnet(target: Target) -> str | None:
    projects = target.reader.once(_dotnet_projects)
    nearest = next((projects[folder] for folder in target.folders() if folder in projects), [])
    tests = [f"{each.owner.rpartition('.')[2]}.{each.name}" for each in target.functions]
    tests = tests or list(filter(None, [_class_of(target)]))
    if len(nearest) != 1 or not tests:
        return None
    chosen = "|".join(f"FullyQualifiedName~{test}" for test in tests)
    return command(["dotnet", "test", argument(nearest[0]), "--filter", chosen])


def _dotnet_projects(reader: Reader) -> dict[str, list[str]]:
    """By their folder."""
    projects: dict[str, list[str]] = {}
    for file in reader.index.files.all():
        if file.path.endswith(".csproj"):
            projects.setdefault(dirname(file.path), []).append(file.path)
    return projects


def _class_of(target: Target) -> str | None:
    """The class that the file is named for, unless it cannot be run by itself."""
    name = basename(target.path).partition(".")[0]
    spans = target.reader.index.symbols.named(name)
    own = [span for span in spans if span.path == target.path]
    return name if own and f"abstract class {name}" not in target.text else None
