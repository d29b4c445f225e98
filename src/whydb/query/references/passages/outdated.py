"""The passages of documents that a change may have made false."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from whydb.kinds import FileKind, Role
from whydb.lineage import successors
from whydb.lineage.code import Definition
from whydb.lineage.edit import Edit
from whydb.lineage.repository import FAILURES
from whydb.lineage.values import changed_values
from whydb.lineage.version import Version
from whydb.patterns import pattern
from whydb.query.references import texts, words
from whydb.query.references.owned import parameters_of, public
from whydb.query.references.passages import naming, places, stated
from whydb.query.references.passages.places import Place
from whydb.query.references.today import Today
from whydb.query.shared.past_files import current_version, repository_of
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.results.hits import Hit
from whydb.sources.files import roles
from whydb.sources.files.plans import Planner
from whydb.sources.references.spelling import Form, Reference, is_distinctive
from whydb.storage.passages import Passage

_SETTING = pattern(r"--\w[\w-]*|(?<=['\"])\w+(?:[.-]\w+)+(?=['\"])|^\s*[\w-]+(?=:)|\b[^\W\d]\w*")


class _Finding(NamedTuple):
    place: Place
    text: str  # What the line has, as written.
    reason: Reason


def outdated_by(reader: Reader, base: str, paths: Collection[str]) -> list[Hit]:
    """`paths` are the files that differ from the commit `base`, by their old and new names."""
    if not reader.index.documents.count_by_source():
        return []
    edits = _edits(reader, base, paths)
    text_at = cache(lambda file_id: texts.of_document(reader, reader.index.documents.get(file_id)))
    by_passage: dict[Passage, list[_Finding]] = {}
    for edit in edits:
        for found in _findings(reader, edit, edits):
            place, text = found.place, text_at(found.place.passage.file_id)
            if text is None or not text.may_speak_of(edit.old.path, roles.role_of(edit.old.path)):
                continue
            if found.reason.why is Why.SAYS_WHAT_TO_DO and not text.is_for_contributors:
                continue
            if text.claims.is_current(Reference(place.line, place.column, found.text, Form.BARE)):
                by_passage.setdefault(place.passage, []).append(found)
    hits = []
    for own in sorted(by_passage.values(), key=_most_pressing_first):
        reasons = dict.fromkeys(str(each.reason) for each in own)
        hits.append(places.hit_at(reader, [each.place for each in own], "; ".join(reasons)))
    return hits


def _most_pressing_first(found: list[_Finding]) -> tuple[bool, str, int]:
    passage = found[0].place.passage
    is_instruction = any(each.reason.why is Why.SAYS_WHAT_TO_DO for each in found)
    return not is_instruction, passage.path, passage.line


def _edits(reader: Reader, base: str, paths: Collection[str]) -> list[Edit]:
    edits = []
    with repository_of(reader) as repository:
        for path in sorted(paths):
            old = Version(path, None)
            with suppress(*FAILURES):  # It is new, or no text.
                old = repository.version_in(base, path)
            is_indexed = reader.index.files.at(path) is not None
            if is_indexed or not (reader.checkout.root / path).exists():
                edits.append(Edit(old, current_version(reader, path)))
    return edits


def _findings(reader: Reader, edit: Edit, edits: list[Edit]) -> Iterator[_Finding]:
    path = edit.old.path
    if not edit.old.exists:
        return
    if not edit.new.exists:
        for each in naming.namings(reader, {naming.target_at(reader, path)}):
            yield _Finding(each.place, each.reference.text, Reason(Why.NAMES_GONE, name=path))
    plan = Planner(reader.settings).plan(path)
    if isinstance(plan, str) or plan.kind is FileKind.DOCUMENT:
        return
    yield from _of_symbols(reader, edit, edits)
    yield from _of_parameters(reader, edit)
    if plan.role is not Role.TEST:
        yield from _of_settings(reader, edit)
        yield from _of_values(reader, edit)


def _of_symbols(reader: Reader, edit: Edit, edits: list[Edit]) -> Iterator[_Finding]:
    """One that only moved to another file counts where the passage says which file has it."""
    kept = {symbol.name for symbol in edit.new.symbols}
    removed = {each.name: each for each in public(edit.old.symbols) if each.name not in kept}
    targets = {naming.target_at(reader, edit.old.path, name) for name in removed}

    @cache
    def reason_for(name: str) -> Reason:
        old = Definition.of(edit.old, removed[name])
        others = successors.that_gained(old, [e for e in edits if e is not edit], Edit.added_text)
        if new := successors.successor(old, edit, others):
            now = new.name if new.name != name else f"in {new.version.path}"
            return Reason(Why.NAMES_RENAMED, name=name, now=now)
        return Reason(Why.NAMES_GONE, name=name)

    for each in naming.namings(reader, targets):
        target = each.target
        has_moved = any(s.name == target.symbol for s in reader.index.symbols.named(target.short))
        has_namesake = any(name.rpartition(".")[2] == target.short for name in kept)
        is_imported = not has_namesake and words.has(target.short, edit.added_text())
        if not is_imported and (not has_moved or target.modules[-1] in each.reference.names):
            yield _Finding(each.place, each.reference.text, reason_for(target.symbol))


def _of_parameters(reader: Reader, edit: Edit) -> Iterator[_Finding]:
    """A passage must name the function, or for a constructor its type, and the parameter."""
    for old in public(edit.old.symbols):
        news = [symbol for symbol in edit.new.symbols if symbol.name == old.name]
        if not news or any(new.signature == old.signature for new in news):
            continue
        lost = set(parameters_of(old)).difference(*map(parameters_of, news))
        owner, _, short = old.name.rpartition(".")
        name = owner if short in ("__init__", "constructor", "initialize", "new") else old.name
        for parameter in sorted(lost):
            written = re.compile(rf"(?:[`*]|:param |[(,{{] ?){parameter}\b|\b{parameter}=")
            reason = Reason(Why.NAMES_GONE_PARAMETER, name=parameter, function=name)
            for passage in places.holding(reader, [f"{name.rpartition('.')[2]} {parameter}"]):
                text = reader.excerpt(passage.path, passage.line, passage.end_line)
                if re.search(rf"[`.\s]{re.escape(name.rpartition('.')[2])}[`(]", f" {text}"):
                    yield from _matching(reader, passage, written, reason)


def _of_settings(reader: Reader, edit: Edit) -> Iterator[_Finding]:
    """The flags, keys and other unusual names that the edit took out of the project."""
    today = reader.once(Today)
    defined = {symbol.name.rpartition(".")[2] for symbol in edit.old.symbols}
    removed = [
        line for lines in edit.removed() for line in edit.old.lines[lines.line - 1 : lines.end_line]
    ]
    for name in sorted({name.strip() for line in removed for name in _SETTING.findall(line)}):
        is_unusual = is_distinctive(name) or not name.isalnum()
        if not is_unusual or name in defined or name in edit.new.text:
            continue
        if words.has(name, "\n".join(removed)) and not today.has_word(name):
            written = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
            for passage in places.holding(reader, [name]):
                yield from _matching(reader, passage, written, Reason(Why.NAMES_GONE, name=name))


def _of_values(reader: Reader, edit: Edit) -> Iterator[_Finding]:
    for value in changed_values(edit):
        facts = {"name": value.names[0], "old": value.old, "new": value.new}
        for place in stated.instructing(reader, value):
            yield _Finding(place, value.names[0], Reason(Why.SAYS_WHAT_TO_DO, **facts))
        for place in stated.stating(reader, value):
            yield _Finding(place, value.old, Reason(Why.STATES_OLD_VALUE, **facts))


def _matching(
    reader: Reader, passage: Passage, written: re.Pattern[str], reason: Reason
) -> Iterator[_Finding]:
    for number, line in places.numbered_lines(reader, passage):
        if found := written.search(line):
            yield _Finding(Place(passage, number, found.start()), found[0], reason)
