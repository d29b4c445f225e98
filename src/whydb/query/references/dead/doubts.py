"""The signs that a name lives on without its definition, or is not the one that a text meant."""

import re

from whydb import terms
from whydb.kinds import Role, SymbolKind
from whydb.lineage.edit import Edit
from whydb.lineage.version import Version
from whydb.patterns import pattern
from whydb.query.references import words
from whydb.query.references.dead.clarity import is_clear
from whydb.query.references.dead.losses import Removal
from whydb.query.references.dead.versions import Change, Versions
from whydb.query.references.owned import Owned, OwnedAs
from whydb.query.references.texts import Text
from whydb.query.references.today import Lack, Missing, Today
from whydb.query.shared.reader import Reader
from whydb.sources.files import roles
from whydb.sources.references.spelling import Reference
from whydb.storage.history import Commit

_TYPES = (SymbolKind.CLASS, SymbolKind.INTERFACE, SymbolKind.STRUCT, SymbolKind.TRAIT)
_MANIFEST = pattern(
    r"(?:^|/)(?:package\.json|setup\.(?:py|cfg)|pyproject\.toml|go\.mod|Cargo\.toml|pom\.xml"
    r"|composer\.json|build\.gradle(?:\.kts)?|[^/]*\.(?:gemspec|csproj))$"
)
_MARKED_AS_OVERRIDE = pattern(
    r"(?m)^[ \t]*(?:@(?:\w+\.)?[Oo]verride\b|(?:(?:public|protected) )?override )"
)
_HANDED_OVER = pattern(
    r"(?is)\b(?:split|extract|separate|mov|spin|migrat|switch|use)\w*\b.{0,80}?"
    r"\b(?:package|gem|crate|plugin|library|extension|repo|contrib|external|upstream|framework)|contrib[.-]"
)
_INHERITED = pattern(r"(?i)inherit|overrid|upstream|redundant|(?:base|parent|super) ?class")
_START_OF_A_PART = pattern(r"(?<=_)[^_]|(?<=[a-z])[A-Z]")
_PLACEHOLDER_AFTER = r"""(?:[$#]?\{|%[sv(]|["'`]\s*(?:\+|\.\s|<<)|\s*##)"""
_PLACEHOLDER_BEFORE = r"""(?:\}|%[sv]|\+\s*["'`]|##\s*)"""


