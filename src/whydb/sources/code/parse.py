"""Parse one file of code into its symbols, comments and facts."""

from tree_sitter import Node

from whydb import limits
from whydb.sources.code import captures, syntax
from whydb.sources.code.comments import Comments
from whydb.sources.code.dialect import dialect_of
from whydb.sources.code.extract import Extractor
from whydb.sources.code.languages import Language
from whydb.sources.code.outline import Outline
from whydb.sources.code.records import Code
from whydb.sources.files.text import Flaw


def parse_code(language: Language, text: str) -> Code:
    """Broken input gives what could be read, and a flaw."""
    dialect, source = dialect_of(language.name), text.encode(errors="replace")
    prepared = dialect.prepare(source)
    try:
        root = syntax.parse(language, prepared).root_node
        matches, comment_nodes = captures.find(
            syntax.query(language, language.query), root, dialect, source
        )
    except syntax.TooSlowError:
        message = f"Parsing took over {limits.PARSE_SECONDS} s, so the file has no symbols."
        return Code((), "", (), (Flaw(None, message),))
    comments = Comments(comment_nodes, source)
    outline = Outline(dialect, source, prepared, comments)
    extractor = Extractor(dialect, source, outline)
    facts = extractor.run(matches)
    flaws = extractor.flaws
    strict = dialect.reports_errors and prepared == source
    if root.has_error and (strict or _garbled_bytes(root) > len(source) // 4):
        message = f"Not understood as {language.name}; symbols near this line may be missing."
        flaws.append(Flaw(_first_error(root).start_point[0] + 1, message))
    doc = dialect.docstring(root, source) or comments.opening()
    return Code(tuple(outline.symbols), doc, tuple(comments.todos()), tuple(flaws), facts)


def _garbled_bytes(root: Node) -> int:
    return sum(node.end_byte - node.start_byte for node in (root, *root.children) if node.is_error)


def _first_error(node: Node) -> Node:
    while inner := next((each for each in node.children if each.has_error), None):
        node = inner
    return node
