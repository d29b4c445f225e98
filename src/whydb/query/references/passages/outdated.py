"""The passages of documents that a change may have made false."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from whydb.kinds import FileKind, Role
from whydb.lineage import successors
from whydb.lineage.code import Definition
from whydb.lineage.edit import Edit
from whydb.lineage.values import changed_values
from whydb.query.references import texts, words
from whydb.query.references.owned import parameters_of, public
from whydb.query.references.passages import naming, places, settings, stated
from whydb.query.references.passages.file_edits import edits_of
from whydb.query.references.passages.places import Place, Sureness
from whydb.query.references.passages.translations import is_translation
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.results.hits import Hit
from whydb.sources.files.plans import Planner
from whydb.sources.references.spelling import Form, Reference
from whydb.storage.passages import Passage


class _Finding(NamedTuple):
    place: Place
    text: str  # What the line has, as written.
    reason: Reason
    sureness: Sureness = Sureness.NAMED


def outdated_by(
    reader: Reader, base: str, paths: Collection[str], old_paths: Mapping[str, str]
) -> list[Hit]:
    """`paths` differ from the commit `base`. `old_paths` has renamed files by their new paths."""
    if not reader.index.documents.count_by_source():
        return []
    edits = edits_of(reader, base, paths, old_paths)
    text_at = cache(lambda file_id: texts.of_document(reader, reader.index.documents.get(file_id)))
    by_passage: dict[Passage, list[_Finding]] = {}
    for edit in edits:
        for found in _findings(reader, edit, edits):
            place, text = found.place, text_at(found.place.passage.file_id)
            if text is None or not text.may_speak_of(edit.old.path):
                continue
            if found.reason.why is Why.SAYS_WHAT_TO_DO and not text.is_for_contributors:
                continue
            if text.claims.is_current(Reference(place.line, place.column, found.text, Form.BARE)):
                by_passage.setdefault(place.passage, []).append(found)
    hits = []
    for own in sorted(by_passage.values(), key=_most_pressing_first):
        own.sort(key=lambda each: each.sureness)
        reasons = dict.fromkeys(str(each.reason) for each in own)
        hits.append(places.hit_at(reader, [each.place for each in own], "; ".join(reasons)))
    return hits


def _most_pressing_first(found: list[_Finding]) -> tuple[bool, bool, Sureness, str, int]:
    passage = found[0].place.passage
    is_instruction = any(each.reason.why is Why.SAYS_WHAT_TO_DO for each in found)
    surest = min(each.sureness for each in found)
    return is_translation(passage.path), not is_instruction, surest, passage.path, passage.line


def _findings(reader: Reader, edit: Edit, edits: list[Edit]) -> Iterator[_Finding]:
    path = edit.old.path
    if not edit.old.exists:
        return
    is_moved = edit.new.path != path
    if is_moved or not edit.new.exists:
        why = Why.NAMES_RENAMED if is_moved else Why.NAMES_GONE
        reason = Reason(why, name=path, now=edit.new.path)
        for each in naming.namings(reader, {naming.target_at(reader, path)}):
            if not (is_moved and _still_leads_to(each.reference, edit.new.path)):
                yield _Finding(each.place, each.reference.text, reason)
    if is_moved and not edit.new.exists:  # It went where nothing is indexed.
        return
    plan = Planner(reader.settings).plan(path)
    if isinstance(plan, str) or plan.kind is FileKind.DOCUMENT:
        return
    yield from _of_symbols(reader, edit, edits)
    yield from _of_parameters(reader, edit)
    if is_moved:
        yield from _of_moved_symbols(reader, edit)
    if plan.role is not Role.TEST:
        yield from _of_settings(reader, edit, edits)
        yield from _of_values(reader, edit)


def _still_leads_to(reference: Reference, path: str) -> bool:
    """A file that only changed its folder keeps the end of its path, and of its dotted name."""
    if reference.form is Form.LINK:
        return False
    return f"/{path}".endswith(f"/{reference.path}") or _is_module(reference.names, path)


def _is_module(names: list[str], path: str) -> bool:
    return bool(names) and naming.Target(path).modules[-len(names) :] == names


def _of_symbols(reader: Reader, edit: Edit, edits: list[Edit]) -> Iterator[_Finding]:
    """One that only moved to another file counts where the passage says which file has it."""
    kept = {symbol.name for symbol in edit.new.symbols}
    removed = {each.name: each for each in public(edit.old.symbols) if each.name not in kept}
    targets = {naming.removed_target(reader, edit.old.path, name) for name in removed}

    @cache
    def reason_for(name: str) -> Reason:
        old = Definition.of(edit.old, removed[name])
        others = successors.that_gained(old, [e for e in edits if e is not edit], Edit.added_text)
        if new := successors.successor(old, edit, others):
            now = new.name if new.name != name else f"in {new.version.path}"
            return Reason(Why.NAMES_RENAMED, name=name, now=now)
        return Reason(Why.NAMES_GONE, name=name)

    @cache
    def has_moved(target: naming.Target) -> bool:
        """Whether another file has it. If its type stayed, the change must have put it there."""
        spans = reader.index.symbols.named(target.short)
        paths = {span.path for span in spans if span.name == target.symbol}
        if target.symbol.rpartition(".")[0] in kept:
            paths &= {each.new.path for each in edits if target.short in each.added_text()}
        return bool(paths)

    for each in naming.namings(reader, targets):
        target = each.target
        has_namesake = any(name.rpartition(".")[2] == target.short for name in kept)
        is_imported = not has_namesake and words.has(target.short, edit.added_text())
        gives_its_module = target.modules[-1] in each.reference.names
        if not is_imported and (gives_its_module or not has_moved(target)):
            yield _Finding(each.place, each.reference.text, reason_for(target.symbol))


def _of_moved_symbols(reader: Reader, edit: Edit) -> Iterator[_Finding]:
    """Those of a renamed file count where the passage gives their old module."""
    kept = {symbol.name for symbol in edit.new.symbols}
    names = [each.name for each in public(edit.old.symbols) if each.name in kept]
    for each in naming.namings(reader, {naming.Target(edit.old.path, name) for name in names}):
        name, written = each.target.symbol, each.reference.names
        outermost = name.partition(".")[0]
        module = written[: written.index(outermost)] if outermost in written else []
        if _is_module(module, edit.old.path) and not _is_module(module, edit.new.path):
            reason = Reason(Why.NAMES_RENAMED, name=name, now=f"in {edit.new.path}")
            yield _Finding(each.place, each.reference.text, reason)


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


def _of_settings(reader: Reader, edit: Edit, edits: list[Edit]) -> Iterator[_Finding]:
    for name, now in settings.lost_by(reader, edit, edits):
        written = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
        reason = Reason(Why.NAMES_RENAMED if now else Why.NAMES_GONE, name=name, now=now)
        for passage in places.holding(reader, [name]):
            yield from _matching(reader, passage, written, reason)


def _of_values(reader: Reader, edit: Edit) -> Iterator[_Finding]:
    for value in dict.fromkeys(changed_values(edit)):
        facts = {"name": value.names[0], "old": value.old[0], "new": value.new}
        for place in stated.instructing(reader, value):
            yield _Finding(place, value.names[0], Reason(Why.SAYS_WHAT_TO_DO, **facts))
        for each in stated.stating(reader, value):
            reason = Reason(Why.STATES_OLD_VALUE, **facts)
            yield _Finding(each.place, each.text, reason, each.sureness)


def _matching(
    reader: Reader, passage: Passage, written: re.Pattern[str], reason: Reason
) -> Iterator[_Finding]:
    is_in_title = written.search(places.title_of(reader, passage))
    sureness = Sureness.OWN_SECTION if is_in_title else Sureness.NAMED
    for number, line in places.numbered_lines(reader, passage):
        if found := written.search(line):
            yield _Finding(Place(passage, number, found.start()), found[0], reason, sureness)
