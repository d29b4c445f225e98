"""What a language's syntax says about the use of a name.

Each language's folder has a `usage.py` with a subclass of `Usage` that is named `USAGE`.
"""

from collections.abc import Iterable
from importlib import import_module
from re import Pattern

from tree_sitter import Node

from whydb.kinds import Access
from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code.chains import text, word
from whydb.sources.code.dialect import dialect_of
from whydb.sources.code.facts import Chain
from whydb.sources.code.languages import Language
from whydb.sources.code.occurrences.places import Place
from whydb.sources.code.occurrences.records import Definition, Form, Occurrence, Spelling

UNKNOWN_OWNER: list[Chain] = [(f.UNKNOWN,)]
_DOTTED = pattern(r"\w+(?:(?:\.|::)\w+)*")
_SEPARATOR = pattern(r"\.|::")


class Usage:
    """Reads the places of one file. The tables hold `slots`, unless they say otherwise."""

    names: frozenset[str] = frozenset()
    """The types of node that are names, besides those that end in `identifier`."""
    members: frozenset[str] = frozenset()
    """The types of node whose later children are members of the first, as in `a.b`."""
    fields: frozenset[str] = frozenset()
    """Those of `members` in which the name is no method, unless it is called."""
    wrappers: frozenset[str] = frozenset()
    """Where the node around a name stands for that name, as `f<T>` does for `f`."""
    calls: frozenset[str] = frozenset()
    """What is called or created."""
    member_calls: frozenset[str] = frozenset()
    """The same, where one node holds the receiver, the name and the arguments."""
    writes: frozenset[str] = frozenset()
    """What is assigned, changed in place or deleted."""
    groups: frozenset[str] = frozenset()
    """What is written or declared when the node around it is, as `a` is in `a, b = 1, 2`."""
    containers: frozenset[str] = frozenset()
    """What an item is taken from, as `a` is in `a[i]`."""
    types: frozenset[str] = frozenset()
    """Where a type stands, besides the field `type` of any node."""
    annotations: frozenset[str] = frozenset()
    """The types of node in which each name is a type."""
    reads: frozenset[str] = frozenset()
    """Exceptions to the rule that a field such as `name` or `declarator` declares a name."""
    declarations: frozenset[str] = frozenset()
    """Other places that declare one."""
    imports: frozenset[str] = frozenset()
    """The types of node in which each name is part of an import."""
    macro_bodies: frozenset[str] = frozenset()
    """The types of node in which names mean nothing until they are expanded."""

    implicit: Pattern[str] | None = None
    """The names of the methods that an operator or a statement calls."""
    library_methods: Pattern[str] | None = None
    """The names by which a type implements a library's interface without saying so."""
    built_ins: frozenset[str] = frozenset()
    """Names that need no import, and that a project may give to its own code too."""
    types_are_values = False
    """Classes and modules can be passed around."""
    fields_are_called = False
    """Reading a field is a call of its accessor."""
    bare_names_are_variables = False
    """A name that stands alone, and is not called, is no method."""
    runs_class_bodies = False
    """The statements of a class's body, unlike its methods, see its members by their bare names."""
    has_hidden_receivers = False
    """A bare name may be a member of an object that the code does not name."""
    has_untyped_literals = False
    """Most literals with keys are of no declared type."""
    containers_are_pointers = False
    """A field of what a container holds can be reached through it, as through a lock's guard."""
    enums_are_open = False
    """The constants of an enum are seen beside it, without its name."""
    assignments_declare = True
    """To assign a name that nothing before has declared makes a local variable."""
    runs_strings = False
    """Any string may be run as code."""
    ignores_case = False

    def __init__(self, language: Language, source: bytes) -> None:
        self.dialect = dialect_of(language.name)
        self.source = source

    def special(self, name: Place) -> list[Occurrence] | None:
        """What a name is, where the tables cannot say. Only a shorthand is several things."""
        return None

    def quoted(self, string: Place, name: str, offset: int) -> Occurrence | None:
        """What a name in a string or another literal is, if the language gives it a meaning."""
        return None

    def without_grammar(self, name: str, offset: int) -> Occurrence:
        """What a name is, in a language whose dialect does not need its grammar."""
        raise NotImplementedError

    def looked_up_at(self, name: Place) -> int | None:
        """The byte whose scope a name is looked up in, if that is not its own."""
        return None

    @staticmethod
    def is_loaded(chain: str) -> bool:
        """Whether a variable with this stored value is in effect an import."""
        return False

    @staticmethod
    def spellings(name: str, is_field: bool) -> set[str]:
        """The steps that can stand for a symbol of this name."""
        return {name}

    @staticmethod
    def other_spellings(symbol: Definition) -> list[Spelling]:
        """The other words under which a symbol of this language is used."""
        return []

    def stands_for(self, name: Place, occurrence: Occurrence) -> tuple[str, ...]:
        """The symbols among whose `other_spellings` a name may be, where it is written so."""
        return ()

    @classmethod
    def is_called_implicitly(cls, symbol: Definition) -> bool:
        return bool(cls.implicit and symbol.is_member and cls.implicit.fullmatch(symbol.name))

    def values(self, node: Node | None) -> list[Chain]:
        return (node and self.dialect.values(node, self.source)) or UNKNOWN_OWNER

    def instances(self, type_node: Node | None) -> list[Chain]:
        """The chains for a value of this type."""
        return (type_node and self.dialect.types(type_node, self.source)) or UNKNOWN_OWNER

    def word(self, place: Place) -> str:
        return word(place.node, self.source)

    def chains(self, expression: Place, name: Place) -> list[Chain]:
        """The chains of an expression, as far as the name that it ends in."""
        step, node = self.word(name), expression.node
        for read in (self.dialect.values, self.dialect.types):
            if found := [_up_to(each, step) for each in read(node, self.source) if step in each]:
                return found
        written = text(node, self.source).partition("<")[0]
        if _DOTTED.fullmatch(written) and step in (steps := _SEPARATOR.split(written)):
            return [_up_to(tuple(steps), step)]
        return [(step,) if node.start_byte == name.node.start_byte else (f.UNKNOWN, step)]


def member(
    owners: Iterable[Chain], name: str, *, access: Access, form: Form = Form.NAME
) -> Occurrence:
    """A member that is named apart from its owner, as in a literal or a pattern."""
    return Occurrence(form, access=access, chains=tuple((*owner, name) for owner in owners))


def key(owners: Iterable[Chain], name: str, form: Form = Form.KEY) -> Occurrence:
    return member(owners, name, access=Access.WRITE, form=form)


def plain(name: str, access: Access = Access.READ) -> Occurrence:
    return Occurrence(Form.NAME, access=access, chains=((name,),))


def followed_by(chains: Iterable[Chain], *steps: str) -> list[Chain]:
    return [(*chain, *steps) for chain in chains]


def usage_of(language: Language) -> type[Usage]:
    module = import_module(f"whydb.sources.code.languages.{language.folder}.usage")
    usage: type[Usage] = module.USAGE
    return usage


def _up_to(chain: Chain, step: str) -> Chain:
    last = max(position for position, each in enumerate(chain) if each == step)
    return chain[: last + 1]
