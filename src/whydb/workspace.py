"""The door for Python. Its methods are generated from `engine.operations` by `.ci/generate`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from whydb.arguments import as_list
from whydb.engine.engine import Engine
from whydb.session.context import RequestContext
from whydb.sources.checkout import existing_folder

if TYPE_CHECKING:
    # [[[cog import public_api; cog.out(public_api.result_imports()) ]]]
    from whydb.actions.embedding.result import Embedded
    from whydb.actions.indexing.result import Refreshed
    from whydb.actions.notes.result import SavedNote
    from whydb.actions.publishing.result import Published
    from whydb.query.across.result import Repositories
    from whydb.query.brief.result import Brief
    from whydb.query.calls.result import Callees, Callers
    from whydb.query.drift.result import Drift
    from whydb.query.get.result import Items
    from whydb.query.impact.result import Impact
    from whydb.query.notes.result import NoteList
    from whydb.query.reports.result import Report
    from whydb.query.resolve.result import Resolved
    from whydb.query.search.result import Found
    from whydb.query.settings.result import Collections, Contexts, InheritedContext
    from whydb.query.status.result import Status
    from whydb.query.triggers.result import Triggered
    from whydb.query.uses.result import Uses
    from whydb.query.why.result import Explained
    # [[[end]]]


class Workspace:
    """A project's memory. Get one from `whydb.open` or `whydb.init`; threads may share it."""

    def __init__(self, engine: Engine, context: RequestContext) -> None:
        self._engine, self._context = engine, context
        self._notices = engine.catch_up(context)  # For the first answer.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def root(self) -> Path:
        """The workspace's folder."""
        return self._engine.root

    def close(self) -> None:
        """Release the index. A later call opens it again."""
        self._engine.close()

    def _run(self, operation: str, /, **arguments: Any) -> Any:
        context = self._context._replace(notices=self._notices)
        result = self._engine.run(operation, context, **arguments)
        self._notices = []  # After an error they wait for the next answer.
        return result

    # [[[cog cog.out(public_api.methods()) ]]]
    def search(
        self,
        query: str,
        *,
        tracks: str | Iterable[str] = (),
        limit: int = 10,
        path: str | None = None,
        collections: str | Iterable[str] = (),
        repositories: str | Iterable[str] = (),
        spec_folder: str | None = None,
        source: str | None = None,
        tier: str | None = None,
        without: str | Iterable[str] = (),
        sections: str | Iterable[str] = (),
        full: bool = False,
        min_score: float = 0.0,
        explain: bool = False,
        semantic: bool | None = None,
        rerank: bool | None = None,
    ) -> Found:
        """Search code, knowledge, history and tasks, each in a track of its own.

        Any text is a query: a question, a name, an error or a whole report. "A phrase" and word*
        are the only syntax. No model is used unless it is asked for, or local settings enable it.
        """
        result: Found = self._run(
            "search",
            query=query,
            tracks=as_list(tracks),
            limit=limit,
            path=path,
            collections=as_list(collections),
            repositories=as_list(repositories),
            spec_folder=spec_folder,
            source=source,
            tier=tier,
            without=as_list(without),
            sections=as_list(sections),
            full=full,
            min_score=min_score,
            explain=explain,
            semantic=semantic,
            rerank=rerank,
        )
        return result

    def get(
        self,
        refs: str | Iterable[str],
        *,
        sections: str | Iterable[str] = (),
        path: str | None = None,
    ) -> Items:
        """Open refs: a file, lines, a symbol, a section, a note, or a commit with its diff.

        They are written as path, path:12-30, path::Class.method, Class.method, path#section,
        note:ID, commit:SHA or whydb://collection/path.
        """
        result: Items = self._run("get", refs=as_list(refs), sections=as_list(sections), path=path)
        return result

    def resolve(self, guess: str, *, means: str | None = None, limit: int = 5) -> Resolved:
        """Find the real symbols behind a guessed, misspelt or outdated name."""
        result: Resolved = self._run("resolve", guess=guess, means=means, limit=limit)
        return result

    def triggers(self, prompt: str, *, limit: int = 10) -> Triggered:
        """Find the documents and notes whose trigger phrases or anchors a prompt contains."""
        result: Triggered = self._run("triggers", prompt=prompt, limit=limit)
        return result

    def brief(
        self,
        refs: str | Iterable[str] = (),
        *,
        limit: int = 10,
        diff: bool = False,
        since: str | None = None,
        private: bool = True,
    ) -> Brief:
        """Show what to know before an edit, about the project, or about a change.

        With no refs and no change to review, it is about the whole project. Private notes and their
        edges are left out where `private` is off, as it is for the review of a change in Markdown.
        """
        result: Brief = self._run(
            "brief", refs=as_list(refs), limit=limit, diff=diff, since=since, private=private
        )
        return result

    def why(self, ref: str, *, limit: int = 10) -> Explained:
        """Tell where a line, a range, a symbol or a file came from, and for what reason.

        The code is followed by its tokens through reformatting, renames and moves. The answer has
        the commits that wrote and changed it, what was tried and reverted, and the pull request,
        test, changelog entry, notes and comment that go with it.
        """
        result: Explained = self._run("why", ref=ref, limit=limit)
        return result

    def impact(self, refs: str | Iterable[str], *, depth: int = 2, limit: int = 10) -> Impact:
        """Rank the files that may have to change with some code, and the tests to run."""
        result: Impact = self._run("impact", refs=as_list(refs), depth=depth, limit=limit)
        return result

    def uses(self, ref: str, *, limit: int = 10, guesses: bool = False) -> Uses:
        """List where a function, type, constant or field is written, called, read or imported.

        Writes come first. A field may be one that is only ever assigned, as `self.count` is.
        """
        result: Uses = self._run("uses", ref=ref, limit=limit, guesses=guesses)
        return result

    def callers(
        self, ref: str, *, depth: int = 1, limit: int = 10, guesses: bool = False
    ) -> Callers:
        """List the calls of a symbol, or those from other files into a file.

        The surest come first. A call is resolved on evidence. It is possible if it goes through an
        interface or a base, or if just a method's name matches. Common names are only counted.
        """
        result: Callers = self._run("callers", ref=ref, depth=depth, limit=limit, guesses=guesses)
        return result

    def callees(
        self, ref: str, *, depth: int = 1, limit: int = 10, guesses: bool = False
    ) -> Callees:
        """List what a symbol or a file calls in the project's own code."""
        result: Callees = self._run("callees", ref=ref, depth=depth, limit=limit, guesses=guesses)
        return result

    def report(self, kind: str, *, limit: int = 10) -> Report:
        """List candidates for a closer look."""
        result: Report = self._run("report", kind=kind, limit=limit)
        return result

    def stamp(
        self,
        title: str,
        *,
        body: str = "",
        kind: str = "decision",
        pins: str | Iterable[str] = (),
        staged: bool = False,
        anchors: str | Iterable[str] = (),
        edges: str | Iterable[str] = (),
        checks: str | Iterable[str] = (),
        tier: str = "normal",
        private: bool = False,
        allow_secret: bool = False,
    ) -> SavedNote:
        """Write down a decision, a lesson, a task or a rule."""
        result: SavedNote = self._run(
            "stamp",
            title=title,
            body=body,
            kind=kind,
            pins=as_list(pins),
            staged=staged,
            anchors=as_list(anchors),
            edges=as_list(edges),
            checks=as_list(checks),
            tier=tier,
            private=private,
            allow_secret=allow_secret,
        )
        return result

    def notes(
        self, *, kind: str | None = None, status: str = "active", limit: int = 100
    ) -> NoteList:
        """List notes, the newest first."""
        result: NoteList = self._run("notes", kind=kind, status=status, limit=limit)
        return result

    def edit_note(
        self,
        ref: str,
        *,
        title: str | None = None,
        body: str | None = None,
        kind: str | None = None,
        tier: str | None = None,
        status: str | None = None,
        pins: str | Iterable[str] = (),
        anchors: str | Iterable[str] = (),
        edges: str | Iterable[str] = (),
        checks: str | Iterable[str] = (),
        drop: str | Iterable[str] = (),
        allow_secret: bool = False,
        if_revision: str | None = None,
    ) -> SavedNote:
        """Change a note. Pins, anchors, edges and checks are added to those that it has."""
        result: SavedNote = self._run(
            "edit_note",
            ref=ref,
            title=title,
            body=body,
            kind=kind,
            tier=tier,
            status=status,
            pins=as_list(pins),
            anchors=as_list(anchors),
            edges=as_list(edges),
            checks=as_list(checks),
            drop=as_list(drop),
            allow_secret=allow_secret,
            if_revision=if_revision,
        )
        return result

    def confirm(self, ref: str | Iterable[str], *, if_revision: str | None = None) -> SavedNote:
        """Say that notes still hold, and pin them to their code as that is now.

        If one of them cannot be confirmed, none is. For several, give a revision for each, with
        commas between them.
        """
        result: SavedNote = self._run("confirm", ref=as_list(ref), if_revision=if_revision)
        return result

    def retire(self, ref: str, *, if_revision: str | None = None) -> SavedNote:
        """Take a note out of the default answers. Its file stays."""
        result: SavedNote = self._run("retire", ref=ref, if_revision=if_revision)
        return result

    def done(self, ref: str, *, if_revision: str | None = None) -> SavedNote:
        """Close a task."""
        result: SavedNote = self._run("done", ref=ref, if_revision=if_revision)
        return result

    def drift(
        self,
        *,
        check: bool = False,
        since: str | None = None,
        diff: bool = False,
        notes: str | Iterable[str] = (),
        references: bool = False,
        private: bool = True,
    ) -> Drift:
        """Show the notes whose code no longer says what it said.

        The result has every active note with its state, worst first. A check looks only at what the
        whole team has and can mend in a note file, tasks aside, and sets `passed`. Dead references
        fail it only where they are asked for.
        """
        result: Drift = self._run(
            "drift",
            check=check,
            since=since,
            diff=diff,
            notes=as_list(notes),
            references=references,
            private=private,
        )
        return result

    def refresh(
        self,
        *,
        deep: bool = False,
        force: bool = False,
        readmes: bool | None = None,
        spec_docs: bool | None = None,
        spec_folder: str | None = None,
    ) -> Refreshed:
        """Bring the index up to date. Every read does this by itself."""
        result: Refreshed = self._run(
            "refresh",
            deep=deep,
            force=force,
            readmes=readmes,
            spec_docs=spec_docs,
            spec_folder=spec_folder,
        )
        return result

    def status(self, path: str | None = None) -> Status:
        """Show what is indexed and what could not be read, or why a path is in or out."""
        result: Status = self._run("status", path=path)
        return result

    def add_context(self, path: str, text: str) -> Contexts:
        """Describe a folder, a file, whydb://COLLECTION, or with / everything.

        The text takes the place of any older one for that path.
        """
        result: Contexts = self._run("add_context", path=path, text=text)
        return result

    def contexts(self) -> Contexts:
        """List every context, with the path that it describes."""
        result: Contexts = self._run("contexts")
        return result

    def context(self, path: str) -> InheritedContext:
        """Show what a file or folder inherits, from general to specific."""
        result: InheritedContext = self._run("context", path=path)
        return result

    def remove_context(self, path: str) -> Contexts:
        """Remove the context of a path."""
        result: Contexts = self._run("remove_context", path=path)
        return result

    def add_collection(
        self,
        folder: str | os.PathLike[str],
        name: str,
        *,
        masks: str | Iterable[str] = (),
        ignore: str | Iterable[str] = (),
        default: bool = True,
    ) -> Collections:
        """Add a folder as a collection.

        One that a clone would not have is kept in the local settings.
        """
        result: Collections = self._run(
            "add_collection",
            folder=folder,
            name=name,
            masks=as_list(masks),
            ignore=as_list(ignore),
            default=default,
        )
        return result

    def collections(self) -> Collections:
        """List the workspace itself, named `project`, and every other collection."""
        result: Collections = self._run("collections")
        return result

    def rename_collection(self, name: str, new_name: str) -> Collections:
        """Rename a collection; its contexts follow."""
        result: Collections = self._run("rename_collection", name=name, new_name=new_name)
        return result

    def remove_collection(self, name: str) -> Collections:
        """Forget a collection and its contexts. Its files are not touched."""
        result: Collections = self._run("remove_collection", name=name)
        return result

    def import_qmd(self, file: str | os.PathLike[str]) -> Collections:
        """Add the collections and contexts of QMD's index.yml. Warnings name what is left out."""
        result: Collections = self._run("import_qmd", file=file)
        return result

    def add_repository(
        self, folder: str | os.PathLike[str], name: str | None = None
    ) -> Repositories:
        """Link another clone. It keeps its own index, notes and history."""
        result: Repositories = self._run("add_repository", folder=folder, name=name)
        return result

    def repositories(self) -> Repositories:
        """List the linked repositories, those that the team's settings name, and the hub's."""
        result: Repositories = self._run("repositories")
        return result

    def remove_repository(self, name: str) -> Repositories:
        """Unlink a repository. Its files are not touched."""
        result: Repositories = self._run("remove_repository", name=name)
        return result

    def publish(
        self, *, remove: bool = False, name: str | None = None, force: bool = False
    ) -> Published:
        """Send what is committed to the hub: code, documents, team notes and history.

        Only what has changed is sent. Whoever can read the hub's indexes can read all of it.
        """
        result: Published = self._run("publish", remove=remove, name=name, force=force)
        return result

    def embed(self) -> Embedded:
        """Embed documents, notes and code, for semantic search. It can be resumed."""
        result: Embedded = self._run("embed")
        return result

    # [[[end]]]


def create(folder: str | os.PathLike[str], auto_refresh: bool) -> Workspace:
    context = RequestContext(existing_folder(folder), os.environ, refresh=auto_refresh)
    return Workspace(Engine.create(context), context)


def find(
    folder: str | os.PathLike[str], auto_refresh: bool, *, is_global: bool = False
) -> Workspace:
    context = RequestContext(existing_folder(folder), os.environ, refresh=auto_refresh)
    return Workspace(Engine.find(context, is_global=is_global), context)
