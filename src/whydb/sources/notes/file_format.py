"""Read a note file. docs/notes.md gives the format, which every later version must still read."""

import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from whydb.errors import Choice, InputError, did_you_mean, one_of
from whydb.kinds import CheckType, EdgeType, NoteKind, NoteStatus, Tier
from whydb.patterns import pattern
from whydb.sources.code.tokens.plain import fenced_lines
from whydb.sources.documents import frontmatter
from whydb.sources.files.text import Flaw
from whydb.sources.notes import header as headers
from whydb.sources.notes import titles
from whydb.sources.notes.records import FORMAT, Pin, TypedValue, WrittenNote, parse_typed

_CONFLICT = pattern(r"(?:<{7}|>{7})(?: |$)")
_ID = pattern(r"\w[\w.-]{0,199}")
_REF_WITHOUT_SPACE = pattern(r"\Aref:(?![:\d])")  # `ref:12` and `ref::f` lie in a file named ref.
_PINS_MISTYPED = pattern(r"pin[^g].?")
_FIELDS = ("format", *(field for field in WrittenNote._fields if field != "body"))


class Parsed(NamedTuple):
    note: WrittenNote | None  # None if nothing in the file can be trusted.
    flaws: tuple[Flaw, ...]


def parse_note(name: str, text: str) -> Parsed:
    """`name` is the file's, which gives the id of a note that states none."""
    if line := _conflict(text):
        return Parsed(None, (Flaw(line, "The note has merge conflict markers. Resolve them."),))
    header, span = headers.read(text)
    if header.flaws:
        return Parsed(None, header.flaws)
    fields = _Fields(header)
    version = fields.text("format") or str(FORMAT)
    if version != str(FORMAT):
        message = f"The note has format {version}, and this whydb reads {FORMAT}. Upgrade whydb."
        return Parsed(None, (Flaw(fields.line("format"), message),))
    title, body = _title_and_body(fields.text("title"), header.body)
    if not title:
        return Parsed(None, (Flaw(header.body_line, "The note has no title. Add `# Title`."),))
    stem = re.sub(r"[^\w.-]+", "-", name.rpartition(".")[0]).strip(".-")
    id_ = fields.text("id") or stem[:200] or "note"
    if not _ID.fullmatch(id_):
        message = "A note's id is one word of letters, digits, `.`, `-` and `_`."
        return Parsed(None, (Flaw(fields.line("id"), message),))
    note = WrittenNote(
        id=id_,
        title=title,
        body=body,
        kind=fields.choice("kind", NoteKind, NoteKind.DECISION),
        status=fields.choice("status", NoteStatus, NoteStatus.ACTIVE),
        tier=fields.choice("tier", Tier, Tier.NORMAL),
        author=fields.text("author"),
        created=fields.text("created"),
        confirmed=fields.text("confirmed"),
        anchors=fields.anchors(),
        edges=fields.typed_values("edges", EdgeType, "edge type"),
        checks=fields.typed_values("checks", CheckType, "check"),
        pins=fields.pins(),
    )
    line = headers.line_of_stray_pins(text, span, has_pins=bool(note.pins))
    if line and not fields.flaws:
        message = "These pins are not read. Put `pins: [REF]` between two lines of --- at the top."
        fields.flaws.append(Flaw(line, message))
    if note.checks and not note.pins:
        fields.flag("checks", "A check looks at the pinned code, and the note has no pin.")
    return Parsed(note, tuple(fields.flaws))


def _conflict(text: str) -> int | None:
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return None
    lines = enumerate(fenced_lines(text), 1)
    return next((n for n, (line, fenced) in lines if not fenced and _CONFLICT.match(line)), None)


def _title_and_body(title: str, text: str) -> tuple[str, str]:
    if not title:
        found = titles.find(text)
        title, text = text[found.start : found.end], text[found.body_start :]
    return " ".join(title.split()), tidy(text)


def tidy(body: str) -> str:
    """Without blank lines at either end; the first line keeps its indentation."""
    return re.sub(r"\A\s*\n", "", body).rstrip()


def own_keys(keys: Collection[str], types: Iterable[str]) -> set[str]:
    """The keys of an edge or a check that stand beside a known type, and misspell none."""
    known = list(types)
    words = {key: parse_typed(key).type for key in keys}
    if not any(word in known for word in words.values()):
        return set()
    return {key for key, word in words.items() if not _is_nearly_one_of(word, known)}


def _is_nearly_one_of(word: str, known: list[str]) -> bool:
    is_shuffled = any(sorted(word) == sorted(each) for each in known)
    return word in known or is_shuffled or bool(did_you_mean(word, known, 0.85))


