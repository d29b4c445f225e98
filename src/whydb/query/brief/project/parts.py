"""Divide a project into its parts: its packages, or else its main folders."""

import re
from collections import Counter
from collections.abc import Sequence
from posixpath import commonpath, dirname

from whydb.caps import Totals
from whydb.kinds import FileKind, Role
from whydb.policy import FOLDER_STEMS
from whydb.query.brief.project import descriptions, manifests
from whydb.query.brief.project.layout import Layout, folder_and_parents, is_product
from whydb.query.shared.reasons import Reason, Why, related
from whydb.render.safe import quoted
from whydb.results.related import Related
from whydb.sources.files.roles import role_of
from whydb.storage.files import IndexedFile

_DOMINANT = 0.5  # A folder with this share of the code is shown as the folders in it.
_SMALL = 0.02  # One with less stays with its parent.
_SUPPORTING = 3  # Places that are kept for tests, documents and examples.
_DESCRIPTION_WIDTH = 110
_MANY_PACKAGES = 3  # With so many, a package is one part however large it is.
_MANY_SUBFOLDERS = 3
_NAMES_WIDTH = 70
_FAMILY = 5  # So many files with one prefix are named together.

Files = Sequence[IndexedFile]


def parts(layout: Layout, limit: int, totals: Totals) -> tuple[Related, ...]:
    """Those with the product's code come first, the largest first."""
    visible = [file for file in layout.files if not file.path.startswith(".")]
    product = [file for file in visible if is_product(file)]
    packages = _packages(visible)
    folders = packages | {file.path.partition("/")[0] for file in visible if "/" in file.path}
    kept_whole = packages if len(packages) >= _MANY_PACKAGES else set()
    while inner := _inside_dominant(folders, product, kept_whole):
        folders |= inner
    files_of = {
        folder if folder in packages else _narrowed(folder, files): files
        for folder, files in _grouped(folders, visible).items()
    }
    sizes = {folder: _lines(list(filter(is_product, files))) for folder, files in files_of.items()}
    main = [folder for folder in files_of if sizes[folder]]
    assets = {each for each in set(main) - packages if _is_assets(layout, each, files_of[each])}
    main.sort(key=lambda folder: (folder in assets, -sizes[folder], folder))
    others = [folder for folder in files_of if folder and folder not in main]
    others = [folder for folder in others if _has_code_or_prose(files_of[folder]) or not main]
    others.sort(key=lambda folder: (-len(files_of[folder]), folder))
    first = max(limit - min(_SUPPORTING, len(others), limit // 3), 0)
    ranked = [*main[:first], *others[: limit - len(main[:first])]]
    ranked += [folder for folder in (*main, *others) if folder not in ranked]
    return tuple(
        _part(layout, folder, files_of[folder], share=sizes[folder] / (_lines(product) or 1))
        for folder in totals.cut("parts", ranked, limit)
    )


def _is_assets(layout: Layout, folder: str, files: Files) -> bool:
    """JavaScript inside a package in another language is for a browser, and often copied in."""
    if any(file.language != "javascript" for file in files if is_product(file)):
        return False
    around = (file for up in folder_and_parents(dirname(folder)) for file in layout.directly_in(up))
    languages = {file.language for file in around if is_product(file)}
    return bool(languages - {"javascript", "typescript", "tsx"})


def _has_code_or_prose(files: Files) -> bool:
    return any(file.kind is not FileKind.TEXT or file.role is Role.TEST for file in files)


def _lines(files: Files) -> int:
    return sum(file.lines for file in files)


def _packages(files: Files) -> set[str]:
    """Examples and fixtures have manifests too, and are no parts."""
    return {
        dirname(file.path)
        for file in files
        if file.role is Role.SOURCE and "/" in file.path and manifests.is_manifest(file.name)
    }


def _grouped(folders: set[str], files: Files) -> dict[str, list[IndexedFile]]:
    """Each file under the nearest of the folders above it, or else under the root."""
    groups: dict[str, list[IndexedFile]] = {}
    for file in files:
        above = folder_and_parents(dirname(file.path))
        groups.setdefault(next((each for each in above if each in folders), ""), []).append(file)
    return groups


def _narrowed(folder: str, files: Files) -> str:
    """The deepest folder that has them all, unless its own name says what it holds."""
    if role_of(f"{folder}/") is not Role.SOURCE:
        return folder
    return folder and commonpath([dirname(file.path) for file in files])


def _inside_dominant(folders: set[str], product: Files, kept_whole: set[str]) -> set[str]:
    """The larger subfolders of the part that has most of the code, if it has any."""
    whole = _lines(product)
    for folder, files in _grouped(folders, product).items():
        if folder and folder not in kept_whole and _lines(files) > _DOMINANT * whole:
            sizes: Counter[str] = Counter()
            for file in files:
                if child := _subfolder(folder, file):
                    sizes[f"{folder}/{child}"] += file.lines
            return {child for child, size in sizes.items() if size > _SMALL * whole}
    return set()


def _part(layout: Layout, folder: str, files: Files, share: float) -> Related:
    code = [file for file in files if is_product(file)]
    about = descriptions.of_folder(layout, folder) if folder else ""
    count = len(code or files)
    reasons = [Reason(Why.HAS_FILES if count > 1 else Why.HAS_ONE_FILE, files=count)]
    if about:
        reasons.append(Reason(Why.DESCRIBED, what=quoted(about, _DESCRIPTION_WIDTH)))
    elif code:
        names = _main_names(folder, code)
        why = Why.MAINLY if len(names) < len(code) else Why.DESCRIBED
        reasons.append(Reason(why, what=", ".join(names)))
    return related(f"{folder or '.'}/", reasons, score=round(share, 4))


def _main_names(folder: str, files: Files) -> list[str]:
    """The large files that much depends on, or the subfolders if those have most of the files.

    Many files that share a prefix are named once: `cmd-*`.
    """
    subfolders = {file.path: _subfolder(folder, file) for file in files}
    nested = list(filter(None, subfolders.values()))
    by_subfolder = len(set(nested)) >= _MANY_SUBFOLDERS and 2 * len(nested) > len(files)
    prefixes = Counter(_prefix(file.name) for file in files)
    weights: Counter[str] = Counter()
    for file in files:
        weight, prefix = round(file.lines * (1 + 2 * file.importance)), _prefix(file.name)
        if by_subfolder and subfolders[file.path]:
            weights[f"{subfolders[file.path]}/"] += weight
        elif prefix and prefixes[prefix] >= _FAMILY:
            weights[f"{prefix}*"] += weight
        else:
            weights[file.name] += 0 if file.name.partition(".")[0] in FOLDER_STEMS else weight
    first, *rest = (name for name, _ in weights.most_common())
    names = [first]
    while rest and len(", ".join([*names, rest[0]])) <= _NAMES_WIDTH:
        names.append(rest.pop(0))
    return names


def _subfolder(folder: str, file: IndexedFile) -> str:
    """The name of the one that holds the file; empty if it lies in the folder itself."""
    child, slash, _ = file.path.removeprefix(f"{folder}/").partition("/")
    return child if slash else ""


def _prefix(name: str) -> str:
    found = re.match(r"[^\W_]+[-_]", name)
    return found[0] if found else ""
