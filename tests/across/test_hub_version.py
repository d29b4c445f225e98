import hashlib

from whydb import terms
from whydb.hub import layout
from whydb.storage.joined.tables import TABLES


def test_what_the_hub_stores_changes_only_with_its_version():
    """If this fails, raise `layout.VERSION`, and then write down both new values here."""
    stored = (
        {name: table.columns for name, table in TABLES.items()},
        layout.KEYED_COLUMNS,
        layout.definitions(layout.Indexes("whydb")),
        terms.of_text("The parseHTTPResponses of snake_case retries, v2, naïve 検索結果"),
    )
    digest = hashlib.sha256(ascii(stored).encode()).hexdigest()[:12]
    assert (layout.VERSION, digest) == (1, "62933ee16693")
