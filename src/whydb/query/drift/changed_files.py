"""Find the files that differ from a revision, in the workspace and in its submodules."""

from collections.abc import Callable, Sequence

from whydb.errors import InputError
from whydb.pins.revisions import Revisions
from whydb.refs import folders_of
from whydb.sources.checkout import Checkout
from whydb.sources.git import submodules
from whydb.sources.git.command import Git, GitError, entries_of
from whydb.sources.git.history import shallow_boundary


class ChangedFiles:
    """From where a revision and HEAD parted, to the work tree. Paths count from the workspace."""

    def __init__(self, checkout: Checkout, revision: str, warn: Callable[[str], None]) -> None:
        if not checkout.has_git:
            raise InputError("There is no change to look at without a git repository.")
        self._checkout, self._warn = checkout, warn
        self.paths: set[str] = set()  # As they are now, and as they were.
        self.paths_before: set[str] = set()
        self.old_paths: dict[str, str] = {}  # Of renamed files, by their new ones.
        self.is_base_a_guess = False
        self._bases: dict[str, str] = {}  # By the prefix of each changed repository.
        self._unknown_prefixes: list[str] = []  # Of those that git cannot compare.
        self.base = self._find_base(revision)
        self._add_repository("", self.base)

    def may_hold(self, path: str) -> bool:
        return path in self.paths or self.is_unknown(path)

    def is_unknown(self, path: str) -> bool:
        """Whether git cannot tell if a file has changed."""
        return path.startswith(tuple(self._unknown_prefixes))

    def base_of(self, path: str) -> str:
        """The revision that has a file as it was, in the repository that the file lies in."""
        prefix = max((each for each in self._bases if path.startswith(each)), key=len)
        is_in_unchanged_submodule = any(
            submodules.inside(self._checkout.git, folder)
            for folder in folders_of(path)
            if len(folder) > len(prefix)
        )
        return "HEAD" if is_in_unchanged_submodule else self._bases[prefix]

    def that_held(self, words: Sequence[str]) -> list[str]:
        """The changed files that held all these words before the change."""
        patterns = [argument for word in words for argument in ("-e", word)]
        if not patterns or not self.paths_before:
            return []
        options = ("grep", "-z", "-l", "-F", "--all-match", "--no-textconv")
        found: set[str] = set()
        for prefix, base in self._bases.items():
            entries = entries_of(self._git_at(prefix).attempt(*options, *patterns, base, "--"))
            found.update(prefix + entry.partition(":")[2] for entry in entries)
        return sorted(found & self.paths_before)

    def _add_repository(self, prefix: str, base: str) -> None:
        self._bases[prefix] = base
        git = self._git_at(prefix)
        try:
            changes = Revisions(self._checkout._replace(root=git.folder)).changes(base)
            self.paths.update(prefix + path for path in git.untracked())
            changed_submodules = list(submodules.changed(git, base))
        except GitError as error:
            self._add_unknown(prefix, str(error))
            return
        for change in changes:
            self.paths.add(prefix + change.path)
            if change.path_before:
                self.paths.add(prefix + change.path_before)
                self.paths_before.add(prefix + change.path_before)
            if change.old_path:
                self.old_paths[prefix + change.path] = prefix + change.old_path
        for path, commit in changed_submodules:
            if inner := submodules.inside(git, path):
                self._add_repository(f"{prefix}{path}/", commit or _empty_tree(inner))
            else:
                self._add_unknown(f"{prefix}{path}/", "the submodule is not checked out.")

    def _add_unknown(self, prefix: str, cause: str) -> None:
        self._unknown_prefixes.append(prefix)
        place = prefix or "the workspace"
        self._warn(
            f"What changed in {place} is unknown, so any stale note on it counts. A full clone"
            f" could tell. The cause: {cause}"
        )

    def _git_at(self, prefix: str) -> Git:
        return self._checkout.git.at(self._checkout.root / prefix)

    def _find_base(self, revision: str) -> str:
        """A pull request is not to blame for what its target branch did meanwhile."""
        git = self._checkout.git
        verify = ("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        named = (git.attempt(*verify) or b"").decode().strip()
        if not named and revision in ("HEAD", "@") and git.is_unborn():
            return _empty_tree(git)
        if not named:
            git.run("rev-parse", "--git-dir")  # If git refuses the whole repository, this says why.
            raise InputError(f"Git has no commit {revision!r}. In a shallow clone, fetch it first.")
        if parted := git.attempt("merge-base", named, "HEAD"):
            return parted.decode().strip()
        if shallow_boundary(self._checkout) and not _is_parent_of_head(git, named):
            self.is_base_a_guess = True
            self._warn(
                f"This shallow clone lacks the commit where {revision} and HEAD parted, so any"
                " stale note on a file that differs counts. `git fetch --unshallow` gets it."
            )
        return named


def _empty_tree(git: Git) -> str:
    return git.run("hash-object", "-t", "tree", "--stdin").decode().strip()


def _is_parent_of_head(git: Git, sha: str) -> bool:
    """The commit itself names the parents that a shallow clone hides."""
    header, _, _ = (git.attempt("cat-file", "commit", "HEAD") or b"").partition(b"\n\n")
    return f"parent {sha}".encode() in header.split(b"\n")
