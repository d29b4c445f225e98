"""Give each ref of a result the repository that it lies in."""

import os
import time
from collections.abc import Callable, Container, Mapping
from dataclasses import replace
from typing import Any, TypeVar, cast

from whydb import refs
from whydb.patterns import pattern
from whydb.refs import PROJECT
from whydb.results.base import Record, Result
from whydb.results.hits import Hit
from whydb.results.notes import Note
from whydb.results.repositories import Dependent, PublishedAt
from whydb.sources.repositories import Publication

T = TypeVar("T")

# Fields are known by their names. A result with a ref under another name needs that name here.
_REFS = frozenset({"ref", "refs", "now", "through", "came_from", "others", "parents", "via"})
_NOTES_AND_COMMITS = frozenset({"successor", "reverted_by", "copies", "commit"})
_PATHS = frozenset({"path", "path_now", "folder"})
_BY_REF = frozenset({"guesses", "titles", "code", "replacements"})  # Mappings.
_SENTENCES = frozenset({"reasons", "warnings"})
_BARE_REF = pattern(r"(?<![\w/])(?=(?:note|commit):[0-9a-f]{6})")
_HOLDERS = (Record, tuple, list, dict)
_OWN_ADDRESS = refs.address_of(PROJECT)
_UNITS_OF_AGE = (("year", 365 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60))


def from_outside(result: T, name: str) -> T:
    """A result that was worked out in another repository, with addresses that lead there."""
    address = refs.address_of(name)

    def addressed(ref: str) -> str:
        return ref if refs.is_outside(ref) or os.path.isabs(ref) else address + ref

    def changes(record: Any) -> dict[str, Any]:
        found = _changed(record, _REFS | _NOTES_AND_COMMITS | _PATHS | _BY_REF, addressed)
        found |= _changed(record, _SENTENCES, lambda text: _BARE_REF.sub(address, text))
        if isinstance(record, Hit):  # Its path counts from its collection, and `via` is a sentence.
            found |= {"path": record.path, "via": record.via and _BARE_REF.sub(address, record.via)}
        if getattr(record, "summary", None) and isinstance(record, Result):
            found["summary"] = f"{name}: {vars(record)['summary']}"
        if isinstance(record, Result):
            found["warnings"] = tuple(f"In {name}: {each}" for each in found["warnings"])
        return found

    return cast(T, _rewritten(result, changes))


def finished(
    result: T, linked: Container[str], published_as: Callable[[str], Publication | None]
) -> T:
    """Records of other repositories get their names, and paths that count from their roots."""

    def changes(record: Any) -> dict[str, Any]:
        every_field = _REFS | _NOTES_AND_COMMITS | _PATHS | _BY_REF | _SENTENCES
        found = _changed(record, every_field, lambda text: text.replace(_OWN_ADDRESS, ""))
        if not (hasattr(record, "repository") and hasattr(record, "ref")):
            return found
        name = _repository_of(record)
        publication = published_as(name) if name else None
        if name is None or not (name in linked or publication or name == PROJECT):
            return found  # It lies in a collection.
        if isinstance(record, Hit):
            address = "" if name == PROJECT else refs.address_of(name)
            bare = _NOTES_AND_COMMITS - {"successor"} | {"via"}
            found |= _changed(record, bare, lambda text: _BARE_REF.sub(address, text))
            found["collection"] = PROJECT if record.collection == name else record.collection
        if name != PROJECT:
            found["repository"] = name
            if "path" in found and not isinstance(record, Hit):
                found["path"] = found["path"].removeprefix(refs.address_of(name))
        if publication and hasattr(record, "published"):
            found["published"] = published_at(publication)
        return found

    return cast(T, _rewritten(result, changes))


def published_at(publication: Publication) -> PublishedAt:
    seconds = max(time.time() - publication.time, 0)
    unit, length = next((each for each in _UNITS_OF_AGE if seconds >= each[1]), _UNITS_OF_AGE[-1])
    count = int(seconds // length)
    return PublishedAt(
        commit=publication.commit,
        date=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(publication.time)),
        age=f"{count} {unit}{'' if count == 1 else 's'}",
    )


def _repository_of(record: Any) -> str | None:
    if isinstance(record, Dependent):
        return record.repository
    place = record.ref if isinstance(record, Hit | Note) else record.path or record.ref
    address = refs.split_address(place)
    return address and address[0]


def _changed(record: Any, names: frozenset[str], change: Callable[[str], str]) -> dict[str, Any]:
    """New values for those of these fields that hold text: alone, in a list, or as keys."""
    found: dict[str, Any] = {}
    for name in names.intersection(vars(record)):
        value = getattr(record, name)
        if isinstance(value, str) and value and not isinstance(record, PublishedAt):
            found[name] = change(value)
        elif isinstance(value, tuple) and all(isinstance(each, str) for each in value):
            found[name] = tuple(map(change, value))
        elif isinstance(value, Mapping):
            found[name] = {change(key): each for key, each in value.items()}
    return found


def _rewritten(value: Any, changes: Callable[[Any], dict[str, Any]]) -> Any:
    """A copy in which each record, at any depth, has had its changes."""
    if isinstance(value, Record):
        inner = {
            name: _rewritten(each, changes)
            for name, each in vars(value).items()
            if isinstance(each, _HOLDERS) and each
        }
        record = replace(cast(Any, value), **inner) if inner else value
        different = {name: x for name, x in changes(record).items() if x != getattr(record, name)}
        return replace(cast(Any, record), **different) if different else record
    if type(value) in (tuple, list):
        return type(value)(_rewritten(each, changes) for each in value)
    if type(value) is dict:
        return {key: _rewritten(each, changes) for key, each in value.items()}
    return value
