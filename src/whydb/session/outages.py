"""Warn of what the index lacks because a source could not be read."""

from whydb.caps import some
from whydb.refs import TEAM_NOTES
from whydb.storage.files import UNREAD_FILES, UNREAD_NOTES, WHOLE_SOURCES
from whydb.storage.reader import IndexReader

_MOST_NAMED = 3


def warnings(index: IndexReader) -> list[str]:
    """No private note is named, since an answer may be meant for the whole team."""
    files = index.files
    found = [f"{each.path}: {each.message}" for each in files.problems(WHOLE_SOURCES)]
    unread = files.problems(UNREAD_FILES)
    names = [each.path for each in unread]
    for each in files.problems(UNREAD_NOTES):
        names.append(each.path if each.path.startswith(TEAM_NOTES) else "a private note")
    if names := list(dict.fromkeys(names)):
        listed = some(names, most=_MOST_NAMED)
        found.append(
            f"This answer may miss what cannot be read: {listed}. `whydb status` says why."
        )
    return found
