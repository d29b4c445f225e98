"""Find the workspace, and where its notes, settings and cache are kept. This runs no git."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from whydb.deferred import deferred
from whydb.errors import InputError
from whydb.sources.files.real_paths import real_path
from whydb.sources.git.command import Git, is_installed

if TYPE_CHECKING:
    import hashlib

    import platformdirs
else:
    hashlib = deferred("hashlib")
    platformdirs = deferred("platformdirs")

Environment = Mapping[str, str]


class Checkout(NamedTuple):
    """A workspace on disk, as one request sees it. It need not be in a git repository."""

    root: Path
    private: Path  # For private notes, synonyms and local settings; it may not exist yet.
    cache: Path
    environment: Environment  # The request's, for git and for the settings that it can override.
    git_dir: Path | None = None  # The work tree's own.
    common_dir: Path | None = None  # The one that all work trees share.
    has_git: bool = False  # It lies in a repository, and git is on the PATH.
    clones_in: Path | None = None  # The plain folder that it stands for; see `of_clones`.

    @property
    def git(self) -> Git:
        return Git(self.root, self.environment)

    @property
    def top(self) -> Path:
        """The top of git's work tree, which may lie above the root."""
        return next(filter(git_dir_of, (self.root, *self.root.parents)), self.root)

    @property
    def notes(self) -> Path:
        return self.root / ".whydb" / "notes"

    @property
    def private_notes(self) -> Path:
        return self.private / "notes"

    @property
    def synonyms(self) -> Path:
        return self.private / "synonyms.jsonl"

    @property
    def local_settings(self) -> Path:
        return self.private / "config.toml"

    def shared_cache(self) -> Path | None:
        """For all work trees of the clone. It lies apart from `private`, which must not be lost."""
        if self.common_dir is None:
            return None
        return _chosen_cache(self.common_dir, self.environment) or self.common_dir / "whydb-cache"

    def spare_cache(self) -> Path:
        """Where the index goes if `cache` cannot be written to."""
        return _user_folder(self.environment) / "caches" / _key(self.root)

    def with_environment(self, environment: Environment) -> "Checkout":
        has_git = self.git_dir is not None and is_installed(environment)
        return self._replace(environment=environment, has_git=has_git)


def find(start: Path, environment: Environment) -> Checkout:
    """The nearest folder at or above `start` that has `.whydb/` or is a git root."""
    for folder in (start, *start.parents):
        if (folder / ".whydb").is_dir():
            return at(folder, environment)
        if git_dir_of(folder):
            refuse_if_vast(folder)
            return at(folder, environment)
    raise InputError(f"{start} is in no git repository. Run `whydb init` there to index it.")


def of_clones(folder: Path, environment: Environment) -> Checkout | None:
    """The workspace of a plain folder that holds several clones; None for any other folder.

    It is empty and lies elsewhere, so nothing is written in the folder, and no loose file is read.
    """
    if len(clones_in(folder)) < 2:
        return None
    own = _user_folder(environment) / "folders" / _key(folder)
    root = own / (folder.name or "clones")
    root.mkdir(parents=True, exist_ok=True)
    return Checkout(
        root=root,
        private=own / ".local",
        cache=own / ".cache",
        environment=environment,
        clones_in=folder,
    )


def clones_in(folder: Path) -> list[Path]:
    """Those directly in it, damaged ones too."""
    with suppress(OSError):
        names = sorted(name for name in os.listdir(folder) if not name.startswith("."))
        return [folder / name for name in names if os.path.lexists(folder / name / ".git")]
    return []


def is_workspace(folder: Path) -> bool:
    """Whether a folder is a repository's top, or has been made a workspace without being one."""
    if os.path.lexists(folder / ".git"):
        return git_dir_of(folder) is not None
    return os.path.isdir(folder / ".whydb")


def at(root: Path, environment: Environment) -> Checkout:
    cache = cache_of(root, environment)
    for top in (root, *root.parents):
        if git_dir := git_dir_of(top):
            common_dir = common_dir_of(git_dir)
            private = common_dir / "whydb"
            if top != root:
                private = private / "folders" / root.relative_to(top)
            return Checkout(
                root=root,
                private=private,
                cache=cache,
                environment=environment,
                git_dir=git_dir,
                common_dir=common_dir,
                has_git=is_installed(environment),
            )
    private = private_without_git(root, environment)
    return Checkout(root=root, private=private, cache=cache, environment=environment)


def cache_of(root: Path, environment: Environment) -> Path:
    return _chosen_cache(root, environment) or root / ".whydb" / "cache"


def private_without_git(root: Path, environment: Environment) -> Path:
    return privates_without_git(environment) / _key(root)


def privates_without_git(environment: Environment) -> Path:
    """The folder that holds the private folder of each workspace outside git."""
    return _user_folder(environment) / "workspaces"


def of_user(environment: Environment) -> Checkout:
    """The workspace for notes and collections that belong to no repository."""
    root = _user_folder(environment) / "global"
    root.mkdir(parents=True, exist_ok=True)
    own = root / ".whydb"
    return Checkout(root=root, private=own / "local", cache=own / "cache", environment=environment)


def existing_folder(path: "str | os.PathLike[str]") -> Path:
    if not os.path.isdir(path):
        raise InputError(f"{os.fspath(path)} is not a folder.")
    return Path(real_path(path))


def refuse_if_vast(folder: Path) -> None:
    if folder == folder.parent or folder == Path(os.path.realpath(os.path.expanduser("~"))):
        raise InputError(
            f"{folder} is a home or root folder. To index all of it, run `whydb init {folder}`."
        )


def git_dir_of(folder: Path) -> Path | None:
    entry = folder / ".git"
    found = entry if os.path.isdir(entry) else _pointed_at(entry, "gitdir:")
    return found if found and os.path.exists(found / "HEAD") else None


def common_dir_of(git_dir: Path) -> Path:
    """The folder that all work trees of a repository share."""
    return _pointed_at(git_dir / "commondir", "") or git_dir


def work_trees_of(common_dir: Path) -> list[Path]:
    """The top of each, as git last knew it. Some may be gone, and a bare clone has no first one."""
    tops = [common_dir.parent]
    for link in common_dir.glob("worktrees/*/gitdir"):
        with suppress(OSError):
            if entry := _pointed_at(link, ""):
                tops.append(entry.parent)
    return tops


def _chosen_cache(folder: Path, environment: Environment) -> Path | None:
    elsewhere = environment.get("WHYDB_CACHE_DIR")
    return Path(elsewhere).resolve() / _key(folder) if elsewhere else None


def _user_folder(environment: Environment) -> Path:
    if chosen := environment.get("WHYDB_HOME"):
        return Path(chosen).resolve()
    return platformdirs.user_data_path("whydb", appauthor=False).resolve()


def _pointed_at(file: Path, label: str) -> Path | None:
    if not os.path.isfile(file):
        return None
    target = os.fsdecode(file.read_bytes()).strip().removeprefix(label).strip()
    return None if "\0" in target else Path(os.path.realpath(file.parent / target))


def _key(root: Path) -> str:
    return f"{root.name}-{hashlib.sha256(os.fsencode(root)).hexdigest()[:16]}"
