"""Find the file that a JavaScript or TypeScript import names, as the compiler would."""

from collections.abc import Iterator, Mapping
from posixpath import dirname, join, splitext

from whydb.sources.code.dialect import Origin, Project
from whydb.sources.code.languages.javascript import frameworks, manifests
from whydb.sources.code.languages.javascript.manifests import as_object, norm_join, strings_in

_ENDINGS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".json", ".vue")
# TypeScript imports a source file by the ending of the file that is built from it.
_SOURCE_ENDINGS = {
    ".js": (".ts", ".tsx", ".d.ts", ".js", ".jsx"),
    ".jsx": (".tsx", ".jsx"),
    ".mjs": (".mts", ".d.mts", ".mjs"),
    ".cjs": (".cts", ".d.cts", ".cjs"),
}
_ENTRY_FIELDS = ("source", "types", "typings", "module", "main")
_OUTPUT_FOLDERS = ("dist", "build", "lib", "out", "esm", "cjs", "types")


def locate(project: Project, folder: str, module: str) -> Origin | None:
    if module.startswith(frameworks.REGISTERED):
        file = frameworks.registered_file(
            project, folder, module.removeprefix(frameworks.REGISTERED)
        )
        return Origin(file) if file else None
    module = module.partition("?")[0]
    if module in (".", "..") or module.startswith(("./", "../")):
        target = norm_join(folder, module)
        names_a_folder = module.endswith(("/", "."))
        file = None if names_a_folder else _find_file(project, target)
        return Origin(file or _entry_file(project, target))
    for stem in _alias_targets(project, folder, module):
        if found := _find_file(project, stem) or _entry_file(project, stem):
            return Origin(found)
    if module.startswith("#"):
        return Origin(_private_import(project, folder, module))
    name, subpath = manifests.split_package(module)
    packages = project.cached(manifests.packages).get(name, [])
    # If several packages have this name, the one around the importing file comes first.
    for package in sorted(packages, key=lambda package: not f"{folder}/".startswith(f"{package}/")):
        if found := project.cached(_exported_file, package, subpath):
            return Origin(found)
    # No package can have such a name, so it is an alias that only a bundler knows.
    return Origin() if packages or module.startswith(("@/", "~")) else None


def _alias_targets(project: Project, folder: str, module: str) -> Iterator[str]:
    for options in project.cached(manifests.path_options_for, folder):
        yield from _targets_for(options.paths, module)
        if options.base_url is not None:
            yield norm_join(options.base_url, module)
    yield from frameworks.usual_alias_targets(project, folder, module)


def _targets_for(patterns: Mapping[str, object], name: str) -> list[str]:
    """The targets of the exact key, or else of the matching `*` pattern with the longest prefix."""
    if name in patterns:
        return strings_in(patterns[name])
    for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
        before, star, after = pattern.partition("*")
        if star and name.startswith(before) and name[len(before) :].endswith(after):
            middle = name[len(before) : len(name) - len(after)]
            return [target.replace("*", middle) for target in strings_in(patterns[pattern])]
    return []


def _find_file(project: Project, path: str) -> str | None:
    stem, ending = splitext(path)
    paths = [stem + each for each in _SOURCE_ENDINGS.get(ending, ())]
    if ending:
        paths.append(path)
    paths += [path + each for each in _ENDINGS]
    return next((each for each in paths if project.exists(each)), None)


def _entry_file(project: Project, folder: str) -> str | None:
    """The file that stands for a folder."""
    manifest = project.cached(manifests.load, join(folder, "package.json"))
    entries = strings_in([manifest.get(key) for key in _ENTRY_FIELDS])
    return _first_source(project, folder, entries) or _find_file(project, join(folder, "index"))


def _exported_file(project: Project, package: str, subpath: str) -> str | None:
    exports = project.cached(manifests.load, join(package, "package.json")).get("exports")
    if not any(key.startswith(".") for key in as_object(exports)):
        exports = {".": exports}
    targets = _targets_for(as_object(exports), f"./{subpath}" if subpath else ".")
    if found := _first_source(project, package, targets):
        return found
    if not subpath:
        return _entry_file(project, package) or _find_file(project, join(package, "src", "index"))
    return _first_source(project, package, [subpath]) or _entry_file(
        project, norm_join(package, subpath)
    )


def _private_import(project: Project, folder: str, module: str) -> str | None:
    manifest = project.cached(manifests.nearest, folder, "package.json")
    if manifest is None:
        return None
    imports = as_object(project.cached(manifests.load, manifest).get("imports"))
    return _first_source(project, dirname(manifest), _targets_for(imports, module))


def _first_source(project: Project, package: str, targets: list[str]) -> str | None:
    """The first of a manifest's targets that exists, or else the source that one is built from."""
    paths = [norm_join(package, target) for target in targets]
    sources = [each for path in paths for each in _built_from(project, package, path)]
    for path in paths + sources:
        if found := _find_file(project, path) or _find_file(project, join(path, "index")):
            return found
    return None


def _built_from(project: Project, package: str, path: str) -> Iterator[str]:
    """The paths, without an ending, of the sources from which a file may be built."""
    options = project.cached(manifests.path_options, join(package, "tsconfig.json"))
    stem = splitext(path)[0].removesuffix(".d")
    sources = join(package, "src") if options.root_dir is None else options.root_dir
    if options.out_dir and stem.startswith(f"{options.out_dir}/"):
        yield join(sources, stem[len(options.out_dir) + 1 :])
    parts = stem.removeprefix(f"{package}/").split("/")
    yield join(sources, *parts)
    while len(parts) > 1 and parts[0] in _OUTPUT_FOLDERS:
        del parts[0]
        yield join(sources, *parts)
