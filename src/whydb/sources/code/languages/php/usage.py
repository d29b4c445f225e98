"""How PHP uses a name."""

from whydb.kinds import Access
from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code.occurrences.places import Place, slots
from whydb.sources.code.occurrences.records import Definition, Form, Occurrence, Spelling
from whydb.sources.code.occurrences.usage import (
    Usage,
    member,
)

_PROPERTIES = frozenset(
    {
        "member_access_expression",
        "nullsafe_member_access_expression",
        "scoped_property_access_expression",
    }
)
_METHOD_CALLS = (
    "member_call_expression",
    "nullsafe_member_call_expression",
    "scoped_call_expression",
)


class PhpUsage(Usage):
    names = frozenset({"name"})
    members = _PROPERTIES | {*_METHOD_CALLS, "class_constant_access_expression", "qualified_name"}
    fields = _PROPERTIES
    calls = slots("function_call_expression.function object_creation_expression.first")
    member_calls = frozenset(f"{each}.name" for each in _METHOD_CALLS)
    containers = slots("subscript_expression.first")
    implicit = pattern(r"__(?!construct$)\w+|offset(?:Get|Set|Exists|Unset)|getIterator")
    writes = slots(
        """assignment_expression.left augmented_assignment_expression.left update_expression
        reference_assignment_expression.left unset_statement"""
    )
    groups = slots("list_literal")
    declarations = slots("const_element.first namespace_name")
    imports = frozenset({"namespace_use_declaration"})

    def special(self, name: Place) -> list[Occurrence] | None:
        """After a `$`, only a static property and a promoted parameter are members."""
        variable, step = name.up, self.word(name)
        if variable.type != "variable_name":
            return None
        if variable.is_in({"property_promotion_parameter.name"}):
            return [member([(f.SELF,)], step, access=Access.WRITE, form=Form.FIELD)]
        if variable.is_in({"scoped_property_access_expression.name"}):
            access = Access.WRITE if variable.up.is_in(self.writes) else Access.READ
            owners = self.values(variable.sibling("scope"))
            return [member(owners, step, access=access, form=Form.FIELD)]
        return [Occurrence(Form.DECLARATION)]

    @staticmethod
    def other_spellings(symbol: Definition) -> list[Spelling]:
        """Case counts only in the names of variables, properties and constants."""
        return [] if symbol.is_read else [Spelling(symbol.name, "php", ignores_case=True)]


USAGE = PhpUsage
