"""Load the tracked and the local settings file, and merge them; the local one wins."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from whydb import kept, limits
from whydb.config.shape import LANGUAGE_NAMES, LOCAL_ONLY, SHAPE, checked
from whydb.config.sources import BUILT_IN, MEMORY_TYPES
from whydb.deferred import deferred
from whydb.errors import InputError, UnavailableError, one_of
from whydb.refs import ALL, PROJECT, SCHEME

if TYPE_CHECKING:
    import tomllib
else:
    tomllib = deferred("tomllib")

TRACKED = ".whydb/config.toml"
HUB_URL_VARIABLE = "WHYDB_HUB_URL"
HUB_KEY_VARIABLE = "WHYDB_HUB_KEY"
DEFAULT_MASKS = ("**/*.md",)


class Collection(NamedTuple):
    name: str
    folder: Path
    prefix: str  # What its files' paths start with: `talks/`, or outside, `whydb://talks/`.
    masks: tuple[str, ...]
    ignore: tuple[str, ...]
    default: bool  # Searched when no collection is named.
    local: bool


class Settings(NamedTuple):
    indexing: dict[str, Any]
    sources: dict[str, dict[str, Any]]
    languages: dict[str, str]
    weights: dict[str, float]
    contexts: dict[str, str]
    collections: dict[str, Collection]
    semantic: dict[str, Any]
    rerank: dict[str, Any]
    serve: dict[str, Any]
    repositories: dict[str, dict[str, str]]
    hub: dict[str, Any]

    @property
    def index_key(self) -> str:
        """Changes when a setting does that decides what is indexed, and as what."""
        folders = [
            (c.name, c.prefix, c.masks, c.ignore, c.local) for c in self.collections.values()
        ]
        outside = [c.folder for c in self.collections.values() if c.prefix.startswith(SCHEME)]
        return repr((self.indexing, self.sources, self.languages, self.weights, folders, outside))

    @property
    def default_collections(self) -> set[str]:
        """Those that are searched when none is named."""
        return {PROJECT, *(each.name for each in self.collections.values() if each.default)}

    def memory_type(self, source: str) -> str:
        usual = BUILT_IN[source].memory_type if source in BUILT_IN else "semantic"
        return str(self.sources.get(source, {}).get("memory_type", usual))

    def importance(self, source: str, usual: float) -> float:
        return float(self.sources.get(source, {}).get("importance_weight", usual))


def empty(root: Path) -> Settings:
    """Those of a workspace that has no settings."""
    return _merged(root, {}, {})


def load(root: Path, local_file: Path) -> Settings:
    return _merged(root, read(root, root / TRACKED), read(root, local_file))


def _merged(root: Path, tracked: dict[str, Any], local: dict[str, Any]) -> Settings:
    merged = {name: {**tracked.get(name, {}), **local.get(name, {})} for name in SHAPE}
    for name in ("exclude", "include"):
        merged["index"][name] = [
            p for f in (tracked, local) for p in f.get("index", {}).get(name, [])
        ]
    merged["collections"] = {
        name: _collection(root, name, fields, name in local.get("collections", ()))
        for name, fields in merged["collections"].items()
    }
    for name, fields in tracked.get("repositories", {}).items():
        merged["repositories"][name] = fields | merged["repositories"][name]
    if both := merged["collections"].keys() & merged["repositories"].keys():
        raise InputError(f"The settings have a collection and a repository named {min(both)!r}.")
    return Settings(indexing=merged.pop("index"), **merged)


def read(root: Path, file: Path) -> dict[str, Any]:
    text = source(root, file)
    return parse(root, file, text) if text else {}


def source(root: Path, file: Path) -> str:
    """A settings file's text, with its own line endings; empty if there is no such file."""
    if not os.path.lexists(file):
        return ""
    if file == root / TRACKED and (os.path.realpath(file) != str(file) or not file.is_file()):
        raise InputError(f"{TRACKED} is a link or a folder. Replace it with a plain file.")
    try:
        with file.open("rb") as opened:
            data = opened.read(limits.FILE_BYTES)
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8. Save it as UTF-8.") from None
    except OSError as error:
        raise UnavailableError(f"Cannot read {file}: {error.strerror}.") from error


def parse(root: Path, file: Path, text: str) -> dict[str, Any]:
    """One file's settings, checked."""
    tracked = file == root / TRACKED
    try:
        values: dict[str, Any] = checked(_toml_of(text))
        _check_names(values)
        if tracked:
            _check_trust(root, values)
    except (tomllib.TOMLDecodeError, InputError, RecursionError) as error:
        raise InputError(f"{TRACKED if tracked else file}: {error}") from None
    return values


@kept.by_arguments
def _toml_of(text: str) -> dict[str, Any]:
    return tomllib.loads(text)


def _check_names(values: dict[str, Any]) -> None:
    for name, fields in values.get("sources", {}).items():
        if not fields.get("masks"):
            one_of(name, BUILT_IN, "source (a new one needs `masks`)")
        one_of(fields.get("memory_type", "semantic"), MEMORY_TYPES, "memory_type")
    for glob, language in values.get("languages", {}).items():
        one_of(language, LANGUAGE_NAMES, f"language (for {glob!r})")
    for name, fields in values.get("collections", {}).items():
        check_name(name, "collection")
        if "\0" in fields.get("path", "\0"):
            raise InputError(f"collections.{name} needs the `path` of a folder.")
    for name, fields in values.get("repositories", {}).items():
        check_name(name, "repository")
        if "\0" in fields.get("path", ""):
            raise InputError(f"repositories.{name} needs the `path` of a folder.")


def check_name(name: str, of: str) -> None:
    if name == PROJECT:
        raise InputError(f"{PROJECT!r} is the workspace's own name. Choose another.")
    if (of, name) == ("repository", ALL):
        raise InputError(f"{ALL!r} stands for every repository. Choose another name.")
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise InputError(f"A {of}'s name takes letters, digits, _, . and -, unlike {name!r}.")


def _check_trust(root: Path, values: dict[str, Any]) -> None:
    remedy = "Put it in the local settings, whose path `whydb status` shows."
    for table in LOCAL_ONLY:
        if table in values:
            raise InputError(f"Tracked settings cannot hold [{table}]. {remedy}")
    for name, fields in values.get("collections", {}).items():
        if not folder_at(root, fields["path"]).is_relative_to(root):
            raise InputError(f"collections.{name} lies outside the workspace. {remedy}")
    for name, fields in values.get("repositories", {}).items():
        if "path" in fields:
            raise InputError(f"Tracked settings cannot hold repositories.{name}.path. {remedy}")


def folder_at(base: Path, written: str) -> Path:
    return Path(os.path.realpath(base / os.path.expanduser(written)))


def _collection(root: Path, name: str, fields: dict[str, Any], local: bool) -> Collection:
    folder = folder_at(root, fields["path"])
    if folder.is_relative_to(root):
        prefix = "".join(f"{part}/" for part in folder.relative_to(root).parts)
    else:
        prefix = f"{SCHEME}{name}/"
    masks, ignore = tuple(fields.get("masks") or DEFAULT_MASKS), tuple(fields.get("ignore", ()))
    return Collection(
        name=name,
        folder=folder,
        prefix=prefix,
        masks=masks,
        ignore=ignore,
        default=fields.get("default", True),
        local=local,
    )
