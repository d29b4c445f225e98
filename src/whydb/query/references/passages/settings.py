"""The flags, keys and other unusual names that a change took away."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whydb import terms
from whydb.kinds import Role
from whydb.lineage import options
from whydb.lineage.edit import Edit
from whydb.lineage.options import Option
from whydb.patterns import pattern
from whydb.query.references import words
from whydb.query.references.passages import places
from whydb.query.references.today import Today
from whydb.query.shared.past_files import current_version
from whydb.query.shared.reader import Reader
from whydb.sources.files import roles
from whydb.sources.references.spelling import is_distinctive
from whydb.storage.fulltext import Corpus, whole_word

_SETTING = pattern(r"--\w[\w-]*|(?<=['\"])\w+(?:[.-]\w+)+(?=['\"])|^\s*[\w-]+(?=:)|\b[^\W\d]\w*")


class LostSetting(NamedTuple):
    name: str
    now: str | None = None  # Its new name.


def lost_by(reader: Reader, edit: Edit, edits: Sequence[Edit]) -> list[LostSetting]:
    """Those whose declaration the edit removed, and those whose last use it removed."""
    found = {name: LostSetting(name) for name in _unused(reader, edit)}
    found.update((each.name, each) for each in _undeclared(reader, edit, edits))
    return list(found.values())


def _unused(reader: Reader, edit: Edit) -> Iterator[str]:
    today = reader.once(Today)
    defined = {symbol.name.rpartition(".")[2] for symbol in edit.old.symbols}
    removed = [
        line for lines in edit.removed() for line in edit.old.lines[lines.line - 1 : lines.end_line]
    ]
    for name in sorted({name.strip() for line in removed for name in _SETTING.findall(line)}):
        if not _is_unusual(name) or name in defined or name in edit.new.text:
            continue
        if words.has(name, "\n".join(removed)) and not today.has_word(name):
            yield name


def _undeclared(reader: Reader, edit: Edit, edits: Sequence[Edit]) -> Iterator[LostSetting]:
    removed = options.declared_on(edit.old, edit.removed())
    added = options.declared_on(edit.new, edit.added()) if removed else []
    kept = {option.name for option in added}
    for option in removed:
        name = option.name
        if name in kept or not _is_unusual(name) or not places.holding(reader, [name]):
            continue
        if not (_seems_moved(edit, option, edits) or _is_declared(reader, name)):
            yield LostSetting(name, now=_new_name(edit, option, added))


def _seems_moved(edit: Edit, option: Option, edits: Sequence[Edit]) -> bool:
    """Whether the product gained it as a string, which may declare it in a way not known here."""
    has_dashes = option.name in edit.old.lines[option.line - 1]
    written = option.name if has_dashes else option.name.lstrip("-")
    code = (e for e in edits if e.new.language and roles.role_of(e.new.path) is not Role.TEST)
    added = (each.added_text() for each in code)
    return any(each.is_whole_string for text in added for each in words.occurrences(written, text))


def _is_declared(reader: Reader, name: str) -> bool:
    """Whether the product's code has a declaration of it today."""
    phrases = [phrase for word in terms.words(name) if (phrase := whole_word(word)).terms]
    for file_id in reader.index.text.rows_with(Corpus.FILES, phrases):
        file = reader.index.files.with_id(file_id)
        is_product = file and file.role not in (Role.TEST, Role.EXAMPLE)
        if file and is_product and options.declares(current_version(reader, file.path), name):
            return True
    return False


def _new_name(edit: Edit, old: Option, added: Sequence[Option]) -> str | None:
    """That of the declaration which took its line, and differs in nothing else."""
    hunk = next(each for each in edit.hunks() if each.old.overlaps(old.line, old.line))
    for new in added:
        is_in_place = hunk.new.overlaps(new.line, new.line)
        renamed = edit.old.stripped[old.line - 1].replace(
            old.name.lstrip("-"), new.name.lstrip("-")
        )
        is_alone = hunk.old.line == hunk.old.end_line and hunk.new.line == hunk.new.end_line
        if is_in_place and is_alone and renamed == edit.new.stripped[new.line - 1]:
            return new.name
    return None


def _is_unusual(name: str) -> bool:
    return is_distinctive(name) or not name.isalnum()
