"""The symbol or field whose uses are asked for."""

from functools import cached_property

from whydb.errors import InputError
from whydb.kinds import CALLABLE_KINDS, VALUE_KINDS, SymbolKind
from whydb.linking.units import Unit
from whydb.patterns import pattern
from whydb.query.calls import relatives
from whydb.query.calls import values as v
from whydb.query.calls.graph import graph_of
from whydb.query.calls.hierarchy import as_type, hierarchy_of
from whydb.query.calls.tracing.options import options_of
from whydb.query.calls.values import Value
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.sources.code import facts as f
from whydb.sources.code.occurrences.records import Definition, Spelling
from whydb.sources.code.occurrences.usage import usage_of

TypeKey = tuple[int, int] | str

# What has a value that is read, as opposed to what is called or is a type.
_READ_KINDS = VALUE_KINDS | {
    SymbolKind.PROPERTY,
    SymbolKind.TABLE,
    SymbolKind.VIEW,
    SymbolKind.SEQUENCE,
}
_CALLED_KINDS = CALLABLE_KINDS | {SymbolKind.PROTOTYPE, SymbolKind.MACRO}
_STRUCTURAL_KINDS = (SymbolKind.INTERFACE, SymbolKind.TYPE)
_LETTER = pattern(r"\w")
_SIGILS = pattern(r"^[@#]+(?=\w)|(?<=\w)=$")


class Subject:
    """A field that is only ever assigned has no `definitions`, and is known by its `owners`."""

    def __init__(self, reader: Reader, location: Location) -> None:
        file, graph = reader.index.files.at(location.path), graph_of(reader)
        language = reader.index.files.language_of(location.path)
        opened = graph.open(file.id) if file else None
        if not (opened and language and location.kind is RefKind.SYMBOL):
            raise InputError(
                f"{location.ref} is no symbol. Name a function, type, constant or field;"
                " `whydb impact` lists what depends on a file."
            )
        self._reader = reader
        self.location = location
        self._language = language.name
        self.resolver, self.home = opened
        self.types = hierarchy_of(reader, self.resolver)
        self.usage = usage_of(language)
        self.definitions = reader.index.symbols.definitions(location)
        self.spans = {span.id for span in self.definitions}
        self.bindings = [(unit, binding) for _, unit, binding in graph.definitions(self.spans)]
        self.kinds = kinds = {span.kind for span in self.definitions} or {SymbolKind.FIELD}
        self.is_read = not kinds.isdisjoint(_READ_KINDS)
        self.is_called = not kinds.isdisjoint(_CALLED_KINDS)
        self.is_type = not kinds <= _READ_KINDS | _CALLED_KINDS
        self.names = self.usage.spellings(location.short, is_field=SymbolKind.FIELD in kinds)

    @cached_property
    def words(self) -> set[str]:
        """What to search the text for. A constructor is also called by its type's name."""
        types = {span.short for span in self._reader.index.symbols.with_ids(self.built)}
        words = {word_of(name) for name in self.names - {f.DEFAULT} | types}
        return set(filter(_LETTER.search, words))  # A search for `+` would say nothing.

    @cached_property
    def spellings(self) -> set[Spelling]:
        """The other words for it, each of which only one language writes."""
        found = {each for one in self.described for each in self.usage.other_spellings(one)}
        generated = {binding.name for _, binding in self.bindings if binding.kind == f.DEFINED}
        if self.kinds == {SymbolKind.FIELD}:
            found |= {Spelling(word_of(name), self._language) for name in generated}
        return {each for each in found if each.ignores_case or each.word not in self.words}

    @property
    def words_in_text(self) -> set[str]:
        """Where no syntax is read, Ruby's `@count` is known by its sigil."""
        return {self.location.short} if self.location.short.startswith("@") else self.words

    @property
    def all_spellings(self) -> set[Spelling]:
        own = {Spelling(word, ignores_case=self.usage.ignores_case) for word in self.words_in_text}
        return own | self.spellings

    @cached_property
    def described(self) -> list[Definition]:
        return [
            Definition(
                name=span.short,
                signature=span.signature,
                is_member=bool(span.parent),
                is_read=self.is_read,
                text_before="\n".join(self._reader.lines(span.path, 1, span.line)),
            )
            for span in self.definitions[:1]
        ]

    @cached_property
    def built(self) -> set[int]:
        """The spans of the type that it is the constructor of."""
        return {
            span
            for unit, binding in self.bindings
            if binding.name == f.NEW
            for span in relatives.owners(self._reader, unit, binding)
        }

    @cached_property
    def owners(self) -> list[Value]:
        """The types that it is a member of."""
        if self.is_component_data:
            return [Value(v.OBJECT, self.home, scope) for scope in options_of(self.home)]
        if not self.definitions:
            spans = {span.id for span in self._reader.index.symbols.definitions(self.parent)}
            return [
                Value(v.SCOPE, unit, binding.link)
                for _, unit, binding in graph_of(self._reader).definitions(spans)
                if binding.kind == f.DEFINED
            ]
        return [
            owner
            for unit, binding in self.bindings
            if unit.scopes[binding.scope].kind in f.TYPES
            for owner in self.resolver.type_at(unit, binding.scope)
        ]

    @cached_property
    def owner_keys(self) -> set[TypeKey]:
        return {type_key(owner.unit, owner.scope) for owner in self.owners if owner.unit}

    @cached_property
    def holders(self) -> list[Value]:
        """Its owners, and the types that inherit from them, which may have other bases too."""
        owners = [as_type(owner) for owner in self.owners]
        return owners + self.types.derived(owners)

    @cached_property
    def has_foreign_base(self) -> bool:
        return any(map(self.types.has_foreign_base, self.owners))

    @cached_property
    def is_component_data(self) -> bool:
        view = None if self.definitions else self._reader.view(self.location.path)
        component = view.whole_symbol if view else None
        return component is not None and component.name == self.parent.name

    @cached_property
    def is_of_a_shape(self) -> bool:
        """Whether its owner is a type that a literal can have without naming it."""
        parents = self._reader.index.symbols.definitions(self.parent)
        return self.usage.has_untyped_literals and any(x.kind in _STRUCTURAL_KINDS for x in parents)

    @cached_property
    def is_open_constant(self) -> bool:
        """Whether it is an enum's constant that can be named without the enum, as in C."""
        parents = self._reader.index.symbols.definitions(self.parent)
        return self.usage.enums_are_open and any(x.kind is SymbolKind.ENUM for x in parents)

    @cached_property
    def has_namesakes(self) -> bool:
        namesakes = self._reader.index.symbols.named(self.location.short)
        return any(span.id not in self.spans for span in namesakes)

    @property
    def parent(self) -> Location:
        return Location(RefKind.SYMBOL, self.location.path, self.location.name.rpartition(".")[0])


def word_of(name: str) -> str:
    """A name as a search of the text finds it: `count` for `@count`, `#count` and `count=`."""
    return _SIGILS.sub("", name)


def type_key(unit: Unit, scope: int) -> TypeKey:
    """The same for all parts of a class that is reopened or partial."""
    return unit.packages.get(scope) or (unit.id, scope)
