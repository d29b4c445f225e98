"""How Python uses a name."""

import builtins

from tree_sitter import Node

from whydb.kinds import Access
from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code.chains import child, word
from whydb.sources.code.facts import Chain
from whydb.sources.code.occurrences.places import Place, slots
from whydb.sources.code.occurrences.records import Form, Occurrence
from whydb.sources.code.occurrences.usage import (
    UNKNOWN_OWNER,
    Usage,
    followed_by,
    key,
    member,
)

_FUNCTIONS = frozenset({"function_definition", "lambda"})
_REFLECTION = {
    "getattr": Access.READ,
    "hasattr": Access.READ,
    "setattr": Access.WRITE,
    "delattr": Access.WRITE,
}
_COPYING_FUNCTIONS = ("replace", "dataclasses.replace", "evolve", "attr.evolve", "attrs.evolve")
_QUALIFIERS = pattern(rb"(?:\w+\.)*$")
_BEFORE_QUOTED_TYPE = pattern(rb"(?:\bcast\(\s*|\bbound\s*=\s*)$")
_LOOK_BACK = 200  # Bytes.


class PythonUsage(Usage):
    members = frozenset({"attribute", "dotted_name", "member_type"})
    wrappers = slots("parenthesized_expression")
    calls = slots("call.function decorator")
    containers = slots("subscript.value")
    implicit = pattern(r"__(?!init__)\w+__")
    writes = slots(
        """assignment.left augmented_assignment.left for_statement.left for_in_clause.left
        as_pattern_target named_expression.name delete_statement"""
    )
    groups = slots(
        "pattern_list tuple_pattern list_pattern list_splat_pattern expression_list tuple list"
    )
    types = slots("class_pattern.first")
    annotations = frozenset({"type"})
    declarations = slots(
        """parameters lambda_parameters typed_parameter.first dictionary_splat_pattern
        global_statement nonlocal_statement"""
    )
    imports = frozenset({"import_statement", "import_from_statement", "future_import_statement"})
    built_ins = frozenset(dir(builtins))
    types_are_values = True
    runs_class_bodies = True

    def special(self, name: Place) -> list[Occurrence] | None:
        if name.is_in({"keyword_argument.name"}):
            return [key(self._built_by(name.up.up.up.node), self.word(name), Form.ARGUMENT)]
        if name.is_in({"keyword_pattern.first"}):
            matched = name.up.beyond({"case_pattern"}).up.node
            return [member(self.instances(child(matched, 0)), self.word(name), access=Access.READ)]
        if name.field == "attribute" and name.up.up.is_in({"type_alias_statement.left"}):
            # The grammar takes `type(self).count = 0` for the definition of an alias.
            classes = followed_by(self.values(name.sibling("object")), f.CLASS)
            return [member(classes, self.word(name), access=Access.WRITE)]
        if any(each.field == "module_name" for each in name.outward()):
            return [Occurrence(Form.DECLARATION)]
        base = name.beyond({"attribute.attribute", "subscript.value"})
        if base.up.field == "superclasses" and base.type != "keyword_argument":
            chains = self.chains(name.beyond({"attribute.attribute"}), name)
            return [Occurrence(Form.NAME, access=Access.TYPE, chains=tuple(chains))]
        return None

    def quoted(self, string: Place, name: str, offset: int) -> Occurrence | None:
        literal = string.within({"string"})
        if literal is None:
            return None
        if literal.up.type == "expression_statement":
            return Occurrence(Form.COMMENT)
        if self._is_type(literal):
            qualifiers = _QUALIFIERS.search(self.source[string.node.start_byte : offset])
            steps = (qualifiers[0].decode() if qualifiers else "") + name
            return Occurrence(Form.NAME, access=Access.TYPE, chains=(tuple(steps.split(".")),))
        statement = literal.within({"expression_statement"})
        if statement and self.source.startswith(b"__all__", statement.node.start_byte):
            return Occurrence(Form.DECLARATION)
        function = literal.up.sibling("function")
        access = _REFLECTION.get(word(function, self.source)) if function else None
        if access and literal.position == 1 and self.word(string) == name:
            return member(self.values(child(literal.up.node, 0)), name, access=access)
        return None

    def looked_up_at(self, name: Place) -> int | None:
        function = name.within(_FUNCTIONS)
        if function is None:
            return None
        body = function.node.child_by_field_name("body")
        if body is None or name.node.start_byte < body.start_byte:  # A default or an annotation.
            return max(function.node.start_byte - 1, 0)
        is_global = any(
            word(each, self.source) == self.word(name)
            for statement in body.children
            if statement.type == "global_statement"
            for each in statement.named_children
        )
        return len(self.source) if is_global and name.field != "attribute" else None

    def _is_type(self, literal: Place) -> bool:
        start = literal.node.start_byte
        if _BEFORE_QUOTED_TYPE.search(self.source[max(start - _LOOK_BACK, 0) : start]):
            return True
        generic = literal.within({"generic_type", "subscript"})
        is_literal_type = generic and word(generic.node.children[0], self.source).endswith(
            "Literal"
        )
        return bool(literal.within(self.annotations)) and not is_literal_type

    def _built_by(self, call: Node) -> list[Chain]:
        """The object whose fields a call's keywords may name."""
        function = call.child_by_field_name("function")
        if function is None:
            return UNKNOWN_OWNER
        if word(function, self.source) in _COPYING_FUNCTIONS:
            return self.values(child(call.children[-1], 0))
        if self.source.endswith(b"._replace", 0, function.end_byte):
            return self.values(function.child_by_field_name("object"))
        return followed_by(self.values(function), f.INSTANCE)


USAGE = PythonUsage
