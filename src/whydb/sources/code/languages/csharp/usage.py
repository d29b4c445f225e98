"""How C# uses a name."""

from whydb.kinds import Access
from whydb.patterns import pattern
from whydb.sources.code.chains import child, first_child
from whydb.sources.code.facts import Chain
from whydb.sources.code.occurrences.places import Place, slots
from whydb.sources.code.occurrences.records import Definition, Form, Occurrence, Spelling
from whydb.sources.code.occurrences.usage import (
    Usage,
    key,
    member,
)

_ATTRIBUTE = "Attribute"


class CSharpUsage(Usage):
    members = frozenset({"member_access_expression", "member_binding_expression", "qualified_name"})
    wrappers = slots("parenthesized_expression generic_name.first")
    calls = slots("invocation_expression.function object_creation_expression.type")
    containers = slots("element_access_expression.expression")
    implicit = pattern(
        r"ToString|Dispose(?:Async)?|Get(?:Async)?Enumerator|MoveNext|GetAwaiter|Deconstruct"
    )
    writes = slots("assignment_expression.left")
    types = slots(
        """.returns attribute.name base_list type_argument_list as_expression.right
        is_expression.right"""
    )
    declarations = slots("foreach_statement.left tuple_pattern labeled_statement.first")
    imports = frozenset({"using_directive"})
    names = frozenset({"implicit_parameter"})

    def special(self, name: Place) -> list[Occurrence] | None:
        step, around = self.word(name), name.up
        if name.type == "implicit_parameter":
            return [Occurrence(Form.DECLARATION)]
        if (
            name.is_in({"assignment_expression.left"})
            and around.up.type == "initializer_expression"
        ):
            return [key(self._initialized(around.up), step)]
        if name.is_in({"with_initializer.first"}):
            return [key(self.values(child(around.up.node, 0)), step)]
        if name.is_in({"attribute_argument.name"}):
            return [key(self.instances(around.up.sibling("name")), step)]
        if name.is_in({"subpattern.first"}):
            return [member(self.instances(around.up.sibling("type")), step, access=Access.READ)]
        operand = name.beyond({"member_access_expression.name"})
        changes = operand.up.type.endswith(("unary_expression", "argument"))
        if (
            changes
            and operand.field != "name"
            and first_child(operand.up.node, "++", "--", "out", "ref")
        ):
            chains = tuple(self.chains(operand, name))
            return [Occurrence(Form.NAME, access=Access.WRITE, chains=chains)]
        return None

    def _initialized(self, braces: Place) -> list[Chain]:
        """`new()` takes its type from the variable that it is given to."""
        if braces.up.type == "implicit_object_creation_expression":
            is_declared = braces.up.up.type == "variable_declarator"
            return self.instances((braces.up.up if is_declared else braces.up).sibling("type"))
        return self.instances(braces.sibling("type"))

    def stands_for(self, name: Place, occurrence: Occurrence) -> tuple[str, ...]:
        whole = name.beyond({"generic_name.first", "qualified_name.name"})
        return (self.word(name) + _ATTRIBUTE,) if whole.is_in({"attribute.name"}) else ()

    @staticmethod
    def other_spellings(symbol: Definition) -> list[Spelling]:
        """`[Audit]` is an `AuditAttribute`."""
        short = symbol.name.removesuffix(_ATTRIBUTE)
        return [Spelling(short, "csharp")] if short and short != symbol.name else []


USAGE = CSharpUsage
