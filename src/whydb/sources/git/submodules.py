"""Find the submodules that a change touched, and those that lag behind what git records."""

from collections.abc import Iterator
from typing import NamedTuple

from whydb.sources.checkout import git_dir_of
from whydb.sources.git.command import Git, entries_of

_MODE = "160000"


class Submodule(NamedTuple):
    path: str
    commit: str  # Empty where there was no submodule.


def changed(git: Git, base: str) -> Iterator[Submodule]:
    """Those added, removed, moved on or edited since `base`, each with its commit at `base`."""
    options = ("-z", "--raw", "--no-abbrev", "--no-renames", "--relative", "--no-ext-diff")
    fields = entries_of(git.run("diff", *options, "--ignore-submodules=none", base, "--"))
    for facts, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, old_commit, *_ = facts.removeprefix(":").split()
        if _MODE in (old_mode, new_mode):
            yield Submodule(path, old_commit if old_mode == _MODE else "")


def behind(git: Git) -> Iterator[Submodule]:
    """Those, at any depth, whose checkout lacks the commit that git records."""
    for entry in entries_of(git.attempt("ls-files", "-z", "--stage")):
        facts, _, path = entry.partition("\t")
        mode, commit, _ = facts.split()
        if mode != _MODE or not (inner := inside(git, path)):
            continue
        if inner.attempt("merge-base", "--is-ancestor", commit, "HEAD") is None:
            yield Submodule(path, commit)
        for nested in behind(inner):
            yield nested._replace(path=f"{path}/{nested.path}")


def inside(git: Git, path: str) -> Git | None:
    """None for a submodule that is not checked out."""
    folder = git.folder / path
    return git.at(folder) if folder.resolve() == folder and git_dir_of(folder) else None
