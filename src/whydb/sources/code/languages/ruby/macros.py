"""Find what a call defines. In Ruby, imports, mixins, attributes and even classes are calls."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from whydb.sources.code import facts as f
from whydb.sources.code.chains import first_child, named_children, word
from whydb.sources.code.dialect import Accessor, Captured

if TYPE_CHECKING:
    from tree_sitter import Node

_LOADERS = ("require", "require_relative", "autoload", "load")
_MIXINS = ("include", "extend", "prepend")
# Each name that one of these takes is an attribute.
_READERS = ("attr", "attr_reader", "cattr_reader", "mattr_reader")
_WRITERS = """attr_accessor attr_writer cattr_accessor cattr_writer mattr_accessor mattr_writer
    class_attribute config_accessor thread_mattr_accessor""".split()  # noqa: SIM905
# The first name that one of these takes is an attribute.
_ASSOCIATIONS = ("attribute", "belongs_to", "has_one", "has_many", "has_and_belongs_to_many")
_DELEGATORS = ("delegate", "def_delegator", "def_delegators")
_METHOD_MAKERS = ("define_method", "define_singleton_method", "scope")
_TYPE_MAKERS = {
    "Struct.new": "class",
    "Data.define": "class",
    "Class.new": "class",
    "Module.new": "module",
}
# What their blocks define belongs to their receiver, or else to the class or module around them.
_EVALUATORS = """class_eval class_exec module_eval module_exec instance_eval included prepended
    extended class_methods concerning helpers with_options""".split()  # noqa: SIM905
_CONSTANTS = ("constant", "scope_resolution")
_MOST_OPTIONS = 8
_MAX_MAKER_BYTES = len("::Data.define")


def expand_call(call: Node, source: bytes) -> Iterator[Captured]:
    field = call.child_by_field_name
    name, receiver = _method_name(call, source), field("receiver")
    arguments = named_children(field("arguments"))
    if owner := evaluated_in(call, source):
        yield {"extend": field("block"), "owner": owner}
    elif name in _EVALUATORS:
        yield {"inline": field("block")}
    if kind_made_by(call, source):
        yield from _made_type(call, arguments)
    elif receiver is None and name in _LOADERS:
        yield {"import": call}
    elif receiver is None and name in _MIXINS:
        yield from ({"base": argument} for argument in arguments if argument.type != "self")
    elif receiver is None and (members := list(_members(call, name, arguments, source))):
        yield from members
        if name not in (*_READERS, *_WRITERS):  # The project may define such a macro itself.
            yield {"call": call}
    elif receiver and (method := _method_from_outside(call, receiver, arguments, source)):
        yield method
    elif name != "super":
        yield {"call": call}


def evaluated_in(call: Node, source: bytes) -> Node | None:
    """`Cart` in `Cart.class_eval do`, and in `refine Cart do`."""
    name, arguments = _method_name(call, source), call.child_by_field_name("arguments")
    owner = call.child_by_field_name("receiver") if name in _EVALUATORS else None
    if name == "refine" and arguments:
        owner = arguments.named_child(0)
    return owner if owner and owner.type in _CONSTANTS else None


def unfrozen(value: Node, source: bytes) -> Node:
    """The value without a `.freeze` after it."""
    receiver = value.child_by_field_name("receiver")
    return receiver if receiver and _method_name(value, source) == "freeze" else value


def kind_made_by(call: Node, source: bytes) -> str | None:
    """Whether a call such as `Struct.new` makes a class or a module."""
    method = call.child_by_field_name("method") if call.type == "call" else None
    if method is None or method.end_byte - call.start_byte > _MAX_MAKER_BYTES:
        return None
    maker = source[call.start_byte : method.end_byte].decode(errors="replace")
    return _TYPE_MAKERS.get(maker.removeprefix("::"))


def is_unnamed_type(call: Node, source: bytes) -> bool:
    """Whether a call makes a type that is neither put in a constant nor derived from at once."""
    if kind_made_by(call, source) is None:
        return False
    outer = call.parent
    if outer and _method_name(outer, source) == "freeze":
        outer = outer.parent
    left = outer and outer.child_by_field_name("left")
    is_named = outer and (outer.type == "superclass" or (left and left.type in _CONSTANTS))
    return not is_named


def _made_type(call: Node, arguments: list[Node]) -> Iterator[Captured]:
    yield {"inline": call.child_by_field_name("block")}
    for argument in arguments:
        if argument.type == "simple_symbol":
            yield {"define.field": argument, "name": argument}
        elif argument.type in _CONSTANTS:
            yield {"base": argument}


def _members(call: Node, macro: str, arguments: list[Node], source: bytes) -> Iterator[Captured]:
    names = [each for each in arguments if _is_plain_name(each)]
    if not names:
        return
    if macro in _READERS or macro in _WRITERS:
        yield from _each_defines("field", call, names)
    elif not _is_in_a_type(call, source):
        return
    elif macro in _ASSOCIATIONS:
        yield from _each_defines("field", call, names[:1])
    elif macro in _DELEGATORS:
        forwarded = (
            names if macro == "delegate" else [each for each in arguments[1:] if each in names]
        )
        is_renamed = macro == "def_delegator"
        yield from _each_defines("method", call, forwarded[-1:] if is_renamed else forwarded)
        yield from ({"call": each} for each in (forwarded[:1] if is_renamed else forwarded))
    elif macro in _METHOD_MAKERS and names[0] == arguments[0]:
        body = call.child_by_field_name("block") or first_child(call.children[-1], "lambda")
        if body or macro != "scope":
            yield {"define.method": call, "name": names[0], "body": body}
    elif macro == "alias_method" and len(names) == 2:
        yield {"field": names[0], "value": names[1]}


def _method_from_outside(
    call: Node, receiver: Node, arguments: list[Node], source: bytes
) -> Captured:
    """The match for `Cart.define_method(:name)`, also by way of `send`; else empty."""
    macro = _method_name(call, source)
    if macro in ("send", "__send__") and arguments:
        macro, arguments = plain_name(arguments[0], source), arguments[1:]
    is_definition = macro in _METHOD_MAKERS and macro != "scope" and receiver.type in _CONSTANTS
    if not (is_definition and arguments and _is_plain_name(arguments[0])):
        return {}
    body = call.child_by_field_name("block")
    return {"define.method": call, "name": arguments[0], "owner": receiver, "body": body}


def _each_defines(kind: str, call: Node, names: list[Node]) -> Iterator[Captured]:
    for name in names:
        yield {f"define.{kind}": call if len(names) == 1 else name, "name": name}


def _is_plain_name(node: Node) -> bool:
    if node.type == "string":
        return [each.type for each in node.named_children] == ["string_content"]
    return node.type == "simple_symbol"


def _is_in_a_type(call: Node, source: bytes) -> bool:
    outer = call.parent
    while outer and outer.type not in ("class", "module"):
        if evaluated_in(outer, source) or kind_made_by(outer, source):
            return True
        outer = outer.parent
    return outer is not None


def plain_name(node: Node, source: bytes) -> str:
    """A name, without the colon of a symbol."""
    return word(node, source).removeprefix(":") or "`:`"


def defined_name(node: Node, source: bytes) -> str:
    """`delegate :name, to: :owner, prefix: true` defines `owner_name`."""
    name = plain_name(node, source)
    options = _options(node, source)
    prefix = options.get("prefix", "false")
    if "to" not in options or prefix in ("false", "nil"):
        return name
    return f"{options['to'] if prefix == 'true' else prefix}_{name}"


def named_by_symbol(node: Node, source: bytes) -> f.Chain:
    """The method that a name in `alias_method`, or in a delegation, stands for; else empty."""
    call = node.parent and node.parent.parent
    macro = _method_name(call, source) if call and call.type == "call" else ""
    name = plain_name(node, source)
    if macro == "alias_method":
        return (name,)
    if macro not in _DELEGATORS or node.parent is None:
        return ()
    first = named_children(node.parent)[0]
    target = (
        _options(node, source).get("to", "") if macro == "delegate" else plain_name(first, source)
    )
    if target == "class":
        return (f.SELF, f.CLASS, name, f.CALL)
    receiver = (f.SELF, target) if target.startswith("@") else (target or f.UNKNOWN,)
    return (*receiver, name, f.CALL)


def accessors(node: Node, name: str, source: bytes) -> Iterator[Accessor]:
    """Those of an attribute, whose node is either its name or the whole call."""
    call = node if node.type == "call" else node.parent and node.parent.parent
    if call is None or call.type != "call" or node.type in ("assignment", "class", "module"):
        return
    macro = _method_name(call, source)
    if macro != "attr_writer":
        yield Accessor(name, result=(f.SELF, f"@{name}"))
    if macro in _WRITERS or macro in _ASSOCIATIONS or macro == "new":
        yield Accessor(f"{name}=", arguments=1)


def _options(argument: Node, source: bytes) -> dict[str, str]:
    """The keyword arguments beside an argument."""
    found: dict[str, str] = {}
    arguments = argument.parent
    if arguments is None or arguments.type != "argument_list":
        return found
    last_positions = range(arguments.named_child_count)[-_MOST_OPTIONS:]
    for pair in filter(None, map(arguments.named_child, last_positions)):
        key, value = pair.child_by_field_name("key"), pair.child_by_field_name("value")
        if key and value:
            found[plain_name(key, source)] = plain_name(value, source)
    return found


def _method_name(call: Node, source: bytes) -> str:
    method = call.child_by_field_name("method")
    return word(method, source) if method else ""
