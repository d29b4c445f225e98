"""Tell when a call on an unknown receiver says too little to be listed as a method's."""

from collections.abc import Collection

from whydb import terms
from whydb.query.shared.reader import Reader
from whydb.sources.code import facts as f
from whydb.sources.code.dialect import Dialect, dialect_of
from whydb.sources.code.facts import Chain

MOST_NAMESAKES = 3  # Methods of one name.
FEW_MATCHES = 3  # Untraced places that have a name.
_DISTINCTIVE_WORDS = 3
_DISTINCTIVE_LETTERS = 12

# What the built-in types and the standard libraries of the mapped languages call their methods,
# in lower case and without underscores.
_STANDARD_NAMES = """
    abort accept add addall addeventlistener addlistener all any append apply asref at begin bind
    call cancel catch charat clear clone close closed code collect commit compare compareto concat
    connect contains containskey copy count cursor data debug decode default delete destroy digest
    disconnect dispatch dispatchevent dispose done drop each emit empty encode end endswith entries
    eq equals err error every exec execute exists extend fetch fill filter finally find findindex
    first flatmap flush fmt foreach format from get getenumerator gethashcode getkey getmessage
    getname getvalue group has hash hashcode hasnext hasownproperty include includes index indexof
    info insert inspect into intoiter isempty items iter iterator join json key keys kill last len
    length listen lock log map match matches max merge min name new next of off on once open parse
    peek pipe poll pop post print push put query read readline recv reduce reject release remove
    removeeventlistener removelistener replace reset resize resolve result reverse rollback seek
    select send set setdefault settimeout shift shutdown size slice some sort splice split start
    startswith status stop stream string strip sub subscribe substring swap take tell test text then
    toa toarray toh toi tojson tolist tos tostring tosym trim type unlock unshift unsubscribe unwrap
    update value valueof values wait warn warning write writeline writestring
"""
_STANDARD = frozenset(_STANDARD_NAMES.split())


def is_standard(name: str) -> bool:
    """Whether libraries' objects often have a method of this name."""
    return terms.whole(name).rstrip("?!=") in _STANDARD or name.startswith("__")


def is_plain(name: str, matches: int) -> bool:
    """Whether a name is a standard one, or one word that so many places match."""
    return is_standard(name) or (len(terms.parts(name)) < 2 and matches > FEW_MATCHES)


def is_common(reader: Reader, name: str, dialect: Dialect, matches: int = 0) -> bool:
    """Whether a member's name alone points at no member. `matches` counts its untraced calls."""
    if is_plain(name, matches):
        return True
    if _is_distinctive(name):
        return False
    members = {
        span.name if dialect.headers else span.ref  # A header declares the same member again.
        for span in reader.index.symbols.named(name)
        if span.parent and dialect_of(span.language or "").family == dialect.family
    }
    return len(members) > MOST_NAMESAKES


def _is_distinctive(name: str) -> bool:
    """Types do not share so long a name by chance, but to stand in for each other."""
    words = terms.parts(name)
    return len(words) >= _DISTINCTIVE_WORDS and sum(map(len, words)) >= _DISTINCTIVE_LETTERS


def is_hinted(chain: Chain, type_names: Collection[str], names_type: bool) -> bool:
    """Whether more than the name ties a chain to the member that it ends in.

    `type_names` are those of the member's type and its bases, and `names_type` says whether the
    chain's file names that type. A receiver may be named after a type, as in `self.cart.add()`.
    """
    *before, name = chain
    for receiver in map(_words, _receiver_names(before)):
        for words in filter(None, map(_words, type_names)):
            if receiver[-len(words) :] == words or (names_type and receiver[-1:] == words[-1:]):
                return True
    return names_type and not is_standard(name)


def _receiver_names(steps: list[str]) -> list[str]:
    """The last name, and the one that a run of calls starts from: `reply.code(404).send()`."""
    last = f.last_name(" ".join(steps))
    while steps[-1:] == [f.CALL] and len(steps) > 2:
        steps = steps[:-2]
    return [last, f.last_name(" ".join(steps))]


def _words(name: str) -> list[str]:
    return [part.lower() for part in terms.parts(name)]
