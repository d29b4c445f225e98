"""Make a note's header say something else, by changing only the values that differ."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeVar

from whydb.actions.notes import splices, yaml_nodes
from whydb.actions.notes.splices import Splice
from whydb.actions.notes.yaml_nodes import Node, Shape, Value
from whydb.errors import InputError
from whydb.kinds import CheckType, EdgeType
from whydb.sources.notes.file_format import own_keys
from whydb.sources.notes.records import Pin, WrittenNote

T = TypeVar("T")

_SCALARS = ("kind", "status", "tier", "confirmed")
_TYPES: dict[str, Sequence[str]] = {"edges": tuple(EdgeType), "checks": tuple(CheckType)}


def edited(
    source: str, old: WrittenNote, new: WrittenNote, *, repins: bool, title_in_header: bool
) -> tuple[str, tuple[str, ...]]:
    """The new text, and the user's own keys and comments that went with dropped items.

    `repins` says that each pin of `new` takes the place of one of `old`, whatever its ref.
    """
    header = _HeaderText(source)
    root = header.root
    for name in ("title", *_SCALARS) if title_in_header else _SCALARS:
        if getattr(old, name) != getattr(new, name):
            header.set_field(name, str(getattr(new, name)))
    if old.anchors != new.anchors:
        _edit_anchors(header, old.anchors, new.anchors)
    for name, types in _TYPES.items():
        if getattr(old, name) != getattr(new, name):
            items = tuple(entry.as_mapping() for entry in getattr(new, name))
            dropped = _dropped(getattr(old, name), getattr(new, name))
            entries_of = partial(_typed_values, types=types)
            header.edit_list(name, items, len(getattr(old, name)), dropped, entries_of)
    if old.pins != new.pins:
        _edit_pins(header, old.pins, new.pins, repins)
    if label := yaml_nodes.changed_alias(root, header.root):
        raise InputError(
            f"Nothing was written, as the alias `*{label}` would change too. "
            "Write its value in its place first."
        )
    lost = Counter(_own_text(source, root)) - Counter(_own_text(header.source, header.root))
    return header.source, tuple(lost)


class _HeaderText:
    """The text and its nodes. A change makes the nodes from before it useless."""

    def __init__(self, source: str) -> None:
        self.source, self.root = source, yaml_nodes.parse(source)

    def apply(self, changes: Iterable[Splice]) -> None:
        if (source := splices.applied(self.source, changes)) != self.source:
            self.source, self.root = source, yaml_nodes.parse(source)

    def field(self, name: str) -> Node:
        node = self.root.child(name)
        assert node is not None
        return node

    def set_field(self, name: str, value: Value) -> None:
        if node := self.root.child(name):
            self.apply(splices.replace(self.source, node, value))
        else:
            self.apply(splices.add_keys(self.source, self.root, {name: value}))

    def make_list(self, name: str) -> None:
        if self.field(name).shape is not Shape.LIST:
            self.apply(splices.make_list(self.source, self.field(name)))

    def edit_list(
        self,
        name: str,
        items: tuple[Value, ...],
        old_length: int,
        dropped: Sequence[int],
        entries_of: Callable[[Node], list[Node]],
    ) -> None:
        """`items` is the whole new list: the old entries that stay, and then the new ones."""
        node = self.root.child(name)
        if node is None or node.is_blank or node.shape is Shape.ALIAS:
            self.set_field(name, items)
            return
        if dropped and len(entries_of(node)) != old_length:
            raise InputError(f"Nothing was written, as `{name}` has an alias. Edit it by hand.")
        if added := items[old_length - len(dropped) :]:
            self.make_list(name)
            self.apply(splices.append(self.source, self.field(name), added))
        for position in reversed(dropped):
            self._remove(self.field(name), position, entries_of)

    def _remove(self, field: Node, position: int, entries_of: Callable[[Node], list[Node]]) -> None:
        """With whatever it leaves empty. A field stays if it is the last, or has a comment."""
        node = entries_of(field)[position]
        while node is not field and node.parent and len(entries_of(node.parent)) == 1:
            if node.parent is field and self._must_stay(field):
                break
            node = node.parent
        if node is field and len(self.root.children) == 1:
            self.apply(splices.replace(self.source, field, ()))
        else:
            self.apply(splices.remove(self.source, node))

    def _must_stay(self, field: Node) -> bool:
        key_line = self.source[field.entry_start :].partition("\n")[0]
        return "#" in key_line or len(self.root.children) == 1


def _dropped(old: Sequence[T], new: Sequence[T]) -> list[int]:
    """The positions to take out of `old`, so that `new` starts with the rest."""
    dropped: list[int] = []
    for position, item in enumerate(old):
        kept = position - len(dropped)
        if kept == len(new) or new[kept] != item:
            dropped.append(position)
    return dropped


def _items(node: Node) -> list[Node]:
    """One value may stand for a list of one."""
    return node.children if node.shape is Shape.LIST else [node]


def _anchors(node: Node) -> list[Node]:
    return [item for item in _items(node) if item.shape is Shape.ALIAS or item.text.strip()]


def _typed_values(node: Node, types: Sequence[str]) -> list[Node]:
    """One item may hold several, as `- guarded_by: [a, b]` does."""
    if node.shape not in (Shape.LIST, Shape.MAPPING):
        return [node]
    own = own_keys([child.name for child in node.children], types)
    children = (child for child in node.children if child.name not in own)
    return [value for child in children for value in _typed_values(child, types)]


def _own_text(source: str, root: Node) -> Iterator[str]:
    """The user's own keys in pins, edges and checks, with their values; and all comments."""
    for name in ("pins", *_TYPES):
        field = root.child(name)
        for item in _items(field) if field else ():
            keys = {child.name for child in item.children}
            own = keys - set(Pin._fields) if name == "pins" else own_keys(keys, _TYPES[name])
            for child in item.children:
                if child.name in own:
                    yield " ".join(source[child.entry_start : child.end].split())
    yield from yaml_nodes.comments(source, root)


