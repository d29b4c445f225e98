"""Find out whether the project once had a name, and which commit took it away."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from whydb import terms
from whydb.kinds import VALUE_KINDS, Role
from whydb.lineage import successors
from whydb.lineage.code import Definition
from whydb.lineage.edit import Edit
from whydb.lineage.version import Version, words_in
from whydb.patterns import pattern
from whydb.query.references import words
from whydb.query.references.losses import Loss
from whydb.query.references.owned import Owned, OwnedAs, owned_in
from whydb.query.references.texts import Text
from whydb.query.references.today import Lack, Missing, Today
from whydb.query.references.versions import Change, Versions
from whydb.query.shared.reader import Reader
from whydb.sources.files import roles
from whydb.sources.references.spelling import Form, Reference, is_distinctive

_MOST_MOVES = 6
_LONGEST_ALIAS = 2  # A module that is imported as `z` or `np`.
_MANIFEST = pattern(
    r"(?:^|/)(?:package\.json|setup\.(?:py|cfg)|pyproject\.toml|go\.mod|Cargo\.toml|pom\.xml"
    r"|composer\.json|build\.gradle(?:\.kts)?|[^/]*\.(?:gemspec|csproj))$"
)
_PLACEHOLDER_AFTER = r"""(?:[$#]?\{|%[sv(]|["'`]\s*(?:\+|\.\s|<<)|\s*##)"""
_PLACEHOLDER_BEFORE = r"""(?:\}|%[sv]|\+\s*["'`]|##\s*)"""


class _Removal(NamedTuple):
    owned: Owned  # In the last version that had it.
    change: Change


class LostNames:
    def __init__(self, reader: Reader, versions: Versions) -> None:
        self._reader, self._versions = reader, versions
        self._today = reader.once(Today)
        self._holders = cache(self._files_that_had)
        self.was_lately_defined = cache(self._was_lately_defined)

    def loss_of(
        self, missing: Missing, reference: Reference, text: Text, baseline: str
    ) -> Loss | None:
        """None if the project did not have it then, or may have it still."""
        removal = self._last_removal(missing, text, baseline)
        if removal is None or self._lives_on(missing, removal):
            return None
        # What may be another thing's name, and was left so for long, most likely is.
        is_clear = _is_clear(reference, missing, removal.owned, text)
        is_doubtful = (
            not is_clear
            or self._today.is_family(missing.name)
            or (not text.is_for_contributors and self._changed_dependencies(removal.change))
        )
        if is_doubtful and not self._versions.is_recent(removal.change.sha):
            return None
        return Loss(commit=removal.change.sha, now=self._successor(removal, text))

    def _was_lately_defined(self, name: str) -> bool:
        versions = self._versions.lately_holding(name)
        return any(each.kind is OwnedAs.SYMBOL for old in versions for each in owned_in(old, name))

    def _last_removal(self, missing: Missing, text: Text, since: str) -> _Removal | None:
        """A name may have gone from file to file before it left."""
        removal = None
        for _ in range(_MOST_MOVES):
            owned = next(self._owned_at(since, missing, text), None)
            if owned is None:
                break
            later = self._removal_from(owned, missing, text)
            if later is None:  # The file has it still, and the index does not have the file.
                return None
            removal = later
            if removal.change.sha in (None, since):
                break
            since = removal.change.sha or since
        return removal

    def _owned_at(self, sha: str, missing: Missing, text: Text) -> Iterator[Owned]:
        """Definitions first."""
        found = [
            owned
            for version in self._holders(sha, missing.name)
            if text.may_speak_of(version.path, roles.role_of(version.path))
            for owned in self._meant_in(version, missing)
        ]
        return iter(sorted(found, key=lambda owned: owned.kind.value))

    def _files_that_had(self, sha: str, name: str) -> list[Version]:
        return [
            version for version in self._versions.code_changed_since(sha) if name in version.text
        ]

    def _meant_in(self, version: Version, missing: Missing) -> list[Owned]:
        return [each for each in owned_in(version, missing.name) if self._is_meant(each, missing)]

    def _is_meant(self, owned: Owned, missing: Missing) -> bool:
        """Whether it fits what stands before the name: `os.remove` is no `remove` of ours."""
        qualifier = missing.qualifier
        if owned.kind is not OwnedAs.SYMBOL:
            is_member = owned.kind is not OwnedAs.PARAMETER
            return missing.lack is Lack.EVERYWHERE and (is_member or not qualifier)
        path_words = words_in(owned.version.path.lower())
        is_its_home = qualifier == owned.owner or (
            not owned.owner and qualifier.lower() in path_words
        )
        if is_its_home or missing.lack is Lack.IN_OWNER or not qualifier:
            return is_its_home or not qualifier
        if owned.owner:  # After a variable, or a subtype.
            is_variable = qualifier[0].islower()
            fits = is_distinctive(missing.name) or qualifier in terms.parts(owned.owner)
            return fits if is_variable else bool(self._today.definitions(qualifier))
        is_package = re.search(rf"(?m)^package {re.escape(qualifier)}\b", owned.version.text)
        return bool(is_package) or len(qualifier) <= _LONGEST_ALIAS

    def _removal_from(self, owned: Owned, missing: Missing, text: Text) -> _Removal | None:
        """The last change after which the file no longer had it."""

        def same_in(version: Version) -> Owned | None:
            found = self._meant_in(version, missing)
            return next((each for each in found if each.kind is owned.kind), None)

        for change, edit in self._versions.edits_of(owned.version.path):
            if same_in(edit.new):
                return None
            if last := same_in(edit.old):
                return _Removal(last, change)
        return None

    def _lives_on(self, missing: Missing, removal: _Removal) -> bool:
        """Whether the code comes by the name in another way: from a base, a library or a macro."""
        if self._went_to_a_base(removal.owned, missing.name):
            return True
        if missing.lack is Lack.EVERYWHERE:
            _, _, without_prefix = missing.name.partition("_")
            is_setting = removal.owned.kind is not OwnedAs.PARAMETER and missing.name.isupper()
            if is_setting and "_" in without_prefix and self._today.has_word(without_prefix):
                return True  # A program puts its own name before its variables.
            edits = self._versions.edits_in(removal.change)
            texts = [self._reader.text(edit.new.path) or "" for edit in edits if _is_source(edit)]
            return any(self._builds(missing.name, text) for text in texts)
        if missing.lack is Lack.IN_OWNER:
            return False
        return (
            not self._versions.is_recent(removal.change.sha)
            or bool(self._today.foreign_bases(removal.owned.owner))
            or any(_writes(edit, missing.name) for edit in self._versions.edits_in(removal.change))
        )

    def _changed_dependencies(self, change: Change) -> bool:
        """If so, the commit may have handed a feature over to another package."""
        commit = self._reader.index.history.with_sha(change.sha or "")
        changes = self._reader.index.history.changes_in(commit.id) if commit else []
        return any(_MANIFEST.search(each.path) for each in changes)

    def _went_to_a_base(self, owned: Owned, name: str) -> bool:
        """Whether a member only overrode a library's, or its type has gained a library's base."""
        bases = self._today.foreign_bases(owned.owner)
        if not (bases and owned.symbol):
            return False
        then = " ".join(s.signature for s in owned.version.symbols if s.name.endswith(owned.owner))
        body = owned.version.excerpt(owned.symbol.line, owned.symbol.end_line)
        calls_base = re.search(rf"\b(?:super(?:\([^()]*\))?|base|parent)(?:\.|::){name}\b", body)
        return bool(calls_base or "@Override" in body) or any(base not in then for base in bases)

    def _builds(self, name: str, code: str) -> bool:
        """Whether code may put a name together at run time, as `"on_" + event` does."""
        for cut in (found.start() for found in re.finditer(r"(?<=_)[^_]|(?<=[a-z])[A-Z]", name)):
            start, end = name[:cut], name[cut:]
            joint = "_" if start.endswith("_") else ""
            for template, rest in (
                (rf"(?<!\w){re.escape(start)}{_PLACEHOLDER_AFTER}", end),
                (rf"{_PLACEHOLDER_BEFORE}{joint}{re.escape(end)}(?!\w)", start.rstrip("_")),
            ):
                if re.search(template, code) and any(self._today.files_with(rest)):
                    return True
        return False

    def _successor(self, removal: _Removal, text: Text) -> str | None:
        """The ref of the symbol that it is today, after any number of renames."""
        for _ in range(_MOST_MOVES):
            new = self._became(removal)
            if new is None:
                return None
            today = [each for each in self._today.definitions(new.short) if each.name == new.name]
            if today:
                return min(today, key=lambda span: (span.path != new.version.path, span.path)).ref
            renamed = Missing(new.short, qualifier="", lack=Lack.UNDEFINED)
            later = self._last_removal(renamed, text, removal.change.sha or "HEAD")
            if later is None:
                return None
            removal = later
        return None

    def _became(self, removal: _Removal) -> Definition | None:
        owned = removal.owned
        if owned.kind is not OwnedAs.SYMBOL or owned.symbol is None:
            return None
        old = Definition.of(owned.version, owned.symbol)
        edits = self._versions.edits_in(removal.change)
        after = next((e.new for e in edits if e.old.path == owned.version.path), owned.version)
        role = roles.role_of(owned.version.path)
        others = [
            edit
            for edit in edits
            if edit.old.path != owned.version.path and roles.role_of(edit.new.path) is role
        ]
        return successors.successor(
            old, Edit(owned.version, after), successors.that_gained(old, others, Edit.added_text)
        )


def _is_clear(reference: Reference, missing: Missing, owned: Owned, text: Text) -> bool:
    """Whether the text can hardly have meant anything else."""
    name = missing.name
    if reference.form is Form.QUOTED:
        return True
    if reference.form is Form.BARE and name == reference.text and name[0].isupper():
        return "_" in name  # Else it may be the name of a product.
    if name.islower() and not is_distinctive(name):
        return missing.lack is Lack.IN_OWNER or "import" in text.lines[reference.line - 1]
    if owned.symbol is None:
        return name.isupper() or name.startswith("--")
    if owned.kind is OwnedAs.PARAMETER:
        return owned.symbol.name.rpartition(".")[2] in text.lines[reference.line - 1]
    return owned.symbol.kind not in VALUE_KINDS or name.isupper()


def _is_source(edit: Edit) -> bool:
    return edit.new.exists and roles.role_of(edit.new.path) is Role.SOURCE


def _writes(edit: Edit, name: str) -> bool:
    return name in edit.new.text and words.has(name, edit.added_text())
