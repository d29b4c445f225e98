"""Index a commit by itself, in a new clone. So nothing private or uncommitted can be among it."""

import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from whydb.caps import some
from whydb.config.settings import TRACKED
from whydb.errors import UnavailableError
from whydb.hub.layout import UnitKind
from whydb.hub.publications import Contents
from whydb.hub.units import Terms
from whydb.index import exporting
from whydb.query.across.packages import packages_of
from whydb.query.shared.reader import Reader
from whydb.session.connections import Connections
from whydb.session.session import Session
from whydb.sources import checkout as checkouts
from whydb.sources.checkout import Checkout
from whydb.sources.files import roles
from whydb.sources.git.command import GitError, entries_of
from whydb.storage.connection import Db
from whydb.storage.files import WHOLE_SOURCES
from whydb.storage.joined import stores
from whydb.storage.joined.tables import Row

_TERMS_OF = {
    UnitKind.FILE: exporting.of_file,
    UnitKind.NOTE: exporting.of_note,
    UnitKind.COMMIT: exporting.of_commit,
}


class Committed:
    """A `hub.units.Source`."""

    def __init__(self, db: Db, reader: Reader) -> None:
        self._db, self._reader = db, reader
        self.rows = cache(self._rows)
        settings = reader.settings
        self.contents = Contents(packages_of(reader), settings.languages, settings.contexts)

    def _rows(self, table: str) -> list[Row]:
        return stores.select(self._reader.index, table, None, ())

    def text(self, path: str) -> str:
        text = self._reader.content.text(path)
        if text is None:
            raise UnavailableError(f"The copy of {path} cannot be read, so nothing was published.")
        return text

    def terms(self, kind: UnitKind, owner: int) -> Sequence[Terms]:
        return _TERMS_OF[kind](self._db, owner) if kind in _TERMS_OF else []


def ignored_though_tracked(checkout: Checkout) -> set[str]:
    options = ("--cached", "--with-tree=HEAD", "--ignored", "--exclude-standard")
    listing = checkout.git.run("ls-files", "-z", *options)
    return set(entries_of(listing))


@contextmanager
def indexed(session: Session, commit: str, ignored: set[str]) -> Iterator[Committed]:
    """Of the local settings, only what they exclude holds there."""
    own = session.checkout
    environment = {k: v for k, v in own.environment.items() if k != "WHYDB_CACHE_DIR"}
    with tempfile.TemporaryDirectory(prefix="whydb-", ignore_cleanup_errors=True) as folder:
        top = Path(folder).resolve() / (own.top.name or "clone")
        _check_out(own, commit, top)
        root = top / own.root.relative_to(own.top)
        root.mkdir(parents=True, exist_ok=True)
        checkout = checkouts.at(root, environment)
        _delete_what_must_stay_here(checkout, ignored)
        if ignored:
            session.warnings.append(
                f"Left out, since git ignores them: {some(sorted(ignored), 3)}."
            )
        checkout.private.mkdir(parents=True, exist_ok=True)
        excluded = json.dumps(session.settings().indexing["exclude"], ensure_ascii=False)
        checkout.local_settings.write_text(f"[index]\nexclude = {excluded}\n", "utf-8")
        context = session.context._replace(
            cwd=root, environment=environment, refresh=True, builds=True, notices=()
        )
        with closing(Connections(checkout)) as connections:
            clone = Session(connections, checkout, context)
            clone.read(_request_all_pins, settles_all_notes=True)
            with clone.snapshot(refresh=False) as db:
                reader = clone.reader(db)
                _refuse_if_incomplete(reader)
                committed = Committed(db, reader)
                session.warnings += clone.warnings + reader.warnings
                yield committed


def _check_out(source: Checkout, commit: str, top: Path) -> None:
    """It borrows the source's objects, and runs no filter and no hook."""
    assert source.common_dir
    top.mkdir()
    git, git_dir = source.git.at(top), top / ".git"
    object_format = "sha256" if len(commit) == 64 else "sha1"
    git.run("init", "--quiet", "--template=", f"--object-format={object_format}")
    git.run("config", "core.hooksPath", str(git_dir / "no-hooks"))
    (git_dir / "info").mkdir(exist_ok=True)
    (git_dir / "info" / "attributes").write_bytes(b"* -filter\n")
    (git_dir / "objects" / "info" / "alternates").write_bytes(bytes(source.common_dir / "objects"))
    if (source.common_dir / "shallow").exists():
        shutil.copyfile(source.common_dir / "shallow", git_dir / "shallow")
    git.run("update-ref", "HEAD", commit)
    try:
        git.run("read-tree", "--reset", "-u", commit)
    except GitError as error:
        raise UnavailableError(
            f"HEAD cannot be checked out in full. A partial clone must fetch it first. {error}"
        ) from error


def _delete_what_must_stay_here(clone: Checkout, ignored: set[str]) -> None:
    """The settings are read all the same, since they say what to exclude."""
    for path in entries_of(clone.git.run("ls-files", "-z")):
        file = clone.root / path
        is_file = file.is_symlink() or file.is_file()
        if is_file and path != TRACKED and (path in ignored or roles.is_secret(path)):
            file.unlink()


def _request_all_pins(reader: Reader) -> None:
    for key in reader.index.notes.keys():  # noqa: SIM118 - it is no dictionary.
        reader.index.notes.get_and_request_pins(key)


def _refuse_if_incomplete(reader: Reader) -> None:
    if problems := reader.index.files.problems(WHOLE_SOURCES):
        raise UnavailableError(f"Nothing was published. {problems[0].message}")
