"""Turn a note into the text of its file. An edit changes only the lines that it must."""

import re
from enum import StrEnum
from itertools import pairwise
from typing import Any

import yaml

from whydb.errors import InputError
from whydb.sources.documents import frontmatter
from whydb.sources.notes.file_format import HEADING, parse_note
from whydb.sources.notes.records import FORMAT, WrittenNote

_HEADER = tuple(field for field in WrittenNote._fields if field not in ("title", "body"))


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


def edited_text(name: str, text: str, old: WrittenNote, new: WrittenNote) -> str:
    """Comments, keys of the user's own and fields that do not change stay as they are."""
    header = frontmatter.split(text)
    lines = text.split("\n")
    head = [f"{line}\n" for line in lines[: header.body_line - 1]]
    starts = {key.lower(): line - 1 for key, line in header.lines.items()}
    changed = [field for field in _HEADER if getattr(old, field) != getattr(new, field)]
    body = header.body
    if "title" in starts:
        changed += ["title"] * (old.title != new.title)
        body = body if old.body == new.body else f"\n{new.body}\n"
    elif old.body == new.body and (heading := HEADING.match(body)):
        if old.title != new.title:
            body = body[: heading.start(1)] + new.title + body[heading.end(1) :]
    elif (old.title, old.body) != (new.title, new.body):
        body = "\n" * bool(head) + _prose(new)
    if changed and not head:
        head, body = ["---\n", f"format: {FORMAT}\n", "---\n"], f"\n{body}"
    ends = dict(pairwise([*sorted(starts.values()), len(head) - 1]))
    for field in changed:
        if field not in starts:
            head[-1] = _field(new, field) + head[-1]
            continue
        for number in range(starts[field], ends[starts[field]]):
            if head[number].strip() and not head[number].lstrip().startswith("#"):
                head[number] = ""
        head[starts[field]] = _field(new, field)
    return _verified(name, new, "".join(head) + body)


def _prose(note: WrittenNote) -> str:
    return f"# {note.title}\n\n{note.body}\n" if note.body else f"# {note.title}\n"


def _field(note: WrittenNote, name: str) -> str:
    value: Any = getattr(note, name)
    if not value or (name, value) == ("tier", "normal"):
        return ""
    if name in ("edges", "checks"):
        value = [{entry.type: entry.value} for entry in value]
    elif name == "pins":
        value = [{key: fact for key, fact in pin._asdict().items() if fact} for pin in value]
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
