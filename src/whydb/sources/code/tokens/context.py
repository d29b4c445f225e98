"""The tokens that stand outside a definition, and yet decide what it means.

@header      A directive that governs every definition of its file.
@governs     Its other children govern a definition inside it: the type of `int a, b`.
@conditional The @condition attributes before it govern every definition inside it.
@label       It governs the @labelled siblings after it, up to the next label.
@default     A label that says the same as none.
@modifier    A call among @members that governs those which it names: Ruby's `private :pay`.
@counted     A constant whose value depends on its place among all its siblings.
@successor   A constant that is one more than the one before, back to the last with a value.
@value       The value of a constant, where the grammar gives the constant no `value` field.
"""

from bisect import bisect_left
from collections.abc import Set
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens.records import Token, mark
from whydb.sources.code.tokens.rules import Roles
from whydb.sources.code.tokens.tokenizer import Tokenizer

_SEPARATORS = frozenset({",", ";", "(", ")"})


class _Place(NamedTuple):
    """Where a constant stands in its list."""

    position: int
    last_value: list[Node]  # Of the nearest constant that spells one out; that may be itself.
    steps_from_value: int


class _Visibility(NamedTuple):
    """What the statements of one body say of the definitions in it."""

    labels: list[Node]
    modifiers: dict[str, list[Token]]  # By the name that they apply to.


class Context:
    """What it learns of a node is kept, so that a long list of definitions is read only once."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._shared: dict[tuple[int, str], list[Token]] = {}
        self._conditions: dict[int, list[Token]] = {}
        self._places: dict[int, dict[int, _Place]] = {}
        self._visibilities: dict[int, _Visibility] = {}

    def of(self, symbol: Symbol) -> list[Token]:
        tokens = list(self.headers)
        roles = self._tokenizer.roles(symbol.name_start, symbol.name_end)
        for parent, node in pairwise(self._tokenizer.path_to(symbol.name_start, symbol.name_end)):
            own = roles.of(node)
            if "governs" in roles.of(parent) and _exceeds(parent, symbol):
                tokens += self._shared_with_siblings(parent, node)
            if "conditional" in own and _exceeds(node, symbol):
                tokens += self._conditions_before(parent, node)
            if own & {"counted", "successor"}:
                tokens += self._implied_value(parent, node, own)
            if "labelled" in own:
                tokens += self._label_before(parent, node)
            if "members" in roles.of(parent) and node.start_byte >= symbol.start:
                short_name = symbol.name.rpartition(".")[2]
                tokens += self._visibility(parent).modifiers.get(short_name, [])
        return tokens

    @cached_property
    def headers(self) -> list[Token]:
        root = self._tokenizer.root
        first_code = next((node for node in root.children if not node.is_extra), root)
        if first_code.start_byte == 0:
            return []
        roles = self._tokenizer.roles(0, first_code.start_byte)
        return self._tokens_of(roles.starting_in("header", 0, first_code.start_byte))

    def _shared_with_siblings(self, parent: Node, node: Node) -> list[Token]:
        """All of the parent but the definition and the others of its kind."""
        key = (parent.id, node.type)
        children = self._tokenizer.children(parent)
        if key not in self._shared:
            others = [each for each in children if each.type not in {node.type, *_SEPARATORS}]
            self._shared[key] = self._tokens_of(others)
        if parent.child_by_field_name("value") and parent.child_by_field_name("name"):
            # In `a, b = 1, 2`, a name's place says which value it has.
            names = parent.children_by_field_name("name")
            return [*self._shared[key], mark(sum(n.start_byte < node.start_byte for n in names))]
        return self._shared[key]

    def _conditions_before(self, parent: Node, node: Node) -> list[Token]:
        if node.id not in self._conditions:
            siblings = self._tokenizer.children(parent)
            position = bisect_left(siblings, node.start_byte, key=lambda each: each.start_byte)
            conditions = []
            for sibling in map(siblings.__getitem__, reversed(range(position))):
                own = self._tokenizer.roles(sibling.start_byte, sibling.start_byte + 1).of(sibling)
                if "condition" in own:
                    conditions.append(sibling)
                elif not own & {"attribute", "comment"}:
                    break
            self._conditions[node.id] = self._tokens_of(conditions)
        return self._conditions[node.id]

    def _implied_value(self, parent: Node, node: Node, roles: Set[str]) -> list[Token]:
        if parent.id not in self._places:
            sibling_roles = self._tokenizer.roles(parent.start_byte, parent.end_byte)
            self._places[parent.id] = _places_in(parent, node.type, sibling_roles)
        place = self._places[parent.id][node.id]
        count = mark(place.position if "counted" in roles else place.steps_from_value)
        return [count, *self._tokens_of(place.last_value)]

    def _label_before(self, body: Node, node: Node) -> list[Token]:
        labels = self._visibility(body).labels
        position = bisect_left(labels, node.start_byte, key=lambda label: label.start_byte)
        if position == 0:
            return []
        label = labels[position - 1]
        is_default = "default" in self._tokenizer.roles(label.start_byte, label.end_byte).of(label)
        return [] if is_default else self._tokens_of([label])

    def _visibility(self, body: Node) -> _Visibility:
        if body.id not in self._visibilities:
            roles = self._tokenizer.roles(body.start_byte, body.end_byte)
            found = _Visibility(labels=[], modifiers={})
            for statement in self._tokenizer.children(body):
                if "label" in roles.of(statement):
                    found.labels.append(statement)
                elif "modifier" in roles.of(statement):
                    modifier, *arguments = self._tokens_of([statement])
                    for argument in arguments:
                        found.modifiers.setdefault(argument.text.lstrip(":`"), []).append(modifier)
            self._visibilities[body.id] = found
        return self._visibilities[body.id]

    def _tokens_of(self, nodes: list[Node]) -> list[Token]:
        tokens = (token for node in nodes for token in self._tokenizer.of_node(node).code)
        return [token for token in tokens if not token.is_mark]


def _exceeds(node: Node, symbol: Symbol) -> bool:
    return node.start_byte < symbol.start or node.end_byte > symbol.end


def _places_in(parent: Node, constant_type: str, roles: Roles) -> dict[int, _Place]:
    places = {}
    last_value: list[Node] = []
    steps = 0
    constants = (
        each
        for each in parent.named_children
        if each.type == constant_type and "comment" not in roles.of(each)
    )
    for position, constant in enumerate(constants):
        steps += 1
        if value := _written_value(constant, roles):
            last_value, steps = value, 0
        places[constant.id] = _Place(position, last_value, steps_from_value=steps)
    return places


def _written_value(constant: Node, roles: Roles) -> list[Node]:
    """With its type, if it has one. Empty if the constant spells out no value."""
    if value := constant.child_by_field_name("value"):
        return [*constant.children_by_field_name("type"), value]
    return roles.starting_in("value", constant.start_byte, constant.end_byte)
