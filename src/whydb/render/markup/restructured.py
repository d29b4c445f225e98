"""Render reStructuredText. Sphinx's directives and roles are shown by their names and content."""

import textwrap
from functools import cached_property
from threading import Lock

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, directives

from whydb.patterns import pattern
from whydb.render.markup import elements
from whydb.render.markup.elements import Content, Element, TooLargeError

_SETTINGS = {
    "file_insertion_enabled": False,  # A document must not read other files, or the web.
    "raw_enabled": False,
    "syntax_highlight": "none",
    "report_level": 5,  # Nothing is printed.
    "halt_level": 5,
}
_TAGS = {
    "paragraph": "p",
    "emphasis": "em",
    "title_reference": "em",
    "strong": "strong",
    "rubric": "h4",
    "literal": "code",
    "bullet_list": "ul",
    "enumerated_list": "ol",
    "list_item": "li",
    "block_quote": "blockquote",
    "definition_list": "dl",
    "term": "dt",
    "definition": "dd",
    "field_list": "dl",
    "field_name": "dt",
    "field_body": "dd",
    "option_list": "dl",
    "option_group": "dt",
    "description": "dd",
    "footnote": "blockquote",
    "citation": "blockquote",
    "footnote_reference": "sup",
    "label": "sup",
    "superscript": "sup",
    "subscript": "sub",
    "line": "p",
    "caption": "p",
    "transition": "hr",
    "table": "table",
    "thead": "thead",
    "tbody": "tbody",
    "row": "tr",
    "entry": "td",
}
_DIRECTIVE = pattern(r"(?s)\.\. +(?P<name>[\w:.+-]+?) ?::(?P<argument>[^\n]*)\n?(?P<body>.*)")
_OPTIONS = pattern(r"(?m)(?:^:[\w-]+:.*(?:\n +\S.*)*\n?)*")
_ROLE = pattern(r"(?s):(?P<name>[\w:.+-]+):`(?P<text>.*?)(?:\s+<(?P<target>[^<>]*)>)?`")
_CODE_DIRECTIVES = ("code", "code-block", "sourcecode", "doctest", "testcode")
# docutils would hide their text, or keep a role for later documents. Its `class` is not Sphinx's.
_WITHHELD_DIRECTIVES = ("class", "contents", "meta", "role", "title")
_UNRENDERED_DIRECTIVES = (
    "contents",
    "csv-table",
    "include",
    "literalinclude",
    "meta",
    "raw",
    "role",
    "title",
    "toctree",
)
_LABEL = pattern(r"\.\. _\S+:\s*")
_MOST_SUBSTITUTED = 50_000  # Characters in a document. Definitions may multiply one another.
_PROSE_ROLES = ("ref", "term", "guilabel", "menuselection", "dfn", "abbr")
_PARSING = Lock()  # docutils keeps state in its classes.


def rendered(path: str, text: str) -> list[Content]:
    return _Renderer(path, text).contents()


def _parsed(path: str, text: str) -> nodes.document:
    settings = frontend.get_default_settings(Parser)
    vars(settings).update(_SETTINGS)
    if any(len(line) > settings.line_length_limit for line in text.expandtabs().split("\n")):
        raise TooLargeError
    document = utils.new_document(path, settings)
    with _PARSING:
        # The table is the whole process's, and nothing public takes an entry out of it again.
        table = vars(directives)["_directives"]
        before = dict(table)
        table.update(dict.fromkeys(_WITHHELD_DIRECTIVES))
        try:
            Parser().parse(text, document)
        finally:
            table.clear()
            table.update(before)
    return document


