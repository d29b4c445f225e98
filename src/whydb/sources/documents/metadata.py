"""Read the frontmatter fields that whydb knows, however their keys are spelled."""

import re
from typing import Any, NamedTuple

from whydb.config.sources import TIERS
from whydb.errors import did_you_mean
from whydb.patterns import pattern
from whydb.sources.documents.frontmatter import Header
from whydb.sources.files.text import Flaw

_LEVEL_COMMENT = pattern(r"<!--\s*SPECKIT_LEVEL\s*:\s*(\d\+?)\s*-->", re.IGNORECASE)
_MAX_IMPORTANCE = 1.5


class Metadata(NamedTuple):
    title: str
    description: str
    triggers: list[str]
    tier: str | None
    importance: float | None
    pins: list[str]
    document_type: str
    level: int | str | None
    status: str
    supersedes: list[str]
    superseded_by: list[str]
    tags: list[str]
    aliases: list[str]
    flaws: list[Flaw]


def metadata(header: Header) -> Metadata:
    fields = Fields(header)
    return Metadata(
        title=fields.text("title"),
        description=fields.text("description"),
        triggers=fields.texts("trigger_phrases"),
        tier=fields.tier(),
        importance=fields.importance(),
        pins=fields.texts("pins"),
        document_type=fields.text("document_type").lower(),
        level=_spec_level(fields, header.body),
        status=" ".join(fields.strings("status")),
        supersedes=fields.strings("supersedes"),
        superseded_by=fields.strings("superseded_by"),
        tags=fields.strings("tags", "tag", "keywords", "categories"),
        aliases=fields.strings("aliases", "alias"),
        flaws=fields.flaws,
    )


def _normalized(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


class Fields:
    """Reads the fields of one header, and collects a flaw for each bad value."""

    def __init__(self, header: Header) -> None:
        self._values: dict[str, Any] = {
            _normalized(key): value for key, value in header.fields.items()
        }
        self._lines = {_normalized(key): line for key, line in header.lines.items()}
        self.flaws: list[Flaw] = []

    def text(self, name: str) -> str:
        value = self._values.get(_normalized(name))
        return " ".join(value.split()) if isinstance(value, str) else ""

    def texts(self, name: str) -> list[str]:
        """Read a list of strings. A single string is split at its commas and line breaks."""
        value = self._values.get(_normalized(name), [])
        items = re.split(r"[,\n]", value) if isinstance(value, str) else value
        if isinstance(value, dict) or not all(isinstance(item, str) for item in items):
            self._report(name, "must be a list of strings; quote any that holds a colon.")
        return [item.strip() for item in items if isinstance(item, str) and item.strip()]

    def strings(self, *names: str) -> list[str]:
        """The strings in these fields, and in their lists. Other tools own them: none is a flaw."""
        values = [self._values.get(_normalized(name)) for name in names]
        lists = [value if isinstance(value, list) else [value] for value in values]
        return [item for items in lists for item in items if item and isinstance(item, str)]

    def tier(self) -> str | None:
        tier = self.text("importance_tier").lower()
        if tier and tier not in TIERS:
            self._report("importance_tier", f"{tier!r} is unknown.{did_you_mean(tier, TIERS)}")
        return tier if tier in TIERS else None

    def importance(self) -> float | None:
        written = self.text("importance_weight")
        if not written:
            return None
        if re.fullmatch(r"0*([01]?([.,][0-9]+)?|1\.)", written):
            weight = float(written.replace(",", "."))
            if weight <= _MAX_IMPORTANCE:
                return weight
        reason = f"must be a number from 0 to {_MAX_IMPORTANCE}, not {written!r}."
        self._report("importance_weight", reason)
        return None

    def _report(self, name: str, reason: str) -> None:
        self.flaws.append(Flaw(self._lines.get(_normalized(name)), f"{name} {reason}"))


def _spec_level(fields: Fields, body: str) -> int | str | None:
    """A number, or text such as `3+`, from the frontmatter or else from a comment."""
    level = fields.text("spec_level") or fields.text("level")
    if not level and (comment := _LEVEL_COMMENT.search(body)):
        level = comment[1]
    if re.fullmatch(r"[0-9]{1,3}", level):
        return int(level)
    return level or None
