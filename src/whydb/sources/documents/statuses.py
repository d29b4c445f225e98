"""What a decision record can say of its own status. It may also use words of its own."""

from enum import StrEnum


class DecisionStatus(StrEnum):
    """In the order of a record's life."""

    DRAFT = "draft"
    PROPOSED = "proposed"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    PARTLY_DEPRECATED = "partly deprecated"
    PARTLY_SUPERSEDED = "partly superseded"
    DEPRECATED = "deprecated"
    SUPERSEDED = "superseded"


_NOT_ADOPTED = (DecisionStatus.DRAFT, DecisionStatus.PROPOSED, DecisionStatus.REJECTED)
OTHER_WORDS_FOR_ACCEPTED = frozenset(
    "active adopted agreed amended approved decided done final implemented".split()  # noqa: SIM905
)


def was_adopted(status: str | None) -> bool:
    """Whether the record took effect, even if it has since been retired."""
    if status in list(DecisionStatus):
        return status not in _NOT_ADOPTED
    return status is None or status.partition(" ")[0] in OTHER_WORDS_FOR_ACCEPTED
