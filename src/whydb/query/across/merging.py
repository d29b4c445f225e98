"""Make one list, or one result, of those of several repositories."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from itertools import zip_longest
from typing import Any, TypeVar

from whydb.caps import Totals

T = TypeVar("T")


def in_turns(lists: Iterable[Sequence[T]]) -> list[T]:
    """The first of each, then the second of each, so that a cut leaves none out altogether."""
    return [item for turn in zip_longest(*lists) for item in turn if item is not None]


def own_and_others(own: Sequence[T], others: Iterable[Sequence[T]]) -> list[T]:
    """Every other item is this repository's own, however many others there are."""
    return in_turns([own, in_turns(others)])


def merged(results: Sequence[Any], *, limit: int | None) -> Any:
    """Lists are joined and cut again, counts are added, and a check passes if all do."""
    first = results[0]
    if len(results) == 1:
        return first
    values = {
        x.name: _joined(x.name, [getattr(each, x.name) for each in results]) for x in fields(first)
    }
    totals = Totals(values["totals"])
    for name in totals.keys() & values.keys():
        if limit and isinstance(values[name], tuple):
            values[name] = totals.cut(name, values[name], limit, total=totals[name])
    return replace(first, **values | {"totals": totals})


def _each_note_once(items: Sequence[Any]) -> tuple[Any, ...]:
    """A note that is pinned in two clones comes with the answer of each."""
    found: dict[object, Any] = {}
    for position, item in enumerate(items):
        found.setdefault(item.ref if getattr(item, "id", None) else position, item)
    return tuple(found.values())


def _joined(name: str, values: list[Any]) -> Any:
    present = [value for value in values if value is not None]
    first = present[0] if present else None
    if isinstance(first, bool):
        return all(present)
    if isinstance(first, int):
        return sum(present)
    if isinstance(first, tuple):
        if name in ("items", "warnings"):
            return sum(present, ())
        return _each_note_once(in_turns(present))
    if isinstance(first, Mapping):
        sums: Counter[str] = Counter()
        for counts in present:
            sums.update(counts)
        return dict(sums)
    return "  ".join(filter(None, present)) if name == "summary" else first
