"""Find out whether the project once had a name, and which commit took it away."""

import re
from functools import cache

from whydb import terms
from whydb.kinds import Role
from whydb.lineage import successors
from whydb.lineage.code import Definition
from whydb.lineage.edit import Edit
from whydb.lineage.version import Version, words_in
from whydb.query.references.dead.doubts import Doubts
from whydb.query.references.dead.losses import Loss, Removal
from whydb.query.references.dead.versions import Versions
from whydb.query.references.owned import Owned, OwnedAs, owned_in
from whydb.query.references.texts import Text
from whydb.query.references.today import Lack, Missing, Today
from whydb.query.shared.reader import Reader
from whydb.sources.files import roles
from whydb.sources.references.spelling import Reference, is_distinctive

_MOST_MOVES = 6
_LONGEST_ALIAS = 2  # A module that is imported as `z` or `np`.


class LostNames:
    def __init__(self, reader: Reader, versions: Versions) -> None:
        self._versions = versions
        self._today = reader.once(Today)
        self._doubts = Doubts(reader, versions)
        self.recent_homes = cache(self._files_that_lately_defined)

    def loss_of(
        self, missing: Missing, reference: Reference, text: Text, baseline: str
    ) -> Loss | None:
        """None if the project did not have it then, or may have it still."""
        removal = self._last_removal(missing, text, baseline)
        if removal is None or self._doubts.lives_on(missing, removal):
            return None
        # What may be another thing's name, and was left standing for so long, most likely is.
        is_old = not self._versions.is_recent(removal.change.sha)
        if is_old and self._doubts.is_doubtful(missing, removal, reference, text):
            return None
        return Loss(commit=removal.change.sha, now=self._successor(removal, text))

    def _files_that_lately_defined(self, name: str) -> list[str]:
        versions = self._versions.lately_holding(name)
        return [old.path for old in versions if any(x.is_defined for x in owned_in(old, name))]

    def _last_removal(self, missing: Missing, text: Text, since: str) -> Removal | None:
        """A name may have gone from file to file before it left."""
        removal = None
        for _ in range(_MOST_MOVES):
            owned = self._owned_at(since, missing, text)
            if owned is None:
                break
            later = self._removal_from(owned, missing)
            if later is None:  # The file has it still, and the index does not have the file.
                return None
            removal = later
            if removal.change.sha in (None, since):
                break
            since = removal.change.sha or since
        return removal

    def _owned_at(self, sha: str, missing: Missing, text: Text) -> Owned | None:
        """A definition, if there was one."""
        found = (
            owned
            for version in self._versions.code_changed_since(sha)
            if missing.name.removeprefix("--") in version.text
            if missing.lack is not Lack.UNDEFINED or roles.role_of(version.path) is not Role.TEST
            if text.may_speak_of(version.path)
            for owned in self._meant_in(version, missing)
        )
        return min(found, key=lambda owned: owned.kind.value, default=None)

    def _meant_in(self, version: Version, missing: Missing) -> list[Owned]:
        return [each for each in owned_in(version, missing.name) if self._is_meant(each, missing)]

    def _is_meant(self, owned: Owned, missing: Missing) -> bool:
        """Whether it fits what stands before the name: `os.remove` is no `remove` of ours."""
        qualifier = missing.qualifier
        if not owned.is_defined:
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

    def _removal_from(self, owned: Owned, missing: Missing) -> Removal | None:
        """The last change that took it from the file. None if the file has it still."""

        def same_in(version: Version) -> Owned | None:
            found = self._meant_in(version, missing)
            return next((each for each in found if each.kind is owned.kind), None)

        for position, step in enumerate(self._versions.steps_of(owned.version.path)):
            if same_in(step.new):
                if position == 0:
                    return None
                continue  # A side branch, which had not heard of the removal.
            earlier = list(map(same_in, step.old))
            if earlier[0] and all(earlier):
                return Removal(earlier[0], step.change)
        return None

    def _successor(self, removal: Removal, text: Text) -> str | None:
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

    def _became(self, removal: Removal) -> Definition | None:
        owned = removal.owned
        if not owned.is_defined or owned.symbol is None:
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
