"""Find the files that Vue, Nuxt, SvelteKit and Astro find by convention."""

from collections.abc import Iterator
from posixpath import dirname, join

from whydb.patterns import pattern
from whydb.sources.code.dialect import AMBIENT, Origin, Project
from whydb.sources.code.languages.javascript import manifests

REGISTERED = "<component>"  # Before a name, it makes the module of a tag that has no import.

# Their definitions are generated, or stand in a bundler's script. Each is a package's folder.
_USUAL_ALIASES = {
    "$lib": ("src/lib",),
    "@": ("src", "app", ""),
    "~": ("src", "app", ""),
    "@@": ("",),
    "~~": ("",),
}
_NUXT_CONFIGS = ("nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs")
_AUTO_IMPORTED_FOLDERS = frozenset({"composables", "utils", "stores"})
_VARIANT = pattern(r"(?:\.(?:client|server))?\.vue$")
_WORD = pattern(r"[A-Z][a-z0-9]*|[a-z0-9]+")
_ENDINGS = (".vue", ".client.vue", ".server.vue", ".global.vue")


def usual_alias_targets(project: Project, folder: str, module: str) -> Iterator[str]:
    alias, _, rest = module.partition("/")
    if alias in _USUAL_ALIASES:
        package = _package_of(project, folder)
        for target in _USUAL_ALIASES[alias]:
            yield manifests.norm_join(package, target, rest)


def registered_file(project: Project, folder: str, name: str) -> str | None:
    """The one file of the package that a tag can mean, in a folder named `components`."""
    return project.cached(_registered_in, _package_of(project, folder), name)


def _registered_in(project: Project, package: str, name: str) -> str | None:
    for spelling in dict.fromkeys((name, name.removeprefix("Lazy"))):
        words = _WORD.findall(spelling)
        wanted = "".join(words).lower()
        paths = [
            path
            for path in _candidates(project, words)
            if wanted in _names_of(path) and _package_of(project, dirname(path)) == package
        ]
        # `Card.vue` comes before `shop/Card.vue`, and `ShopCard.vue` before that too.
        paths = [path for path in paths if _names_of(path) == {wanted}] or paths
        if len({_VARIANT.sub("", path) for path in paths}) == 1:
            return paths[0]
    return None


def is_auto_imported(path: str) -> bool:
    """Whether Nuxt would offer this file's exports to all others."""
    return not _AUTO_IMPORTED_FOLDERS.isdisjoint(path.split("/")[:-1])


def nuxt_root(project: Project, folder: str) -> str | None:
    roots = project.cached(_nuxt_roots)
    return next((root for root in roots if f"{folder}/".startswith(root)), None)


def auto_import(project: Project, path: str, name: str) -> Origin | None:
    """The server's code has its own set of names."""
    root = nuxt_root(project, dirname(path))
    if root is None:
        return None
    is_server = path.startswith(f"{root}server/")
    files = [
        each
        for each in project.declaring("javascript", AMBIENT, name)
        if each.startswith(root)
        if each.startswith(f"{root}shared/") or each.startswith(f"{root}server/") == is_server
    ]
    return Origin(files[0], steps=(name,)) if len(files) == 1 else None


def _nuxt_roots(project: Project) -> list[str]:
    """The deepest first. Each but the workspace's own ends in `/`."""
    configs = (path for name in _NUXT_CONFIGS for path in project.named(name))
    return sorted(
        {join(dirname(path), "") for path in configs}, key=lambda root: (-len(root), root)
    )


def _package_of(project: Project, folder: str) -> str:
    return dirname(project.cached(manifests.nearest, folder, "package.json") or "")


def _candidates(project: Project, words: list[str]) -> list[str]:
    """The first words of a name may be those of its folders."""
    endings = (words[start:] for start in range(len(words)))
    stems = {stem for each in endings for stem in ("".join(each), "-".join(each).lower())}
    names = [stem + ending for stem in sorted(stems) for ending in _ENDINGS]
    return [path for name in (*names, "index.vue") for path in project.cached(_named, name)]


def _named(project: Project, name: str) -> list[str]:
    return [path for path in project.named(name) if "/components/" in join("/", path)]


def _names_of(path: str) -> set[str]:
    """In lower case: the file's own name, and the name that Nuxt gives it with its folders."""
    *folders, name = join("/", path).rpartition("/components/")[2].split("/")
    stem = name.partition(".")[0]
    if stem == "index" and folders:
        stem = folders.pop()
    own = "".join(_WORD.findall(stem)).lower()
    prefixes = ["".join(_WORD.findall(folder)).lower() for folder in folders]
    # Nuxt does not repeat the folders with which the file's name starts.
    kept = next(n for n in range(len(prefixes) + 1) if own.startswith("".join(prefixes[n:])))
    return {own, "".join(prefixes[:kept]) + own}
