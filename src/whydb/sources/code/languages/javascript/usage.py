"""How JavaScript and TypeScript use a name."""

from whydb.kinds import Access
from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code.chains import child, first_child, word
from whydb.sources.code.facts import Chain
from whydb.sources.code.languages.javascript.shapes import loaded_name
from whydb.sources.code.occurrences.places import Place, slots
from whydb.sources.code.occurrences.records import Form, Occurrence
from whydb.sources.code.occurrences.usage import (
    UNKNOWN_OWNER,
    Usage,
    followed_by,
    key,
    member,
    plain,
)

_FUNCTIONS = frozenset(
    """arrow_function function_expression function_declaration method_definition
    generator_function generator_function_declaration""".split()  # noqa: SIM905
)
# Where a value takes the type that is expected of the expression around it.
_SAME_TYPE = slots(
    """parenthesized_expression ternary_expression.consequence ternary_expression.alternative
    binary_expression await_expression jsx_expression"""
)
_ADDING_METHODS = (b".push", b".unshift")
_DEEPEST_LITERAL = 8


class JavaScriptUsage(Usage):
    names = frozenset({"shorthand_property_identifier_pattern"})
    members = frozenset({"member_expression", "nested_identifier", "nested_type_identifier"})
    wrappers = slots(
        """parenthesized_expression non_null_expression generic_type.name
        instantiation_expression.first"""
    )
    calls = slots(
        """call_expression.function new_expression.constructor decorator
        jsx_opening_element.name jsx_self_closing_element.name"""
    )
    containers = slots("subscript_expression.object")
    implicit = pattern(r"\w+\]|toString|valueOf|toJSON")  # The first is `[Symbol.iterator]`.
    writes = slots(
        """assignment_expression.left augmented_assignment_expression.left update_expression
        for_in_statement.left"""
    )
    groups = slots(
        """array_pattern object_pattern pair_pattern.value rest_pattern assignment_pattern.left
        object_assignment_pattern.left"""
    )
    types = slots("extends_clause.value class_heritage")
    reads = slots("export_specifier.name")
    declarations = slots(
        """.pattern .parameter formal_parameters field_definition.property jsx_closing_element
        type_predicate.first"""
    )
    imports = frozenset({"import_statement"})
    types_are_values = True
    has_untyped_literals = True
    assignments_declare = False

    def special(self, name: Place) -> list[Occurrence] | None:
        step = self.word(name)
        if name.type == "shorthand_property_identifier":
            return [key(self._expected(name.up), step), plain(step)]
        if name.is_in({"pair.key"}):
            return [key(self._expected(name.up.up), step)]
        if name.is_in({"jsx_attribute.first"}):
            return [key(self._props(name.up), step)]
        if name.type == "shorthand_property_identifier_pattern" or name.is_in({"pair_pattern.key"}):
            return self._destructured(name)
        if name.up.type == "export_specifier" and name.up.up.sibling("source"):
            statement = name.up.up.up.node
            return [
                Occurrence(
                    Form.IMPORT,
                    start=statement.start_byte,
                    end=statement.end_byte,
                    access=Access.IMPORT,
                    chains=((step,),),
                )
            ]
        if name.field == "name" and name.up.type.startswith("jsx_") and step[0].islower():
            return [Occurrence(Form.DECLARATION)]  # An element of HTML.
        if name.is_in({"variable_declarator.name"}):
            is_required = self.is_loaded(self.values(name.sibling("value"))[0][0])
            return [plain(step, Access.IMPORT)] if is_required else None
        if name.field == "property":
            return self._property(name)
        if name.field == "pattern" and first_child(
            name.up.node, "accessibility_modifier", "readonly"
        ):
            return [member([(f.SELF,)], step, access=Access.WRITE)]  # A field's only definition.
        return None

    def quoted(self, string: Place, name: str, offset: int) -> Occurrence | None:
        literal = string.up
        called = literal.up.sibling("function")
        if called and word(called, self.source) in ("require", "import"):
            return Occurrence(Form.DECLARATION)
        if self.word(string) != name:
            return None
        if literal.is_in({"subscript_expression.index"}):
            access = Access.WRITE if literal.up.is_in(self.writes) else Access.READ
            return member(self.values(literal.sibling("object")), name, access=access)
        if literal.up.is_in({"lookup_type"}):
            return member(self.instances(child(literal.up.up.node, 0)), name, access=Access.READ)
        if literal.is_in({"pair.key"}):
            return key(self._expected(literal.up.up), name)
        return None

    @staticmethod
    def is_loaded(chain: str) -> bool:
        return chain.startswith(loaded_name(""))

    def _property(self, name: Place) -> list[Occurrence] | None:
        """`delete a.x` writes, and `exports.x = ...` gives the module a name."""
        around = name.up.up.node
        if around.type == "unary_expression" and around.children[0].type == "delete":
            return [
                member(self.values(name.sibling("object")), self.word(name), access=Access.WRITE)
            ]
        owner = name.sibling("object")
        if owner and word(owner, self.source) in ("exports", "module.exports"):
            if name.up.is_in(self.writes):
                return [Occurrence(Form.DECLARATION)]
            is_called = name.up.is_in(self.calls)
            at_top = plain(self.word(name), Access.CALL if is_called else Access.READ)
            return [at_top._replace(start=len(self.source), end=len(self.source))]
        return None

    def _destructured(self, name: Place) -> list[Occurrence]:
        whole = name.within({"object_pattern"}) or name
        sources = self._source_of(whole)
        is_import = any(len(chain) == 1 and self.is_loaded(chain[0]) for chain in sources)
        found = [
            member(sources, self.word(name), access=Access.IMPORT if is_import else Access.READ)
        ]
        if name.field != "key" and whole.beyond(self.groups).is_in({"assignment_expression.left"}):
            found.append(plain(self.word(name), Access.WRITE))
        return found

    def _source_of(self, taken_apart: Place, depth: int = 0) -> list[Chain]:
        """What a pattern takes apart."""
        place = taken_apart.beyond({"assignment_pattern.left"})
        if depth > _DEEPEST_LITERAL:
            return UNKNOWN_OWNER
        if place.is_in({"pair_pattern.value"}):
            step = word(place.up.node.children[0], self.source)
            return followed_by(self._source_of(place.up.up, depth + 1), step)
        if place.is_in({"array_pattern"}):
            return followed_by(self._source_of(place.up, depth + 1), f.INDEX)
        if place.is_in({"for_in_statement.left"}):
            return followed_by(self.values(place.sibling("right")), f.EACH)
        if declared := place.sibling("type"):
            return self.instances(declared)
        if place.is_in({"variable_declarator", "assignment_expression"}):
            return self.values(place.sibling("value") or place.sibling("right"))
        written = place.beyond({".pattern"})
        if written.up.type == "formal_parameters":
            function = self._expected_function(written.up.up, depth)
            return followed_by(function, f.parameter(written.position))
        return UNKNOWN_OWNER

    def _expected(self, value: Place, depth: int = 0) -> list[Chain]:
        """The type that the code around a literal expects of it."""
        place = value.beyond(_SAME_TYPE)
        around = place.up
        if depth > _DEEPEST_LITERAL:
            return UNKNOWN_OWNER
        if around.type in ("as_expression", "satisfies_expression"):
            written = around.node.children[-1]
            is_const = written.type == "const"
            return self._expected(around, depth + 1) if is_const else self.instances(written)
        if place.is_in({"pair.value"}):
            step = word(around.node.children[0], self.source)
            return followed_by(self._expected(around.up, depth + 1), step)
        if around.type == "array":
            return followed_by(self._expected(around, depth + 1), f.INDEX)
        if around.type == "jsx_attribute":
            return followed_by(self._props(around), word(around.node.children[0], self.source))
        if around.type == "arguments":
            return self._taken_by_call(place)
        if place.is_in({"return_statement", "arrow_function.body"}):
            return self._result_of(around, depth)
        if around.type == "yield_expression":
            return followed_by(self._result_of(around, depth), f.EACH)
        if place.is_in({"assignment_expression.right"}):
            return self.values(place.sibling("left"))
        return self.instances(place.sibling("type"))

    def _taken_by_call(self, argument: Place) -> list[Chain]:
        called = argument.up.sibling("function") or argument.up.sibling("constructor")
        if called and self.source.endswith(_ADDING_METHODS, 0, called.end_byte):
            return followed_by(self.values(called.child_by_field_name("object")), f.EACH)
        return followed_by(self.values(called), f.parameter(argument.position))

    def _result_of(self, inside: Place, depth: int) -> list[Chain]:
        """What the function around a place declares as its result, or is expected to return."""
        function = inside.within(_FUNCTIONS)
        if function is None:
            return UNKNOWN_OWNER
        if declared := function.node.child_by_field_name("return_type"):
            return self.instances(declared)
        return followed_by(self._expected_function(function, depth), f.CALL)

    def _expected_function(self, function: Place, depth: int) -> list[Chain]:
        if function.type == "method_definition" and function.up.type == "object":
            name = word(function.node.child_by_field_name("name") or function.node, self.source)
            return followed_by(self._expected(function.up, depth + 1), name)
        return self._expected(function, depth + 1)

    def _props(self, attribute: Place) -> list[Chain]:
        return followed_by(self.values(attribute.sibling("name")), f.parameter(0))


USAGE = JavaScriptUsage
