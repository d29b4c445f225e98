"""Tell the project's own packages from copied or built code, where a folder's name suggests those.

A folder is the project's own if the project's code names it, and nothing in it shows it foreign.
A licence does, unless the project imports that code by a relative path, as it does its own.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from posixpath import basename, dirname, join
from typing import TYPE_CHECKING

from whydb.deferred import deferred
from whydb.patterns import pattern
from whydb.sources.code.views.choosing import Languages
from whydb.sources.files import roles
from whydb.sources.files.folder_mentions import Mention

if TYPE_CHECKING:
    from whydb.sources.code import dialect as dialects
else:
    dialects = deferred("whydb.sources.code.dialect")

_BELOW_DOUBTFUL = pattern("(?i)(?:^|/)(?:{})/".format("|".join(sorted(roles.DOUBTFUL_FOLDERS))))
# What package managers and compilers leave in a folder.
_FOREIGN_SIGN = pattern(
    r"(?i)(?P<folder>.*?/)"
    r"(?:modules\.txt|vendor(?:ed)?\.(?:txt|json)|autoload\.php|\.cargo-checksum\.json"
    r"|readme\.chromium|[^/]+\.[cm]?js\.map|[^/]+\.dist-info/.*|(?:bundle/ruby|gems)/.*)"
)
_LICENCE = pattern(
    r"(?i)(?P<folder>.*?/)(?:\w+[-_])?(?:licen[sc]e|copying|unlicense)(?:[-_]\w+)?"
    r"(?:\.(?:md|txt|rst|html|mit|bsd|apache|lesser|lib))?"
)
_COMPILED = (".js", ".mjs", ".cjs", ".d.ts", ".d.mts", ".d.cts", ".vue", ".svelte")
_ALIASES = ("@", "~", "#", "$")


class DoubtfulFolders:
    """The folders whose name alone would keep their files out."""

    def __init__(self, paths: Collection[str], languages: Languages) -> None:
        self._languages = languages
        below = list(filter(_BELOW_DOUBTFUL.search, paths))
        foreign = {sign["folder"] for sign in map(_FOREIGN_SIGN.fullmatch, below) if sign}
        licensed = {sign["folder"] for sign in map(_LICENCE.fullmatch, below) if sign}
        self._files: dict[str, list[str]] = {}  # By each doubtful folder around them.
        self._licensed: dict[str, str] = {}  # By file, the outermost folder with its licence.
        for path in below:
            around = list(_doubtful_around(path))
            folders = list(_folders_from(around[0], path))
            is_foreign = not foreign.isdisjoint(folders)
            if with_licence := next((each for each in folders if each in licensed), None):
                self._licensed[path] = with_licence
                is_foreign = is_foreign or "dist" in map(_name, around)
            is_built = any(self._is_output_of_package(folder, path, paths) for folder in around)
            if not (is_foreign or is_built or roles.why_not_code(path, is_own=True)):
                for folder in around:
                    self._files.setdefault(folder, []).append(path)
        code = {path for files in self._files.values() for path in files if self._family(path)}
        self.names = {_name(folder) for path in code for folder in _doubtful_around(path)}
        self.unlicensed_code = code - self._licensed.keys()

    def own(self, mentions: Mapping[str, Iterable[Mention]]) -> set[str]:
        """The folders whose files are indexed, given what each file mentions."""
        admitted: dict[str, set[str]] = {folder: set() for folder in self._files}
        distinct = {(self._family(path), each) for path in mentions for each in mentions[path]}
        for family, mention in distinct:
            for folder in self._meant_by(mention, family):
                admitted[folder].update(map(dirname, self._taken_from(folder, mention, family)))
        return {
            inner
            for inner in set().union(*admitted.values())
            if all(inner in admitted[folder] for folder in _doubtful_around(f"{inner}/"))
        }

    def _meant_by(self, mention: Mention, family: str) -> list[str]:
        named = [folder for folder in self._files if _name(folder) == mention.name]
        written = f"/{join(mention.above, mention.name)}/"
        if mention.is_exact:
            return [folder for folder in named if f"/{folder.lower()}" == written]
        # What stands before the folder may be an alias, or the name of a module or a crate.
        is_of_library = family == "javascript" and not mention.above.startswith(_ALIASES)
        fitting = [folder for folder in named if f"/{folder.lower()}".endswith(written)]
        return fitting or ([] if is_of_library else named)

    def _taken_from(self, folder: str, mention: Mention, family: str) -> list[str]:
        """A folder of separate packages gives only the one that is named."""
        files = [path for path in self._files[folder] if self._is_open_to(mention, folder, path)]
        usable = [path for path in files if family in ("", self._family(path))]
        direct = [path for path in usable if f"{dirname(path)}/" in (folder, f"{folder}src/")]
        inside = f"{folder.lower()}{mention.child}/"
        if any(path.lower().startswith(inside) for path in usable):
            is_part_of_package = mention.is_dotted and bool(mention.above) and "/" in folder[:-1]
            in_child = [path for path in files if path.lower().startswith(inside)]
            return files if is_part_of_package else [*direct, *in_child]
        if mention.is_dotted or not mention.child:
            is_declared = mention.is_dotted and mention.is_exact
            return files if direct or (is_declared and usable) else []
        stems = {basename(path).lower().partition(".")[0] for path in direct}
        return direct if mention.child in stems else []

    def _is_open_to(self, mention: Mention, folder: str, path: str) -> bool:
        """Code with a licence comes in only for a relative import of that very package."""
        with_licence = self._licensed.get(path)
        if with_licence is None:
            return True
        is_named = with_licence.lower().startswith(f"{folder.lower()}{mention.child}/")
        return mention.is_relative_import and (is_named or with_licence == folder)

    def _is_output_of_package(self, folder: str, path: str, paths: Collection[str]) -> bool:
        """Tests and examples import what a package builds."""
        if _name(folder) != "dist" or join(dirname(folder[:-1]), "package.json") not in paths:
            return False
        return path.endswith(_COMPILED) or not self._family(path)

    def _family(self, path: str) -> str:
        language = self._languages.by_name(path)
        return dialects.dialect_of(language.name).family if language else ""


def _name(folder: str) -> str:
    return basename(folder[:-1]).lower()


def _doubtful_around(path: str) -> Iterator[str]:
    """The outermost first. Each ends in `/`."""
    return (each for each in _folders_from("", path) if _name(each) in roles.DOUBTFUL_FOLDERS)


def _folders_from(outermost: str, path: str) -> Iterator[str]:
    for position in range(max(0, len(outermost) - 1), len(path)):
        if path[position] == "/":
            yield path[: position + 1]
