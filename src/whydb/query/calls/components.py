"""Tell whether a component is in use, though no file may spell its name."""

from whydb.kinds import SymbolKind
from whydb.patterns import pattern
from whydb.query.shared.reader import Reader
from whydb.storage import ids
from whydb.storage.symbols import Span

_LOADED_BY_FRAMEWORK = pattern(r"(?:^|/)(?:(?:pages|routes|layouts)/|(?:app|error)\.vue$)")


def is_used_component(reader: Reader, span: Span) -> bool:
    """It is imported by its path, or a router finds it by its place."""
    view = reader.view(span.path) if span.kind is SymbolKind.CLASS and span.line == 1 else None
    if not (view and view.whole_symbol and view.whole_symbol.name == span.name):
        return False
    is_imported = bool(reader.index.graph.importers_of([ids.file_of(span.id)]))
    return is_imported or _LOADED_BY_FRAMEWORK.search(span.path) is not None
