"""How Kotlin uses a name."""

from tree_sitter import Node

from whydb.kinds import Access
from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code.chains import child, first_child
from whydb.sources.code.facts import Chain
from whydb.sources.code.languages.java import properties
from whydb.sources.code.occurrences.places import Place, slots
from whydb.sources.code.occurrences.records import Definition, Form, Occurrence, Spelling
from whydb.sources.code.occurrences.usage import (
    Usage,
    followed_by,
    key,
    member,
    plain,
)


class KotlinUsage(Usage):
    members = frozenset({"navigation_expression", "callable_reference", "user_type"})
    wrappers = slots("parenthesized_expression")
    calls = slots("call_expression.first constructor_invocation.first")
    containers = slots("index_expression.first")
    implicit = pattern(r"toString|equals|compareTo|invoke|iterator")
    writes = slots("assignment.left")
    annotations = frozenset({"user_type"})
    declarations = slots(
        """variable_declaration.first parameter.first enum_entry.first type_parameter.first
        catch_block.first setter"""
    )
    imports = frozenset({"import"})
    bare_names_are_variables = True
    has_hidden_receivers = True

    def special(self, name: Place) -> list[Occurrence] | None:
        step, around, after = self.word(name), name.up, name.node.next_sibling
        if around.type in ("class_parameter", "type_alias") or name.within({"package_header"}):
            return [Occurrence(Form.DECLARATION)]
        if around.type == "value_argument" and after and after.type == "=":
            return [key(self._built_by(around.up.up.node), step, Form.ARGUMENT)]
        if around.type == "infix_expression" and name.position == 1:
            return [member(self.values(child(around.node, 0)), step, access=Access.CALL)]
        is_member = around.type == "navigation_expression" and not name.is_first
        operand = around if is_member else name
        if operand.up.type == "unary_expression" and first_child(operand.up.node, "++", "--"):
            chains = tuple(self.chains(operand, name))
            return [Occurrence(Form.FIELD, access=Access.WRITE, chains=chains, is_update=True)]
        return None

    def quoted(self, string: Place, name: str, offset: int) -> Occurrence | None:
        """The grammar does not take `"$name"` for a template."""
        return plain(name) if self.source.endswith(b"$", 0, offset) else None

    def _built_by(self, call: Node) -> list[Chain]:
        """The object whose properties a call's named arguments may set."""
        called = call.children[0]
        if self.source.endswith(b".copy", 0, called.end_byte):
            return self.values(child(called, 0))
        return followed_by(self.values(called), f.INSTANCE)

    def stands_for(self, name: Place, occurrence: Occurrence) -> tuple[str, ...]:
        getter, setter = (
            properties.getter_of(self.word(name)),
            properties.setter_of(self.word(name)),
        )
        if occurrence.access is Access.WRITE:
            return (getter, setter) if occurrence.is_update else (setter,)
        return (getter,) if occurrence.access is Access.READ else ()

    @staticmethod
    def other_spellings(symbol: Definition) -> list[Spelling]:
        """Java reaches a property through its accessors."""
        accessors = (properties.getter_of(symbol.name), properties.setter_of(symbol.name))
        return [Spelling(each, "java") for each in accessors] if symbol.is_read else []

    @classmethod
    def is_called_implicitly(cls, symbol: Definition) -> bool:
        return "operator" in symbol.signature.partition("(")[
            0
        ].split() or super().is_called_implicitly(symbol)


USAGE = KotlinUsage
