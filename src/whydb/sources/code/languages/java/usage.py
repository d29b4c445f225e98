"""How Java uses a name."""

from whydb.kinds import Access
from whydb.patterns import pattern
from whydb.sources.code.languages.java import properties
from whydb.sources.code.occurrences.places import Place, slots
from whydb.sources.code.occurrences.records import Definition, Form, Occurrence, Spelling
from whydb.sources.code.occurrences.usage import (
    Usage,
    member,
    plain,
)


class JavaUsage(Usage):
    members = frozenset(
        {
            "field_access",
            "method_invocation",
            "method_reference",
            "scoped_identifier",
            "scoped_type_identifier",
        }
    )
    fields = frozenset({"field_access"})
    wrappers = slots("parenthesized_expression generic_type.first")
    calls = slots("object_creation_expression.type")
    member_calls = slots("method_invocation.name")
    containers = slots("array_access.array")
    implicit = pattern(r"toString|iterator")
    writes = slots("assignment_expression.left update_expression")
    types = slots("annotation.name marker_annotation.name")
    declarations = slots(
        """inferred_parameters lambda_expression.parameters type_parameter.first
        labeled_statement.first break_statement continue_statement package_declaration"""
    )
    imports = frozenset({"import_declaration"})
    bare_names_are_variables = True

    def special(self, name: Place) -> list[Occurrence] | None:
        step = self.word(name)
        if name.within({"package_declaration"}):
            return [Occurrence(Form.DECLARATION)]
        if name.is_in({"element_value_pair.key"}):
            return [member(self.instances(name.up.up.sibling("name")), step, access=Access.WRITE)]
        if name.is_in({"switch_label"}):  # A constant, or a member of the enum that is tested.
            tested = self.values(name.up.up.up.sibling("condition"))
            return [plain(step), member(tested, step, access=Access.READ, form=Form.FIELD)]
        return None

    def stands_for(self, name: Place, occurrence: Occurrence) -> tuple[str, ...]:
        is_method = occurrence.access is Access.CALL or name.up.type == "method_reference"
        return properties.behind(self.word(name)) if is_method else ()

    @staticmethod
    def other_spellings(symbol: Definition) -> list[Spelling]:
        """Kotlin calls a getter or a setter by its property's name."""
        if symbol.is_read or not symbol.is_member:
            return []
        return [
            Spelling(name, "kotlin")
            for name in properties.behind(symbol.name)
            if symbol.name in (properties.getter_of(name), properties.setter_of(name))
        ]

    @classmethod
    def is_called_implicitly(cls, symbol: Definition) -> bool:
        closes_a_resource = symbol.name == "close" and "Closeable" in symbol.text_before
        return closes_a_resource or super().is_called_implicitly(symbol)


USAGE = JavaUsage
