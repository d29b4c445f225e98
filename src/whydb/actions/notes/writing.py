"""Turn a note into the text of its file. An edit changes only the bytes that it must."""

import re
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

import yaml

from whydb.deferred import deferred
from whydb.errors import InputError
from whydb.sources.notes import header as headers
from whydb.sources.notes import titles
from whydb.sources.notes.file_format import parse_note
from whydb.sources.notes.records import FORMAT, WrittenNote

if TYPE_CHECKING:
    from whydb.actions.notes import header_edits
else:
    header_edits = deferred("whydb.actions.notes.header_edits")

_HEADER = tuple(field for field in WrittenNote._fields if field not in ("title", "body"))


class Edited(NamedTuple):
    text: str
    lost: tuple[str, ...] = ()  # The user's own keys and comments that went with dropped items.


class _Dumper(yaml.SafeDumper):
    """Indents lists as people and Prettier do, and writes a tuple on one line."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_multi_representer(StrEnum, lambda dumper, member: dumper.represent_str(member.value))
_Dumper.add_representer(
    tuple, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True)
)


def file_name(note: WrittenNote) -> str:
    """The title makes a pull request's list of files readable; the id keeps the name unique."""
    slug = "-".join(re.findall(r"[a-z0-9]+", note.title.lower()))
    if len(slug) > 48:
        slug = slug[:49].rpartition("-")[0]
    return f"{slug}-{note.id}.md".lstrip("-")


def new_text(note: WrittenNote) -> str:
    fields = "".join(_field(note, name) for name in _HEADER)
    return _verified("", note, f"---\nformat: {FORMAT}\n{fields}---\n\n{_prose(note)}")


def edited_text(
    name: str, text: str, old: WrittenNote, new: WrittenNote, *, repins: bool
) -> Edited:
    """`repins` says that each pin of `new` takes the place of one of `old`, whatever its ref."""
    header, span = headers.read(text)
    fields = {key.lower(): value for key, value in header.fields.items()}
    title_in_header = bool(fields.get("title", "").strip())
    prose = _edited_prose(header.body, old, new, title_in_header)
    if not span and all(getattr(old, field) == getattr(new, field) for field in _HEADER):
        return Edited(_verified(name, new, prose))
    source = text[span.start : span.end] if span else f"format: {FORMAT}\n"
    source, lost = header_edits.edited(
        source, old, new, repins=repins, title_in_header=title_in_header
    )
    if span:
        top = text[: span.start] + source + text[span.end : span.body_start]
        top += "\n" if prose and top[-1] != "\n" else ""
    else:
        top = f"---\n{source}---\n\n"
    return Edited(_verified(name, new, top + prose), lost)


def _edited_prose(prose: str, old: WrittenNote, new: WrittenNote, title_in_header: bool) -> str:
    """What stands above the title stays, as does the white space around the title and the body."""
    if old.body != new.body:
        end = len(prose.rstrip())
        before, after = prose[: end - len(old.body)], prose[end:]
        if not old.body:
            before += "\n" if title_in_header else "\n\n"
        elif not new.body:
            before = before.rstrip()
        prose = before + new.body + (after if old.body else after or "\n")
    if old.title != new.title and not title_in_header:
        title = titles.find(prose)
        prose = prose[: title.start] + new.title + prose[title.end :]
    return prose


def _prose(note: WrittenNote) -> str:
    return f"# {note.title}\n\n{note.body}\n" if note.body else f"# {note.title}\n"


def _field(note: WrittenNote, name: str) -> str:
    value: Any = getattr(note, name)
    if not value or (name, value) == ("tier", "normal"):
        return ""
    if name in ("edges", "checks", "pins"):
        value = [item.as_mapping() for item in value]
    return yaml.dump({name: value}, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=9999)


def _verified(name: str, note: WrittenNote, text: str) -> str:
    """Nothing is written that would not be read back as it was meant."""
    read, flaws = parse_note(name, text)
    if flaws:
        raise InputError(f"Nothing was written, as the file would not parse: {flaws[0].message}")
    if read != note:
        raise InputError(
            "Nothing was written, as the file would read differently. Edit it by hand."
        )
    return text