class _Fields:
    """The header's values, read leniently; what cannot be read is left out, with a flaw."""

    def __init__(self, header: frontmatter.Header) -> None:
        self._values = {key.lower(): value for key, value in header.fields.items()}
        self._lines = {key.lower(): line for key, line in header.lines.items()}
        self.flaws: list[Flaw] = []
        for each in header.repeated:
            if each.field.lower() in _FIELDS:
                message = f"`{each.key}` is given twice, and only the last is read. Keep one."
                self.flaws.append(Flaw(each.line, message))
        for key in sorted(self._values.keys() - _FIELDS):
            if meant := self._misspelt(key):
                self.flag(key, f"Unknown field {key!r}. Did you mean {meant}?")

    def _misspelt(self, key: str) -> str | None:
        """Other keys are the user's own, but a misspelt `pins` would silently void the note."""
        for meant in ("pins", "checks", "edges", "anchors"):
            if key == meant[:-1] or sorted(key) == sorted(meant) or key.startswith(f"{meant}:"):
                return meant
        has_pins = bool(self._values.get("pins"))
        first = next(iter(_listed(self._values[key])), "")
        holds_ref = "ref" in first if isinstance(first, dict) else headers.holds_refs(str(first))
        if key == "ref" and "pins" in self._values and (holds_ref or not has_pins):
            return "to indent it under pins"
        if not (holds_ref and _is_nearly_pins(key)):
            return None
        # Beside pins that are read it takes more: `ping: ann.lee` and `pinout: board.h` are fine.
        names_symbol = isinstance(first, dict) or "::" in str(first)
        is_likely = _PINS_MISTYPED.fullmatch(key) or (names_symbol and len(key) <= len("pinned"))
        return "pins" if is_likely or not has_pins else None

    def line(self, key: str) -> int | None:
        return self._lines.get(key)

    def flag(self, key: str, message: str) -> None:
        self.flaws.append(Flaw(self.line(key), message))

    def text(self, key: str) -> str:
        value = self._values.get(key, "")
        if isinstance(value, str):
            return value.strip()
        self.flag(key, f"`{key}` must be one value, not a list.")
        return ""

    def choice(self, key: str, choices: Iterable[Choice], default: Choice) -> Choice:
        try:
            return one_of(self.text(key).lower() or default, choices, key)
        except InputError as error:
            self.flag(key, str(error))
            return default

    def anchors(self) -> tuple[str, ...]:
        value = self._values.get("anchors")
        items = value.split(",") if isinstance(value, str) else self._items("anchors")
        if not all(isinstance(item, str) for item in items):
            self.flag("anchors", "Each anchor must be text. Quote one that holds `: `.")
        return tuple(item.strip() for item in items if isinstance(item, str) and item.strip())

    def typed_values(self, key: str, types: Iterable[str], what: str) -> tuple[TypedValue, ...]:
        """From `- type: value` and from `- type:value` alike."""
        found = []
        for item in self._items(key):
            pairs: list[tuple[str | None, Any]] = [(None, item)]
            if isinstance(item, dict):
                own = own_keys(item, types)
                pairs = [(kind, value) for kind, value in item.items() if kind not in own]
            for kind, value in ((k, v) for k, values in pairs for v in _listed(values) or [""]):
                text = value if isinstance(value, str) else ""
                entry = parse_typed(text if kind is None else f"{kind}:{text}")
                try:
                    one_of(entry.type, types, what)
                except InputError as error:
                    self.flag(key, str(error))
                    continue
                if entry.value:
                    found.append(entry)
                else:
                    self.flag(key, f"`{entry.type}` needs a text after it.")
        return tuple(found)

    def pins(self) -> tuple[Pin, ...]:
        found = []
        for item in self._items("pins"):
            if isinstance(item, str):
                item = _REF_WITHOUT_SPACE.sub("", item)
            facts = dict(item) if isinstance(item, dict) else {"ref": item}
            words = tuple(w for w in _listed(facts.pop("words", "")) if isinstance(w, str))
            texts = {name: facts.get(name, "") for name in Pin._fields if name != "words"}
            if texts["ref"] and all(isinstance(text, str) for text in texts.values()):
                found.append(Pin(**texts, words=words))
            else:
                self.flag("pins", "Each pin must be a ref, or a block that has `ref:`.")
        return tuple(found)

    def _items(self, key: str) -> list[Any]:
        return _listed(self._values.get(key, ""))


def _is_nearly_pins(key: str) -> bool:
    word = re.sub(r"[\W_]", "", key)
    return word.startswith("pin") or (len(word) <= 5 and bool(did_you_mean(word, ["pins"], 0.75)))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []
