"""Decide from a path and the settings whether a file is indexed, and as what."""

import re
from collections.abc import Callable, Container, Iterable
from functools import lru_cache
from typing import NamedTuple

from whydb.config.globs import matcher
from whydb.config.settings import Collection, Settings
from whydb.config.sources import (
    BUILT_IN,
    DOCUMENT_SUFFIXES,
    INSTRUCTIONS,
    SKILL_FOLDERS,
    SOURCES,
    SPEC_IMPORTANCE,
    USUAL_IMPORTANCE,
    Source,
)
from whydb.kinds import FileKind, Role
from whydb.patterns import pattern
from whydb.refs import PROJECT, SCHEME, split_address
from whydb.sources.code.views.choosing import Languages, is_notebook
from whydb.sources.files import roles

_PATTERNS = [(source, pattern(source.pattern, re.I | re.S)) for source in SOURCES]
_PROSE = (*DOCUMENT_SUFFIXES, ".txt")
_TRANSCRIPTS = (".vtt", ".srt", ".text")
_RULE_SOURCES = ("constitutional", INSTRUCTIONS)  # Another project's rules are not this one's.
_MANUAL_IN_BUILD = pattern(r"(?:.*/)?docs?/build/.*\.rst")  # Some projects keep its source there.
_BUILD_TEXT = pattern(r"(?:.*/)?(?:cmakelists|(?:[^/]*-)?requirements[^/]*)\.txt")


class Plan(NamedTuple):
    """A file is read again when its plan changes."""

    kind: FileKind
    role: Role
    collection: str
    included: bool = False  # By a setting, whatever its content looks like.
    source: str = ""
    spec_folder: str | None = None
    document_type: str | None = None
    importance: float = 0.0
    language: str | None = None  # The one that a setting gives it.

    @property
    def key(self) -> str:
        """How the index stores it."""
        return "|".join(str(field or "") for field in self)


PlanFilter = Callable[[Plan], bool]


