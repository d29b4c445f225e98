"""Put a `Reader` together, with what it needs from the layers above its own."""

from pathlib import Path
from typing import TYPE_CHECKING

from whydb.config.settings import Settings
from whydb.deferred import deferred
from whydb.query.shared.reader import Reader
from whydb.sources.checkout import Checkout
from whydb.storage.content import Content
from whydb.storage.reader import IndexReader

if TYPE_CHECKING:
    from whydb.index import workers
    from whydb.query.calls import inheritance
    from whydb.query.calls.tracing import fields
else:
    workers = deferred("whydb.index.workers")
    fields = deferred("whydb.query.calls.tracing.fields")
    inheritance = deferred("whydb.query.calls.inheritance")


def make(
    index: IndexReader,
    content: Content,
    *,
    checkout: Checkout,
    settings: Settings,
    cwd: Path,
    is_behind: bool = False,
) -> Reader:
    return Reader(
        index=index,
        content=content,
        checkout=checkout,
        settings=settings,
        cwd=cwd,
        is_behind=is_behind,
        find_inherited=lambda reader, ref: inheritance.inherited(reader, ref),
        find_fields=lambda reader, ref: fields.assigned_fields(reader, ref),
        extract_facts=lambda files: workers.extract_facts(files),
    )
