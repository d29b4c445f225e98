"""The text that stands for a commit in full, and for chosen sections of a document."""

from collections.abc import Iterable, Sequence

from whydb.caps import cap
from whydb.query.shared.locating import no_such_section
from whydb.query.shared.reader import Reader
from whydb.refs import Location
from whydb.render import safe
from whydb.storage.files import IndexedFile
from whydb.storage.history import Commit, FileChange
from whydb.storage.section_names import sections_called

_SHOWN_FILES = 200


def of_commit(reader: Reader, commit: Commit, changes: Sequence[FileChange] | None = None) -> str:
    """Its message, and the files that it changed; or, of those, only `changes`."""
    if changes is None:
        changes = reader.index.history.changes_in(commit.id)
    ending: list[str] = []
    shown = cap(
        changes,
        _SHOWN_FILES,
        lambda kept, total: ending.append(f"and {total - kept} more files"),
    )
    files = "\n".join([*map(_change_line, shown), *ending])
    return "\n\n".join(filter(None, (commit.subject, commit.body, files)))


def of_sections(reader: Reader, file: IndexedFile, names: Iterable[str]) -> str:
    """The named sections in the order asked, none twice. A missing one is a warning."""
    sections: list[Location] = []
    for name in names:
        if named := sections_called(name, reader.index.documents.sections(file.id)):
            sections += [section.location for section in named]
        else:
            reader.warn(no_such_section(reader, file, name))
    ranges = {(section.line, section.end_line) for section in sections}

    def lies_in_another(section: Location) -> bool:
        return sum(first <= section.line and section.end_line <= last for first, last in ranges) > 1

    texts = (reader.text_of(section) for section in sections if not lies_in_another(section))
    return "\n\n".join(dict.fromkeys(texts))


def _change_line(change: FileChange) -> str:
    before = f"{change.old_path} -> " if change.old_path else ""
    now = f" (now {change.path_now})" if change.path_now != change.path else ""
    return safe.name(f"{change.status} {before}{change.path}{now}")