class Planner:
    def __init__(
        self,
        settings: Settings,
        decision_folders: Iterable[str] = (),
        own_folders: Container[str] = (),
    ) -> None:
        """`own_folders` are the project's own, though their paths suggest vendored code."""
        self._own_folders = own_folders
        self._settings = settings
        self._decision_folders = tuple(decision_folders)
        self._excluded = matcher(settings.indexing["exclude"])
        self._included = matcher(settings.indexing["include"])
        self._languages = Languages(settings.languages)
        self._weights = [(matcher([glob]), weight) for glob, weight in settings.weights.items()]
        self._custom = [
            (BUILT_IN.get(name) or Source(name, "", USUAL_IMPORTANCE, ""), matcher(fields["masks"]))
            for name, fields in settings.sources.items()
            if fields.get("masks")
        ]
        deepest_first = sorted(settings.collections.values(), key=lambda c: -len(c.prefix))
        self._collections = [(c, _member_test(c)) for c in deepest_first]

    def plan(self, path: str, ignored: bool = False) -> Plan | str:
        """The plan, or the reason to leave the file out. `ignored` says that git ignores it."""
        outside = path.startswith(SCHEME)
        inner = address[1] if outside and (address := split_address(path)) else path
        collection = next((c for c, has in self._collections if has(path)), None)
        if reason := self._barred(inner, outside, collection):
            return reason
        included = self._included(inner)
        source, folder = self._source(inner, outside, collection is not None)
        if (
            ignored
            and not (source and source.despite_git)
            and not (collection and collection.local)
        ):
            return "Git ignores it."
        name = collection.name if collection else PROJECT
        language = self._languages.chosen_for(path)
        is_code = language is not None and self._languages.by_name(path) is not None
        if source is None or is_code or is_notebook(inner, language):
            if not included and (reason := roles.why_not_code(inner, self._is_own(path))):
                return reason
            kind = FileKind.CODE if self._languages.by_name(path) else FileKind.TEXT
            plan = Plan(kind, roles.role_of(inner), name, included, language=language)
            if not is_notebook(inner, language):
                return plan
            prose = BUILT_IN["doc"]
            importance = self._importance(path, prose, usual=prose.importance)
            return plan._replace(source=prose.name, importance=importance)
        if reason := self._why_not_document(inner, source, included):
            return reason
        stem = inner.rpartition("/")[2].rpartition(".")[0].lower().replace("_", "-")
        document_type = stem if source.name == "spec" else None
        usual = SPEC_IMPORTANCE.get(document_type or "", source.importance)
        is_fixture = source.name == "doc" and roles.role_of(inner) is Role.TEST
        return Plan(
            kind=FileKind.DOCUMENT,
            role=Role.TEST if is_fixture else Role.SOURCE,
            collection=name,
            included=included,
            source=source.name,
            spec_folder=folder,
            document_type=document_type,
            importance=self._importance(path, source, usual),
        )

    def is_withheld(self, path: str) -> bool:
        """Whether a path of the workspace is secret, or one that the settings keep out."""
        is_collected = any(has(path) for _, has in self._collections)
        is_ignored = not is_collected and self._is_ignored_by_collection(path)
        return roles.is_secret(path) or self._excluded(path) or is_ignored

    def _is_own(self, path: str) -> bool:
        return path.rpartition("/")[0] in self._own_folders

    def _importance(self, path: str, source: Source, usual: float) -> float:
        weights = [weight for matches, weight in self._weights if matches(path)]
        return weights[-1] if weights else self._settings.importance(source.name, usual)

    def _is_ignored_by_collection(self, path: str) -> bool:
        return any(
            path.startswith(c.prefix) and c.ignore and _ignored_by(c, path)
            for c, _ in self._collections
        )

    def _barred(self, path: str, outside: bool, collection: Collection | None) -> str | None:
        if roles.is_secret(path):
            return "Its name suggests secrets, which are never indexed."
        if "/.whydb/" in f"/{path}" or "/.git/" in f"/{path}":
            return "It is one of whydb's or git's own files."
        if outside and collection is None:
            return "It is outside its collection's masks."
        if not outside and self._excluded(path):
            return "The setting index.exclude leaves it out."
        if collection is None and self._is_ignored_by_collection(path):
            return "Its collection's `ignore` leaves it out."
        return None

    def _source(
        self, path: str, outside: bool, collected: bool
    ) -> tuple[Source | None, str | None]:
        for source, matches in self._custom:
            if not outside and matches(path):
                return source._replace(despite_git=False), None
        lower = path.lower()
        if not lower.endswith(_PROSE) or _BUILD_TEXT.fullmatch(lower):
            return (BUILT_IN["doc"] if collected and lower.endswith(_TRANSCRIPTS) else None), None
        for source, paths in _PATTERNS:
            found = paths.fullmatch(path)
            if found and not (outside and source.name in _RULE_SOURCES):
                if source.name == "doc" and path.startswith(self._decision_folders):
                    return BUILT_IN["decision"], None
                folder, template = found.groupdict().get("folder"), source.spec_folder or ""
                known = folder or "{" not in template
                return source, (template.format(folder=folder) if known else "") or None
        return (BUILT_IN["doc"] if collected else None), None

    def _why_not_document(self, path: str, source: Source, included: bool) -> str | None:
        folders = path.lower().split("/")[:-1]
        skipped = roles.NO_DOCUMENTS_BELOW.intersection(folders)
        if self._is_own(path):
            skipped -= roles.DOUBTFUL_FOLDERS
        if _MANUAL_IN_BUILD.fullmatch(path):
            skipped -= {"build"}
        if skipped and not included:
            return f"Documents below {min(skipped)}/ are left out."
        if source.name.endswith("-readme"):
            if not self._settings.indexing.get("readmes", True):
                return "READMEs are switched off. `whydb index --readmes` switches them on."
            in_skill = "/".join(folders[:2]) in SKILL_FOLDERS
            if in_skill and any(folder.startswith(".") for folder in folders[2:]):
                return "It lies below a hidden folder of a skill."
        if source.name == "spec" and not self._settings.indexing.get("spec_docs", True):
            return "Spec documents are switched off. `whydb index --spec-docs` switches them on."
        return None


def _member_test(collection: Collection) -> Callable[[str], bool]:
    masks, prefix = matcher(mask.lower() for mask in collection.masks), collection.prefix
    return lambda path: (
        path.startswith(prefix)
        and masks(path[len(prefix) :].lower())
        and not _ignored_by(collection, path)
    )


def _ignored_by(collection: Collection, path: str) -> bool:
    return _ignores(collection.ignore)(path[len(collection.prefix) :])


_ignores = lru_cache(maxsize=256)(matcher)
