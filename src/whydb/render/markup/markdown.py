"""Render Markdown."""

from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from whydb.render.markup import elements
from whydb.render.markup.elements import Content, Element, TooLargeError

_BOXES = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}
_DEEPEST = 100  # At this level the parser drops the rest of the text.


def rendered(path: str, text: str) -> list[Content]:
    tokens, lines = _parser().parse(text), text.split("\n")
    for token in tokens:
        if token.level >= _DEEPEST - 1:
            raise TooLargeError
        if token.type == "definition" and token.map:
            token.content = "\n".join(lines[slice(*token.map)])
    return _children(SyntaxTreeNode(tokens), path)


@cache
def _parser() -> MarkdownIt:
    options = {"maxNesting": _DEEPEST, "inline_definitions": True}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"])


def _children(node: SyntaxTreeNode, path: str) -> list[Content]:
    return [content for child in node.children for content in _contents(child, path)]


def _contents(node: SyntaxTreeNode, path: str) -> list[Content]:
    line = node.map[0] + 1 if node.map else None
    match node.type:
        case "text" | "html_inline":
            return [node.content]
        case "softbreak":
            return ["\n"]
        case "inline":
            return _children(node, path)
        case "paragraph" if node.parent and node.parent.type == "list_item":
            words = _with_box(_children(node, path))
            return words if node.hidden else [Element("p", tuple(words), line=line)]
        case "code_inline":
            return [Element("code", (node.content,))]
        case "fence" | "code_block":
            language = node.info.strip("{} ").partition(" ")[0]
            return [elements.code_block(node.content, language, line=line)]
        case "html_block" | "definition":
            return [elements.as_written(node.content, line=line)]
        case "link":
            return [elements.link(str(node.attrs["href"]), _children(node, path), in_file=path)]
        case "image":
            return [elements.image(node.content or str(node.attrs["src"]))]
    start = int(node.attrs["start"]) if "start" in node.attrs else None
    return [Element(node.tag, tuple(_children(node, path)), line=line, start=start)]


def _with_box(words: list[Content]) -> list[Content]:
    first = words[0] if words else None
    if isinstance(first, str) and first[:4] in _BOXES:
        return [_BOXES[first[:4]] + first[4:], *words[1:]]
    return words
