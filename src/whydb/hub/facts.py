"""Work out a published file's facts from its text.

They are not published, since their packed form changes from one version of whydb to the next.
"""

from collections.abc import Callable, Mapping

from whydb.hub.client import Json
from whydb.linking.needs import needs_of
from whydb.linking.units import Unit
from whydb.sources.code.views.choosing import Languages
from whydb.storage import ids
from whydb.storage.joined.mounts import Mount
from whydb.storage.joined.tables import TABLES, Row


def facts_of(
    unit: Json, mount: Mount, languages: Mapping[str, str], warn: Callable[[str], None]
) -> Row | None:
    """Its row of the table `facts`. None if it is no code, or has other symbols than it had."""
    view = Languages(dict(languages)).view(unit["name"], unit["text"])
    if view.language is None:
        return None
    path, code = mount.prefix + unit["name"], view.parse()
    columns = TABLES["spans"].columns
    rows = unit.get("rows", {}).get("spans", ())
    spans = [dict(zip(columns, row, strict=True)) for row in rows]
    published = {ids.position_of(span["id"]): span["name"] for span in spans if span["name"]}
    if published != {position: symbol.name for position, symbol in enumerate(code.symbols)}:
        warn(
            f"The calls in {path} are not followed: the whydb that published it read it otherwise."
        )
        return None
    needs = needs_of(Unit(unit["owner"], path, view.language.name, code.facts))
    return unit["owner"], needs.pack(), code.facts.pack(), None
