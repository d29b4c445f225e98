"""How Ruby uses a name."""

from whydb.kinds import Access
from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code.chains import word
from whydb.sources.code.languages.ruby import macros
from whydb.sources.code.occurrences.places import Place, slots
from whydb.sources.code.occurrences.records import Form, Occurrence
from whydb.sources.code.occurrences.usage import (
    UNKNOWN_OWNER,
    Usage,
    member,
    plain,
)

_VISIBILITIES = ("private", "protected", "public")
_LOADING_CALLS = ("require", "require_relative", "load")
_SENDING_CALLS = ("send", "public_send", "__send__")


class RubyUsage(Usage):
    names = frozenset({"constant", "instance_variable", "class_variable", "global_variable"})
    members = frozenset({"call", "scope_resolution"})
    member_calls = slots("call.method")
    containers = slots("element_reference.object")
    implicit = pattern(
        r"\W+|to_(?:s|str|a|ary|hash|proc)|coerce|method_missing|included|extended|inherited"
    )
    writes = slots("assignment.left operator_assignment.left")
    groups = slots("left_assignment_list destructured_left_assignment rest_assignment")
    types = slots("superclass exceptions")
    declarations = slots(
        """method_parameters block_parameters lambda_parameters destructured_parameter
        exception_variable for.pattern"""
    )
    types_are_values = True
    has_hidden_receivers = True
    fields_are_called = True

    def special(self, name: Place) -> list[Occurrence] | None:
        if name.type == "class_variable":
            access = Access.WRITE if name.beyond(self.groups).is_in(self.writes) else Access.READ
            return [member([(f.SELF,)], self.word(name), access=access)]
        if name.is_in({"call.method"}) and name.up.beyond(self.groups).is_in(self.writes):
            owners = self.values(name.sibling("receiver"))
            step = self.word(name)
            field = member(owners, step, access=Access.WRITE, form=Form.FIELD)
            return [field, member(owners, f"{step}=", access=Access.WRITE)]
        return None

    def quoted(self, string: Place, name: str, offset: int) -> Occurrence | None:
        if string.type == "hash_key_symbol":
            is_shorthand = string.up.type == "pair" and not string.sibling("value")
            return plain(name) if is_shorthand else Occurrence(Form.DECLARATION)
        if string.is_in({"block_argument"}):  # `map(&:name)`
            return member(UNKNOWN_OWNER, self.word(string)[1:], access=Access.CALL)
        call = string.up.up.sibling("method")
        if call and word(call, self.source) in _LOADING_CALLS:
            return Occurrence(Form.DECLARATION)
        method = string.up.sibling("method") if string.type == "simple_symbol" else None
        called = word(method, self.source) if method else ""
        if called in _SENDING_CALLS and string.is_first:
            receiver = string.up.sibling("receiver")
            owners = self.values(receiver) if receiver else [(f.SELF,)]
            return member(owners, self.word(string)[1:], access=Access.CALL)
        is_declared = called in _VISIBILITIES or self._is_defined_by_a_macro(string)
        return Occurrence(Form.DECLARATION) if is_declared else None

    def _is_defined_by_a_macro(self, symbol: Place) -> bool:
        call = symbol.up.up
        if call.type != "call":
            return False
        matches = macros.expand_call(call.node, self.source)
        return any(symbol.node in (each.get("name"), each.get("field")) for each in matches)

    @staticmethod
    def spellings(name: str, is_field: bool) -> set[str]:
        """An accessor and its variable are one field. A variable alone has no other name."""
        return {name, f"@{name}"} if is_field and not name.startswith("@") else {name}


USAGE = RubyUsage
