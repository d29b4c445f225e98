"""Tell whether the way that a name is written leaves hardly another meaning than the project's."""

from whydb import terms
from whydb.kinds import VALUE_KINDS
from whydb.query.references.owned import Owned, OwnedAs
from whydb.query.references.today import Lack, Missing
from whydb.sources.references.spelling import Form, Reference, is_plain_word


def is_clear(missing: Missing, owned: Owned, reference: Reference, line: str) -> bool:
    """`line` is the one that holds the reference."""
    if owned.kind is OwnedAs.LOCAL or _follows_another_types_variable(missing, owned):
        return False
    name = missing.name
    stands_alone = reference.text == name
    if reference.form is Form.QUOTED:
        return not (is_plain_word(name) and stands_alone)
    if reference.form is Form.BARE and stands_alone and name[0].isupper():
        may_be_a_product = "_" not in name
        return not may_be_a_product
    if name.startswith("--") or "import" in line:
        return True
    may_be_the_readers_own = reference.form is Form.EXAMPLE and not missing.qualifier
    if name.islower() and may_be_the_readers_own:
        return False
    if is_plain_word(name):
        return missing.lack is Lack.IN_OWNER
    return _is_no_mere_variable(name, owned, line)


def _follows_another_types_variable(missing: Missing, owned: Owned) -> bool:
    """As in `redis.from_url`, where the project had `Auth.from_url`."""
    is_member = missing.qualifier.islower() and bool(owned.owner)
    return is_member and not any(
        each in owned.owner.lower() for each in terms.parts(missing.qualifier)
    )


def _is_no_mere_variable(name: str, owned: Owned, line: str) -> bool:
    """It was a function, a type or a constant; or a parameter, and the line has its function."""
    if owned.symbol and owned.kind is OwnedAs.PARAMETER:
        return owned.symbol.name.rpartition(".")[2] in line
    return name.isupper() or bool(owned.symbol and owned.symbol.kind not in VALUE_KINDS)
