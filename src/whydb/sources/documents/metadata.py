"""Read the frontmatter fields that whydb knows, however their keys are spelled."""

import re
from typing import Any, NamedTuple

from whydb.config.sources import TIERS
from whydb.errors import did_you_mean
from whydb.patterns import pattern
from whydb.sources.documents.frontmatter import Header
from whydb.sources.files.text import Flaw

_LEVEL_COMMENT = pattern(r"<!--\s*SPECKIT_LEVEL\s*:\s*(\d\+?)\s*-->", re.IGNORECASE)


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
    flaws: list[Flaw]


def metadata(header: Header) -> Metadata:
    fields = _Fields(header)
    comment = _LEVEL_COMMENT.search(header.body)
    level = fields.text("spec_level") or fields.text("level") or (comment[1] if comment else "")
    return Metadata(
        title=fields.text("title"),
        description=fields.text("description"),
        triggers=fields.texts("trigger_phrases"),
        tier=fields.tier(),
        importance=fields.importance(),
        pins=fields.texts("pins"),
        document_type=fields.text("document_type").lower(),
        level=int(level) if re.fullmatch(r"[0-9]{1,3}", level) else level or None,
        status=fields.text("status"),
        supersedes=fields.texts("supersedes"),
        flaws=fields.flaws,
    )


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


class _Fields:
    def __init__(self, header: Header) -> None:
        self._values: dict[str, Any] = {_key(k): v for k, v in header.fields.items()}
        self._lines = {_key(k): line for k, line in header.lines.items()}
        self.flaws: list[Flaw] = []

    def text(self, name: str) -> str:
        value = self._values.get(_key(name))
        return " ".join(value.split()) if isinstance(value, str) else ""

    def texts(self, name: str) -> list[str]:
        """A single string is a list: of one item, or of several with commas between them."""
        value = self._values.get(_key(name), [])
        items = re.split(r"[,\n]", value) if isinstance(value, str) else value
        if isinstance(value, dict) or not all(isinstance(item, str) for item in items):
            self._refuse(name, "must be a list of strings; quote any that holds a colon.")
        return [item.strip() for item in items if isinstance(item, str) and item.strip()]

    def tier(self) -> str | None:
        tier = self.text("importance_tier").lower()
        if tier and tier not in TIERS:
            self._refuse("importance_tier", f"{tier!r} is unknown.{did_you_mean(tier, TIERS)}")
        return tier if tier in TIERS else None

    def importance(self) -> float | None:
        written = self.text("importance_weight")
        if re.fullmatch(r"0*([01]?([.,][0-9]+)?|1\.)", written) and written:
            weight = float(written.replace(",", "."))
            if weight <= 1.5:
                return weight
        if written:
            self._refuse("importance_weight", f"must be a number from 0 to 1.5, not {written!r}.")
        return None

    def _refuse(self, name: str, reason: str) -> None:
        self.flaws.append(Flaw(self._lines.get(_key(name)), f"{name} {reason}"))
