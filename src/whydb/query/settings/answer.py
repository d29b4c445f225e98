"""Report on contexts and collections."""

import os

from whydb.config.contexts import EVERYTHING, prefix_of
from whydb.errors import InputError
from whydb.query.settings.result import Collection, Collections, Context, Contexts, InheritedContext
from whydb.query.shared.reader import Reader
from whydb.refs import PROJECT, SCHEME, is_outside, split_address
from whydb.sources.files.disk import home_of


def contexts(reader: Reader) -> Contexts:
    """List every context, with the path that it describes."""
    written = sorted(reader.settings.contexts.items())
    return Contexts(contexts=tuple(Context(path, text) for path, text in written))


def context(reader: Reader, path: str) -> InheritedContext:
    """Show what a file or folder inherits, from general to specific."""
    key = context_key(reader, path)
    return InheritedContext(path=key, context=reader.contexts.of(prefix_of(reader.settings, key)))


def collections(reader: Reader) -> Collections:
    """List the workspace itself, named `project`, and every other collection."""
    counts = reader.index.files.count_by_collection()
    project = Collection(
        name=PROJECT,
        path=".",
        masks=(),
        ignore=(),
        default=True,
        local=False,
        files=counts.get(PROJECT, 0),
    )
    others = (
        Collection(
            name=name,
            path=str(each.folder) if is_outside(each.prefix) else each.prefix.rstrip("/") or ".",
            masks=each.masks,
            ignore=each.ignore,
            default=each.default,
            local=each.local,
            files=counts.get(name, 0),
        )
        for name, each in sorted(reader.settings.collections.items())
    )
    return Collections(collections=(project, *others))


def context_key(reader: Reader, written: str) -> str:
    """How settings spell the folder or file that `written` means. It must exist."""
    if written == EVERYTHING:
        return written
    if written in reader.settings.collections and not (reader.checkout.root / written).exists():
        written = SCHEME + written
    for path in reader.spellings(written):
        folder, inner_path = home_of(reader.checkout.root, reader.settings, path)
        if not inner_path.startswith("..") and os.path.exists(folder / inner_path):
            if address := split_address(written):
                collection, below = address
                path = f"{SCHEME}{collection}/{below.lstrip('/')}"
            return path.rstrip("/") or SCHEME + PROJECT
    raise InputError(f"{written} is no file or folder of the workspace or its collections.")
