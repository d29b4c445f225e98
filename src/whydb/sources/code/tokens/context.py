"""The tokens that stand outside a definition, and yet decide what it means.

@header   A directive that governs every definition of its file.
@counted  A constant whose value depends on its place among its siblings.
"""

from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens.records import Token, mark
from whydb.sources.code.tokens.tokenizer import Tokenizer


def file_directives(tokenizer: Tokenizer, symbol: Symbol) -> list[Token]:
    root = tokenizer.root
    first_code = next((node for node in root.children if not node.is_extra), root)
    end = min(symbol.start, first_code.start_byte)
    if end == 0:
        return []
    headers = sorted(tokenizer.roles(0, end).nodes_with("header"), key=lambda n: n.start_byte)
    return [
        token
        for node in headers
        for token in tokenizer.between(node.start_byte, node.end_byte).code
    ]


def implied_value(tokenizer: Tokenizer, symbol: Symbol) -> list[Token]:
    """For a constant that takes its value from its place: the place, and the value above."""
    name = symbol.name_start
    counted = tokenizer.roles(name, name + 1).nodes_with("counted")
    node = next((each for each in counted if each.start_byte <= name < each.end_byte), None)
    if node is None or node.parent is None:
        return []
    above = [
        each
        for each in node.parent.named_children
        if not each.is_extra and each.start_byte <= node.start_byte
    ]
    values = [value for each in above if (value := each.child_by_field_name("value"))]
    given = tokenizer.between(values[-1].start_byte, values[-1].end_byte).code if values else []
    return [mark(len(above)), *given]