def _edit_anchors(header: _HeaderText, old: tuple[str, ...], new: tuple[str, ...]) -> None:
    node = header.root.child("anchors")
    if node and node.shape is Shape.SCALAR and node.text:  # One text, with commas between them.
        fits = new and not any("," in anchor for anchor in new)
        header.set_field("anchors", _joined(node.text, new) if fits else new)
    else:
        header.edit_list("anchors", new, len(old), _dropped(old, new), _anchors)


def _joined(written: str, anchors: Sequence[str]) -> str:
    """The anchors that stay keep the spaces around them."""
    pieces = [piece for piece in written.split(",") if piece.strip()]
    dropped = _dropped([piece.strip() for piece in pieces], anchors)
    kept = [piece for position, piece in enumerate(pieces) if position not in dropped]
    return ", ".join(filter(None, [",".join(kept).strip(), *anchors[len(kept) :]]))


def _edit_pins(header: _HeaderText, old: Sequence[Pin], new: Sequence[Pin], repins: bool) -> None:
    old_refs, new_refs = [pin.ref for pin in old], [pin.ref for pin in new]
    dropped = [] if repins or _differ_in_one(old_refs, new_refs) else _dropped(old_refs, new_refs)
    kept = [position for position in range(len(old)) if position not in dropped]
    changed = {
        position: pin for position, pin in zip(kept, new, strict=False) if pin != old[position]
    }
    if changed and header.field("pins").shape is not Shape.ALIAS:
        _update_pins(header, old, changed)
    header.edit_list("pins", tuple(pin.as_mapping() for pin in new), len(old), dropped, _items)


def _differ_in_one(old: Sequence[str], new: Sequence[str]) -> bool:
    return len(old) == len(new) and sum(a != b for a, b in zip(old, new, strict=True)) == 1


def _update_pins(header: _HeaderText, old: Sequence[Pin], changed: Mapping[int, Pin]) -> None:
    """All in one pass over the text, as a note may have hundreds of pins."""

    def nodes() -> list[Node]:
        items = _items(header.field("pins"))
        return [items[position] for position in changed]

    if header.field("pins").shape is Shape.SCALAR:
        header.make_list("pins")
    header.apply(
        splice for node in nodes() for splice in splices.make_mapping(header.source, node, "ref")
    )
    header.apply(
        splice
        for node, (position, pin) in zip(nodes(), changed.items(), strict=True)
        for splice in _set_facts(header.source, node, old[position], pin)
    )
    # One from each pin at a time, since neighbours in brackets share a comma.
    while outdated := [
        fact
        for node, (position, pin) in zip(nodes(), changed.items(), strict=True)
        if (fact := _outdated_fact(node, old[position], pin))
    ]:
        header.apply(
            splice
            for fact in outdated
            for splice in splices.remove(header.source, fact, keep_comment=True)
        )


def _set_facts(source: str, node: Node, old: Pin, new: Pin) -> Iterator[Splice]:
    missing = {}
    for name, fact in new.as_mapping().items():
        written = node.child(name)
        if written is None:
            missing[name] = fact
        elif written.shape is Shape.LIST and isinstance(fact, tuple):
            for item, word in zip(written.children, fact, strict=False):
                if item.text != word:
                    yield from splices.replace(source, item, word)
            yield from splices.append(source, written, fact[len(written.children) :])
        elif getattr(old, name) != fact or written.text == f"ref:{fact}":  # From `- ref:a.py`.
            yield from splices.replace(source, written, fact)
    yield from splices.add_keys(source, node, missing)


def _outdated_fact(node: Node, old: Pin, new: Pin) -> Node | None:
    for name in sorted(old.as_mapping().keys() - new.as_mapping().keys()):
        if written := node.child(name):
            return written
    words = node.child("words")
    return words.children[-1] if words and len(words.children) > len(new.words) else None
