"""Find a field that has no symbol, since it is only ever assigned: `self.count = 0`."""

import re
from collections.abc import Iterable, Iterator

from whydb.kinds import Access, FileKind, Role
from whydb.patterns import pattern
from whydb.query.calls import values as v
from whydb.query.calls.graph import graph_of
from whydb.query.calls.tracing.files import indexed_with
from whydb.query.calls.tracing.options import is_data_key, options_of
from whydb.query.calls.tracing.receivers import receivers_of
from whydb.query.calls.tracing.subject import word_of
from whydb.query.calls.values import Value
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.sources.code import facts as f
from whydb.sources.code.dialect import dialect_of
from whydb.sources.code.occurrences.reading import occurrences
from whydb.sources.code.syntax import TooSlowError
from whydb.storage.files import IndexedFile
from whydb.storage.symbols import Span

_FIELD = pattern(r"(?:(?P<owner>.+?)(?:\.|::|->|#))?(?P<name>[@#]{0,2}(?!\d)[\w$]+)")
_NAME = pattern(r"(?!\d)[\w$]+")
_OWN_OBJECT = ((f.SELF,), ("self",), ("cls",))


def assigned_fields(reader: Reader, ref: str) -> list[Location]:
    """The fields that `Type.name`, `path::name` or a name may mean, each at its first write."""
    written = _FIELD.fullmatch(ref)
    if written is None:
        return []
    owner, name = written["owner"], written["name"]
    fields = _named(reader, owner, name)
    is_php_variable = name.startswith("$") and name != "$"
    return _named(reader, owner, name[1:]) if is_php_variable and not fields else fields


def _named(reader: Reader, owner_ref: str | None, name: str) -> list[Location]:
    if owner_ref is None:
        files = indexed_with(reader, [word_of(name)])
        fields = {x: file for file in files for x in _assigned_in(reader, file, name)}
        own = [field for field, file in fields.items() if file.role is not Role.TEST]
        return _distinct(reader, own or fields)
    owner = reader.resolver.resolve(owner_ref)
    refs = owner.candidates or ([owner.found.ref] if owner.found else [])
    owners = filter(None, (reader.resolver.resolve(each).found for each in refs))
    return _distinct(reader, (x for each in owners for x in _of_owner(reader, each, name)))


def assigned_at(reader: Reader, place: Location) -> Location | None:
    """The field that a line assigns, unless a definition starts on that line."""
    file, around = reader.index.files.at(place.path), reader.index.symbols.around(place)
    is_one_line = place.kind is RefKind.LINES and place.line == place.end_line
    if not (file and is_one_line) or (around and around.line == place.line):
        return None
    assigned = reader.excerpt(place.path, place.line, place.line).partition("=")[0]
    writes = (x for name in _NAME.findall(assigned) for x in _writes(reader, file, name))
    return next((each for each in writes if each.line == place.line), None)


def _distinct(reader: Reader, fields: Iterable[Location]) -> list[Location]:
    """A class that is reopened in another file has the same fields there."""
    firsts: dict[str, Location] = {}
    for field in fields:
        language = reader.index.files.language_of(field.path)
        is_open = language is not None and dialect_of(language.name).open_types
        firsts.setdefault(field.name if is_open else field.ref, field)
    return list(firsts.values())


def _of_owner(reader: Reader, owner: Location, name: str) -> list[Location]:
    """Those of a file; or that of a type, or else of its nearest base that assigns it."""
    if owner.kind is RefKind.FILE:
        return _assigned_in(reader, reader.index.files.at(owner.path), name)
    symbols = reader.index.symbols
    spans = {span.id for span in symbols.definitions(owner)}
    for resolver, unit, binding in graph_of(reader).definitions(spans):
        if binding.kind != f.DEFINED:
            continue
        for each in resolver.lineage(Value(v.SCOPE, unit, binding.link)):
            for base in symbols.with_ids(v.spans([each])):
                fields = _assigned_in(reader, reader.index.files.at(base.path), name)
                if found := [x for x in fields if x.name.rpartition(".")[0] == base.name]:
                    return found[:1]
                if each.unit and (bindings := each.unit.bound(each.scope, name)):
                    return [_at_binding(reader, base, bindings[0])]
    return []


def _at_binding(reader: Reader, owner: Span, binding: f.Binding) -> Location:
    """A member that is declared without a symbol, such as a struct that is embedded."""
    view = reader.view(owner.path)
    before = view.parsable.encode(errors="replace")[: binding.at] if view else b""
    line = before.count(b"\n") + 1
    return Location(RefKind.SYMBOL, owner.path, f"{owner.name}.{binding.name}", line, line)


def _assigned_in(reader: Reader, file: IndexedFile | None, name: str) -> list[Location]:
    firsts: dict[str, Location] = {}
    if file and file.kind is FileKind.CODE:
        for field in _writes(reader, file, name):
            firsts.setdefault(field.name, field)
    return list(firsts.values())


def _writes(reader: Reader, file: IndexedFile, name: str) -> Iterator[Location]:
    view, opened, word = reader.view(file.path), graph_of(reader).open(file.id), word_of(name)
    if not (view and view.language and opened):
        return
    may_assign = rf"(?:[.>@#$]|private |protected |public |readonly |['\"]){re.escape(word)}(?!\w)"
    resolver, unit = opened
    if not (re.search(may_assign, view.parsable) or options_of(unit)):
        return
    try:
        found = occurrences(view.language, view.parsable, [word])
    except TooSlowError:
        return
    for each in found:
        if view.whole_symbol and is_data_key(unit, each):
            dotted = f"{view.whole_symbol.name}.{name}"
            yield Location(RefKind.SYMBOL, file.path, dotted, each.line, each.line)
        for chain in each.chains if each.access is Access.WRITE else ():
            is_spelt_so = name in (chain[-1], chain[-1].lstrip("@#"))
            if chain[:-1] in _OWN_OBJECT and is_spelt_so:
                owners = receivers_of(resolver, unit, chain, unit.scope_at(each.start), each.start)
                types = v.spans([owner._replace(kind=v.SCOPE) for owner in owners])
                for span in reader.index.symbols.with_ids(types):
                    if span.path == file.path:
                        dotted = f"{span.name}.{chain[-1]}"
                        yield Location(RefKind.SYMBOL, file.path, dotted, each.line, each.line)
