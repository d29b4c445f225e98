"""Search several repositories as one."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from whydb import refs
from whydb.caps import some
from whydb.errors import InputError, did_you_mean
from whydb.query.across import labels
from whydb.query.references.dead import marking
from whydb.query.search.ranked import Track
from whydb.query.search.result import Found
from whydb.query.search.ruling import rules_for, with_rules, with_these
from whydb.query.shared.hits import indexed_path
from whydb.query.shared.reader import Others, Reader
from whydb.refs import PROJECT
from whydb.results.hits import Hit, amended
from whydb.sources import repositories

_BEST_HITS = 3  # The repositories of so many bring their rules.


def search(
    reader: Reader,
    names: Sequence[str],
    find: Callable[[Reader, str], Found],
    *,
    most_rules: int,
) -> Found:
    """`find` searches one reader, and gets the address that its own paths would start with."""
    others = reader.others
    if others is None:
        own = (refs.ALL, PROJECT, repositories.own_name(reader.checkout, reader.settings))
        if unknown := [name for name in names if name not in own]:
            raise InputError(f"Unknown repository {unknown[0]!r}. `whydb repo add DIR` links one.")
        return with_rules(reader, find(reader, ""), most_rules)
    chosen = _readable(reader, others, names)
    if not chosen:
        reader.warn(f"Nothing was searched: {some(names)} cannot be read.")
        return Found(totals=dict.fromkeys(("rules", *map(str, Track)), 0))
    if len(chosen) == 1 and (alone := others.reader(chosen[0])):
        found = with_rules(alone, find(alone, refs.address_of(chosen[0])), most_rules)
        return found if alone is reader else labels.from_outside(found, chosen[0])
    found = find(others.joined(chosen, follows_calls=False), "")
    found = replace(found, knowledge=tuple(_marked(others, hit) for hit in found.knowledge))
    return with_these(found, _rules_of_each(others, chosen, found.code), most_rules)


def _readable(reader: Reader, others: Others, names: Sequence[str]) -> list[str]:
    """What is missing or damaged is left out, with a warning."""
    own = [] if reader.checkout.clones_in else [others.home]
    wanted = list(dict.fromkeys(map(others.canonical, names)))
    here = [*own, *others.links]
    if refs.ALL in wanted:
        wanted = [*here, *(name for name in wanted if name != refs.ALL)]
    clones = {name for name in wanted if others.clone(name)}
    needs_hub = refs.ALL in names or not clones.issuperset(wanted)
    published = others.publications() if needs_hub else {}
    for name in wanted:
        if name not in here and name not in published and not others.is_hub_down():
            known = [refs.ALL, *here, *published]
            hint = did_you_mean(name, known) or f" Choose from: {some(known, 20)}."
            raise InputError(f"Unknown repository {name!r}.{hint}")
    # To ask for the reader of a link that is absent gives the warning.
    linked = [name for name in wanted if name in here and others.reader(name)]
    elsewhere = [name for name in published if name in wanted or refs.ALL in names]
    return list(dict.fromkeys([*linked, *elsewhere]))


def _marked(others: Others, hit: Hit) -> Hit:
    """Dead references are found with git, and so only in a clone."""
    name, own_ref = refs.split_address(hit.ref) or (others.home, hit.ref)
    clone = others.clone(name)
    if clone is None:
        return hit
    (own,) = marking.marked(clone, [amended(hit, ref=own_ref)])
    dead = own.references if name == others.home else labels.from_outside(own.references, name)
    return amended(hit, references=dead)


def _rules_of_each(others: Others, chosen: Sequence[str], code: Sequence[Hit]) -> list[Hit]:
    """The workspace's, and those of the repositories in which the best code lies."""
    by_home: dict[str, list[Hit]] = {others.home: []} if others.home in chosen else {}
    for position, hit in enumerate(code):
        address = refs.split_address(indexed_path(hit))
        home = address[0] if address else others.home
        if home in by_home or position < _BEST_HITS:
            by_home.setdefault(home, []).append(hit)
    rules: list[Hit] = []
    for name, hits in by_home.items():
        if reader := others.reader(name):
            own = rules_for(reader, hits)
            rules += own if name == others.home else labels.from_outside(own, name)
    return rules
