"""Parse one file of code into its symbols, comments and facts."""

from collections.abc import Callable

from tree_sitter import Node

from whydb import limits
from whydb.sources.code import captures, syntax
from whydb.sources.code.comments import Comments
from whydb.sources.code.dialect import dialect_of
from whydb.sources.code.extract import Extractor
from whydb.sources.code.languages import Language
from whydb.sources.code.outline import Outline
from whydb.sources.code.records import Code, Symbol
from whydb.sources.files.text import Flaw

_TOLERATED_GARBLED_SHARE = 0.25
_USES = frozenset({"call", "use", "return", "narrow"})  # The roles that no symbol depends on.


def parse_code(
    language: Language, text: str, prepare: Callable[[bytes], bytes] | None = None
) -> Code:
    """Parse a file. For broken input, the result has what could be read, and a flaw.

    `prepare` takes the place of the dialect's own.
    """
    dialect = dialect_of(language.name)
    source = text.encode(errors="replace")
    prepared = (prepare or dialect.prepare)(source)
    try:
        root = syntax.parse(language, prepared).root_node
        query = syntax.query(language, language.query)
        matches, comment_nodes = captures.find_matches(query, root, dialect, source)
    except syntax.TooSlowError:
        message = f"Parsing took over {limits.PARSE_SECONDS} s, so the file has no symbols."
        return Code(symbols=(), doc="", todos=(), flaws=(Flaw(None, message),))
    comments = Comments(comment_nodes, source)
    outline = Outline(dialect, source, prepared, comments)
    extractor = Extractor(dialect, source, outline)
    facts = extractor.run(matches)
    flaws = extractor.flaws
    reports_any_error = dialect.reports_errors and prepared == source
    has_error = root.has_error and dialect.needs_grammar
    if has_error and (reports_any_error or _is_badly_garbled(root, source)):
        message = f"Not understood as {language.name}; symbols near this line may be missing."
        flaws.append(Flaw(syntax.first_line(_first_error(root)), message))
    return Code(
        symbols=tuple(outline.symbols),
        doc=dialect.docstring(root, source) or comments.opening(),
        todos=tuple(comments.todos()),
        flaws=tuple(flaws),
        facts=facts,
    )


def symbols_within(
    language: Language, source: bytes, prepared: bytes, root: Node, within: range
) -> list[Symbol]:
    """The definitions that overlap a range of bytes, in a file that is parsed already."""
    dialect = dialect_of(language.name)
    query = syntax.query(language, language.query)
    matches, comment_nodes = captures.find_matches(query, root, dialect, source, within)
    outline = Outline(dialect, source, prepared, Comments(comment_nodes, source))
    Extractor(dialect, source, outline).run([each for each in matches if each.role not in _USES])
    return [
        each for each in outline.symbols if each.start < within.stop and within.start < each.end
    ]


def _is_badly_garbled(root: Node, source: bytes) -> bool:
    errors = [node for node in (root, *root.children) if node.is_error]
    garbled_bytes = sum(node.end_byte - node.start_byte for node in errors)
    return garbled_bytes > len(source) * _TOLERATED_GARBLED_SHARE


def _first_error(node: Node) -> Node:
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node