class _Renderer:
    """Of a document, or of the content of one directive in it."""

    def __init__(
        self, path: str, text: str, *, lines_above: int = 0, outer: "_Renderer | None" = None
    ) -> None:
        self._path, self._lines_above, self._outer = path, lines_above, outer
        self._top: _Renderer = outer._top if outer else self
        self._document = _parsed(path, text)
        self._substituted = 0
        self._substituting: set[str] = set()

    def contents(self) -> list[Content]:
        return self._children(self._document)

    def _children(self, node: nodes.Element) -> list[Content]:
        return [content for child in node.children for content in self._contents(child)]

    def _contents(self, node: nodes.Node) -> list[Content]:
        if not isinstance(node, nodes.Element):
            return [node.astext().encode(errors="replace").decode()]  # `unicode` makes surrogates.
        line = self._line_of(node)
        match node:
            case nodes.title():
                return [self._title(node, line)]
            case nodes.literal_block() | nodes.doctest_block() | nodes.math_block():
                classes = [each for each in node["classes"] if each != "code"]
                return [elements.code_block(node.astext(), "".join(classes[:1]), line=line)]
            case nodes.reference():
                return [elements.link(self._url(node), self._children(node), in_file=self._path)]
            case nodes.image():
                return [elements.image(node.get("alt") or node["uri"])]
            case nodes.comment() | nodes.substitution_definition():
                return [elements.as_written(node.rawsource or node.astext(), line=None)]
            case nodes.target() if _says_more_than_a_label(node):
                return [elements.as_written(node.rawsource, line=line)]
            case nodes.substitution_reference():
                return self._top._substitution(node)
            case nodes.problematic():
                return [self._role(node.astext())]
            case nodes.system_message():
                return self._refused(node, line)
            case nodes.Admonition():
                return [_box(node.tagname.capitalize(), self._children(node), line=line)]
        if node.tagname not in _TAGS:
            return self._children(node)
        children = tuple(self._children(node))
        return [Element(_TAGS[node.tagname], children, line=line, start=node.get("start"))]

    def _substitution(self, node: nodes.substitution_reference) -> list[Content]:
        name = self._document.substitution_names.get(node["refname"].lower(), "")
        definition = self._document.substitution_defs.get(name)
        is_spent = self._substituted > _MOST_SUBSTITUTED
        if definition is None or is_spent or name in self._substituting:
            return [f"|{node.astext()}|"]
        self._substituted += len(definition.rawsource)
        self._substituting.add(name)
        contents = self._children(definition)
        self._substituting.remove(name)
        return contents

    def _line_of(self, node: nodes.Element) -> int | None:
        line = node.get("line") or node.line
        return line + self._lines_above if line and not isinstance(node, nodes.Inline) else None

    def _title(self, node: nodes.title, line: int | None) -> Element:
        words = tuple(self._children(node))
        if isinstance(node.parent, nodes.table):
            return Element("caption", words)
        level, section = 0, node.parent
        while isinstance(section, nodes.section):
            level, section = level + 1, section.parent
        if not level:
            return Element("p", (Element("strong", words),))
        return Element(f"h{min(level, 6)}", words, line=line and line - 1)  # Above its underline.

    @cached_property
    def _anonymous_urls(self) -> dict[nodes.reference, str | None]:
        """Anonymous links and targets pair up in their order, if there are as many of each."""
        links = [each for each in self._document.findall(nodes.reference) if each.get("anonymous")]
        targets = [each for each in self._document.findall(nodes.target) if each.get("anonymous")]
        if len(links) != len(targets):
            return {}
        return {link: target.get("refuri") for link, target in zip(links, targets, strict=True)}

    def _url(self, node: nodes.reference) -> str | None:
        if node.get("anonymous"):
            return self._anonymous_urls.get(node)
        name = node.get("refname", "")
        target = self._document.ids.get(self._document.nameids.get(name) or "")
        if isinstance(target, nodes.section):
            return f"#{name}"
        if target is None and self._outer:
            return self._outer._url(node)
        url: str | None = node.get("refuri") or (None if target is None else target.get("refuri"))
        return url

    def _role(self, written: str) -> Content:
        role = _ROLE.fullmatch(written)
        if role is None:
            return written
        if role["name"] == "doc":
            page = (role["target"] or role["text"]).lstrip("/")
            is_relative = page == (role["target"] or role["text"]) and ":" not in page
            return elements.link(
                f"{page}.rst" if is_relative else None, [role["text"]], in_file=self._path
            )
        if role["name"] in _PROSE_ROLES:
            return Element("em", (role["text"],))
        return Element("code", (role["text"].lstrip("~!."),))

    def _refused(self, message: nodes.system_message, line: int | None) -> list[Content]:
        """docutils hands back the blocks that it cannot read, such as unknown directives."""
        blocks = [x.astext() for x in message.children if isinstance(x, nodes.literal_block)]
        if not blocks or message["level"] < 2 or _is_about_its_title(message, blocks[0]):
            return []  # What it complains of is in the tree too.
        directive = _DIRECTIVE.fullmatch(blocks[0])
        if directive is None or directive["name"] in _UNRENDERED_DIRECTIVES or line is None:
            return [elements.as_written(blocks[0], line=line)]
        body = textwrap.dedent(directive["body"])
        name, argument = directive["name"], directive["argument"].strip()
        if name in _CODE_DIRECTIVES:
            code = _OPTIONS.sub("", body, count=1).lstrip("\n")
            return [elements.code_block(code, argument, line=line)]
        text = _OPTIONS.sub("", body, count=1)
        options = body.removesuffix(text)
        above = line + options.count("\n")
        inside = _Renderer(self._path, text, lines_above=above, outer=self).contents()
        if options:
            inside.insert(0, elements.as_written(options, line=None))
        return [_box(f"{name} {argument}".strip(), inside, line=line)]


def _says_more_than_a_label(target: nodes.target) -> bool:
    """A target within a line has its words in the text around it."""
    is_block = not isinstance(target.parent, nodes.TextElement)
    return is_block and not _LABEL.fullmatch(target.rawsource)


def _is_about_its_title(message: nodes.system_message, block: str) -> bool:
    """A title with a short underline is read all the same, and the complaint follows it."""
    section = message.parent
    if not isinstance(section, nodes.section) or not isinstance(section[0], nodes.title):
        return False
    return section[0].rawsource.strip() in map(str.strip, block.split("\n")[:2])


def _box(label: str, contents: list[Content], *, line: int | None) -> Element:
    return Element("box", (Element("label", (label,)), *contents), line=line)