class Doubts:
    def __init__(self, reader: Reader, versions: Versions) -> None:
        self._reader, self._versions = reader, versions
        self._today = reader.once(Today)

    def lives_on(self, missing: Missing, removal: Removal) -> bool:
        """Whether the code comes by the name in another way: from a base, a library or a macro."""
        name, edits = missing.name, self._versions.edits_in(removal.change)
        if self._went_to_a_base(removal, name):
            return True
        if missing.lack is Lack.EVERYWHERE:
            is_built = any(self._builds(name, edit.added_text()) for edit in _of_source(edits))
            return is_built or self._gets_a_prefix(name)
        if missing.lack is Lack.UNDEFINED:
            is_written_anew = any(words.has(name, edit.added_text()) for edit in edits)
            return is_written_anew or self._today.is_imported_from_a_library(name)
        return False

    def is_doubtful(
        self, missing: Missing, removal: Removal, reference: Reference, text: Text
    ) -> bool:
        """Whether the text may have meant something else, or something that is still there."""
        name, change = missing.name, removal.change
        changed = _of_source(self._versions.edits_in(change))
        may_live_on = (
            missing.lack is Lack.UNDEFINED
            or any(self._builds(name, edit.new.text) for edit in changed)
            or self._is_there_in_another_style(name)
            or self._today.is_family(name)
            or self._says(change, _HANDED_OVER)
            or self._is_a_string_of_a_deleted_file(removal)
            or self._is_borrowed_today(removal.owned.version)
        )
        may_be_meant_so = not text.is_for_contributors and (
            self._was_weighed(change, text) or self._is_a_systems_variable(name, removal.owned)
        )
        line = text.lines[reference.line - 1]
        return (
            may_live_on or may_be_meant_so or not is_clear(missing, removal.owned, reference, line)
        )

    def _is_a_string_of_a_deleted_file(self, removal: Removal) -> bool:
        """Such a file was often a copy of a library's, whose flags and keys still work."""
        edits = self._versions.edits_in(removal.change)
        deleted = {edit.old.path for edit in edits if not edit.new.exists}
        return removal.owned.kind is OwnedAs.SETTING and removal.owned.version.path in deleted

    def _is_there_in_another_style(self, name: str) -> bool:
        """A field `read_only` may be `readOnly` on the wire, or make the flag `--read-only`."""
        snake_case = "_".join(terms.parts(name))
        return snake_case != name and self._today.has_word(snake_case)

    def _is_a_systems_variable(self, name: str, owned: Owned) -> bool:
        """As `XDG_CACHE_HOME` is, which a library may read for the project."""
        is_variable = owned.kind is OwnedAs.SETTING and name.isupper()
        return is_variable and not self._today.is_own_name(name.partition("_")[0])

    def _went_to_a_base(self, removal: Removal, name: str) -> bool:
        """Whether a member only overrode a library's, or its type has gained a library's base."""
        owned = removal.owned
        if not (owned.symbol and self._today.foreign_bases(owned.owner)):
            return False
        body = owned.version.excerpt(owned.symbol.line, owned.symbol.end_line)
        call_of_base = rf"\b(?:super(?:\([^()]*\))?|base|parent)(?:\.|::){re.escape(name)}\b"
        if _MARKED_AS_OVERRIDE.search(body) or re.search(call_of_base, body):
            return True
        if self._says(removal.change, _INHERITED):
            return True
        after = (edit.new for edit in self._versions.edits_in(removal.change))
        new = next((each for each in after if each.path == owned.version.path), owned.version)
        return bool(_signatures(new, owned.owner) - _signatures(owned.version, owned.owner))

    def _is_borrowed_today(self, version: Version) -> bool:
        """Whether a type that this file defined now comes from a library."""
        types = (each for each in version.symbols if each.kind in _TYPES)
        return any(self._today.is_borrowed(each.name.rpartition(".")[2]) for each in types)

    def _gets_a_prefix(self, name: str) -> bool:
        """A program may put its own name before that of each variable that it reads."""
        prefix, _, rest = name.partition("_")
        if not (name.isupper() and rest):
            return False
        flag = "--" + rest.lower().replace("_", "-")
        is_from_flag = self._today.is_own_name(prefix) and self._today.has_word(flag)
        return is_from_flag or ("_" in rest and self._today.has_word(rest))

    def _builds(self, name: str, code: str) -> bool:
        """Whether code may put a name together at run time, as `"on_" + event` does."""
        for part in _START_OF_A_PART.finditer(name):
            start, end = name[: part.start()], name[part.start() :]
            joint = "_" if start.endswith("_") else ""
            templates = {  # By the rest of the name, which the code must have somewhere.
                end: rf"(?<!\w){re.escape(start)}{_PLACEHOLDER_AFTER}",
                start.rstrip("_"): rf"{_PLACEHOLDER_BEFORE}{joint}{re.escape(end)}(?!\w)",
            }
            for rest, template in templates.items():
                if re.search(template, code) and any(self._today.files_with(rest)):
                    return True
        return False

    def _was_weighed(self, change: Change, text: Text) -> bool:
        """Whether the commit revised that document, or may have left the feature to a package."""
        commit = self._commit_of(change)
        changes = self._reader.index.history.changes_in(commit.id) if commit else []
        return any(each.path_now == text.path or _MANIFEST.search(each.path) for each in changes)

    def _says(self, change: Change, wording: re.Pattern[str]) -> bool:
        commit = self._commit_of(change)
        return bool(commit and wording.search(f"{commit.subject} {commit.body}"))

    def _commit_of(self, change: Change) -> Commit | None:
        return self._reader.index.history.with_sha(change.sha) if change.sha else None


def _of_source(edits: list[Edit]) -> list[Edit]:
    return [edit for edit in edits if roles.role_of(edit.new.path) is Role.SOURCE]


def _signatures(version: Version, name: str) -> set[str]:
    return {each.signature for each in version.symbols if each.name.rpartition(".")[2] == name}
