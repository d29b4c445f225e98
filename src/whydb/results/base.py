"""What all results share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

R = TypeVar("R", bound="Result")

OPTIONAL = {"optional": True}
"""Field metadata: the field is left out of the JSON while it is None."""


class Record:
    """A frozen dataclass that can be written as JSON."""

    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            each.name: _plain(value)
            for each in fields(self)  # type: ignore[arg-type]
            if (value := getattr(self, each.name)) is not None or not each.metadata
        }


def _plain(value: object) -> object:
    if isinstance(value, Record):
        return value.to_dict()
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return value


@dataclass(frozen=True, kw_only=True)
class Result(Record):
    """A whole answer: `totals` has each list's full length, `warnings` what limits the answer."""

    totals: Mapping[str, int] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()


def with_warnings(result: R, warnings: Iterable[str]) -> R:
    """These come before the result's own, and none comes twice."""
    merged = tuple(dict.fromkeys([*warnings, *result.warnings]))
    return result if merged == result.warnings else replace(result, warnings=merged)
