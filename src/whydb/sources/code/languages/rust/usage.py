"""How Rust uses a name."""

import re

from whydb.kinds import Access
from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code.chains import first_child
from whydb.sources.code.facts import Chain
from whydb.sources.code.occurrences.places import Place, slots
from whydb.sources.code.occurrences.records import Definition, Form, Occurrence
from whydb.sources.code.occurrences.usage import (
    Usage,
    key,
    member,
    plain,
)

# Among a macro's tokens: the path or the fields before a name, and an assignment after it.
_RECEIVER = pattern(rb"(?:\w+(?:\.|::))*$")
_ASSIGNMENT = pattern(rb"\s*(?:[-+*/%|&^]|<<|>>)?=(?![=>])")
_SEPARATOR = pattern(r"\.|::")
_RECEIVERS: dict[str, Chain] = {"self": (f.SELF,), "Self": (f.SELF, f.CLASS)}
_LOOK_BACK = 200  # Bytes.

_IMPL_HEAD = pattern(r"(?:^|[;}])\s*(?:unsafe )?impl\b([^{;]*)", re.MULTILINE)
_OF_A_LANGUAGE_TRAIT = pattern(
    r"\b(?:(?:Add|Sub|Mul|Div|Rem|Bit(?:And|Or|Xor)|Sh[lr])(?:Assign)?|Neg|Not|(?:Index|Deref)(?:Mut)?"
    r"|Partial(?:Eq|Ord)|Drop|From|(?:Into)?(?:Iterator|Future)|Display|Debug)(?:<.*>)?\s+for\b"
)


class RustUsage(Usage):
    members = frozenset({"field_expression", "scoped_identifier", "scoped_type_identifier"})
    fields = frozenset({"field_expression"})
    wrappers = slots(
        """parenthesized_expression generic_function.function generic_type.type
        generic_type_with_turbofish.type"""
    )
    calls = slots("call_expression.function macro_invocation.macro")
    containers = slots("index_expression.first")
    writes = slots("assignment_expression.left compound_assignment_expr.left")
    groups = slots("tuple_expression")
    types = slots("struct_expression.name qualified_type.alias")
    declarations = slots("closure_parameters lifetime label attribute.first")
    imports = frozenset({"use_declaration", "extern_crate_declaration"})
    macro_bodies = frozenset({"macro_rule"})
    containers_are_pointers = True
    built_ins = frozenset(
        "Box Default Err Iterator None Ok Option Result Some String Vec drop".split()  # noqa: SIM905
    )

    def special(self, name: Place) -> list[Occurrence] | None:
        step, around = self.word(name), name.up
        if around.type == "token_tree":
            return [self._among_tokens(name)]
        if name.is_in({"field_initializer.field", "shorthand_field_initializer"}):
            field = key(self.instances(around.up.sibling("name")), step)
            return [field] if name.field else [field, plain(step)]
        if name.is_in({"field_pattern.name"}):
            owners = self.instances(around.sibling("type"))
            return [member(owners, step, access=Access.READ, form=Form.FIELD)]
        is_in_pattern = around.type.endswith("_pattern") or name.field == "pattern"
        if is_in_pattern and name.field not in ("type", "condition") and not step[0].isupper():
            return [Occurrence(Form.DECLARATION)]
        borrow = around.up.node
        is_lent = borrow.type == "reference_expression" and first_child(borrow, "mutable_specifier")
        if name.field == "field" and is_lent:
            owners = self.values(name.sibling("value"))
            return [member(owners, step, access=Access.WRITE, form=Form.FIELD)]
        return None

    def quoted(self, string: Place, name: str, offset: int) -> Occurrence | None:
        """`"{LIMIT}"` in a format string."""
        is_in_braces = self.source.startswith(
            (f"{{{name}}}".encode(), f"{{{name}:".encode()), offset - 1
        )
        return plain(name)._replace(is_in_macro=True) if is_in_braces else None

    def _among_tokens(self, name: Place) -> Occurrence:
        start, end = name.node.start_byte, name.node.end_byte
        before = self.source[max(start - _LOOK_BACK, 0) : start]
        found = _RECEIVER.search(before)
        written = found[0] if found else b""
        first, *rest = _SEPARATOR.split(written.decode() + self.word(name))
        chain = (*_RECEIVERS.get(first, (first,)), *rest)
        if before.removesuffix(written).rstrip().endswith((b".", b"::")):
            chain = (f.UNKNOWN, *chain)
        access = Access.READ
        if self.source.startswith((b"(", b"!(", b"![", b"! {"), end):
            access = Access.CALL
        elif rest and _ASSIGNMENT.match(self.source, end):
            access = Access.WRITE
        is_field = before.endswith(b".") and access is not Access.CALL
        return Occurrence(
            Form.FIELD if is_field else Form.NAME,
            access=access,
            chains=(chain,),
            is_qualifier=self.source.startswith(b"::", end),
            is_in_macro=True,
        )

    @classmethod
    def is_called_implicitly(cls, symbol: Definition) -> bool:
        heads = _IMPL_HEAD.findall(symbol.text_before) if symbol.is_member else []
        return bool(heads and _OF_A_LANGUAGE_TRAIT.search(heads[-1]))


USAGE = RustUsage
