"""Report on contexts and collections."""

import os

from whydb.config.contexts import EVERYTHING, prefix_of
from whydb.errors import InputError
from whydb.query.reader import Reader
from whydb.query.targets import spellings
from whydb.refs import PROJECT, SCHEME, split_address
from whydb.results.settings import Collection, Collections, Context, Contexts, InheritedContext
from whydb.sources.files.disk import home_of


def contexts(reader: Reader) -> Contexts:
    return Contexts(contexts=tuple(Context(*e) for e in sorted(reader.settings.contexts.items())))


def context_key(reader: Reader, written: str) -> str:
    """How settings spell the folder or file that `written` means. It must exist."""
    if written == EVERYTHING:
        return written
    if written in reader.settings.collections and not (reader.checkout.root / written).exists():
        written = SCHEME + written
    for path in spellings(reader, written):
        folder, inner = home_of(reader.checkout.root, reader.settings, path)
        if not inner.startswith("..") and os.path.exists(folder / inner):
            address = split_address(written)
            key = f"{SCHEME}{address[0]}/{address[1].lstrip('/')}" if address else path
            return key.rstrip("/") or SCHEME + PROJECT
    raise InputError(f"{written} is no file or folder of the workspace or its collections.")


def inherited(reader: Reader, written: str) -> InheritedContext:
    key = context_key(reader, written)
    return InheritedContext(path=key, context=reader.contexts.of(prefix_of(reader.settings, key)))


def collections(reader: Reader) -> Collections:
    sql = "SELECT collection, count(*) FROM files WHERE kind != 'skipped' GROUP BY 1"
    counts = dict(reader.db.rows(sql))
    listed = [Collection(PROJECT, ".", (), (), True, False, counts.get(PROJECT, 0))]
    for name, c in sorted(reader.settings.collections.items()):
        path = str(c.folder) if c.prefix.startswith(SCHEME) else c.prefix.rstrip("/") or "."
        listed.append(
            Collection(name, path, c.masks, c.ignore, c.default, c.local, counts.get(name, 0))
        )
    return Collections(collections=tuple(listed))
