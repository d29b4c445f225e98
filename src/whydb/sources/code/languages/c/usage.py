"""How C and C++ use a name."""

from whydb.kinds import Access
from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code.chains import word
from whydb.sources.code.facts import Chain
from whydb.sources.code.occurrences.places import Place, slots
from whydb.sources.code.occurrences.records import Definition, Form, Occurrence
from whydb.sources.code.occurrences.usage import (
    Usage,
    followed_by,
    key,
    member,
    plain,
)

_TAGGED = ("struct_specifier", "union_specifier", "enum_specifier", "class_specifier")

_OPERATOR_OR_DESTRUCTOR = pattern(r"operator(?:\b|new|delete)|~")


class CUsage(Usage):
    members = frozenset({"field_expression", "qualified_identifier"})
    wrappers = slots(
        "parenthesized_expression template_function.name template_method.name template_type.name"
    )
    calls = slots("call_expression.function new_expression.type")
    containers = slots("subscript_expression.argument")
    writes = slots("assignment_expression.left update_expression")
    reads = slots("preproc_ifdef.name preproc_elifdef.name")
    declarations = slots(
        """preproc_params destructor_name parenthesized_declarator reference_declarator
        structured_binding_declarator type_parameter_declaration"""
    )
    imports = frozenset({"using_declaration", "preproc_include"})
    macro_bodies = frozenset({"preproc_arg"})
    enums_are_open = True

    def special(self, name: Place) -> list[Occurrence] | None:
        step, around = self.word(name), name.up
        if around.type in _TAGGED and name.field == "name" and not name.sibling("body"):
            return [plain(step, Access.TYPE)]
        if name.is_in({"field_initializer.first"}):
            return [member([(f.SELF,)], step, access=Access.WRITE), plain(step, Access.TYPE)]
        if _is_argument_read_as_type(name):
            is_called = self.source.startswith(b"(", name.node.end_byte)
            chains = self.chains(name.beyond({"qualified_identifier.name"}), name)
            access = Access.CALL if is_called else Access.READ
            return [Occurrence(Form.NAME, access=access, chains=tuple(chains))]
        if around.type == "field_designator":
            return [key(self._designated(around), step)]
        return None

    def chains(self, expression: Place, name: Place) -> list[Chain]:
        """The grammar nests `a::b::c` to the right, so the `a` before `b` lies further up."""
        if expression.field == "scope":
            expression = expression.up.beyond({"qualified_identifier.name"})
        return super().chains(expression, name)

    def _designated(self, designator: Place) -> list[Chain]:
        """What `.x` is a field of, in `{ .a.x = 1 }` or in braces inside such braces."""
        steps: list[str] = []
        place, end = designator, designator.node.start_byte
        while place.up.type in ("initializer_pair", "initializer_list"):
            if place.up.type == "initializer_pair":
                written = place.up.node.children_by_field_name("designator")
                fields = [each for each in written if each.type == "field_designator"]
                steps[:0] = [word(x.children[-1], self.source) for x in fields if x.end_byte <= end]
            place = place.up
        declaration = place.up if place.up.type == "init_declarator" else place
        return followed_by(self.instances(declaration.sibling("type")), *steps)

    @classmethod
    def is_called_implicitly(cls, symbol: Definition) -> bool:
        is_for_loops = symbol.is_member and symbol.name in ("begin", "end")
        return is_for_loops or bool(_OPERATOR_OR_DESTRUCTOR.match(symbol.name))


def _is_argument_read_as_type(name: Place) -> bool:
    """Inside a function, the grammar takes `Slice key(buffer_);` for a prototype."""
    written = name.beyond({"qualified_identifier.name"})
    if not written.is_in({"parameter_declaration.type"}):
        return False
    declaration = written.up.up.up.up
    return declaration.type == "declaration" and declaration.up.type == "compound_statement"


USAGE = CUsage
