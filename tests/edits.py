"""One edit to one pinned file, as a row of a table of tests."""

from typing import NamedTuple


class Edit(NamedTuple):
    ref: str
    text: str
    old: str
    new: str

    def __str__(self):
        return f"{self.ref} {self.old[:30]!r}"

    @property
    def path(self):
        return self.ref.partition(":")[0].partition("#")[0]

    @property
    def edited(self):
        assert self.old in self.text
        return self.text.replace(self.old, self.new)


def rewrite(ref, before, after):
    return Edit(ref, before, old=before, new=after)


def state_after(repo, edit):
    repo.commit("Start", {edit.path: edit.text.encode()})
    repo.memory.stamp("Why", pins=[edit.ref])
    repo.write({edit.path: edit.edited.encode()})
    return repo.memory.drift().notes[0].state
