"""What a decision record can say of its own status."""

from enum import StrEnum


class DecisionStatus(StrEnum):
    DRAFT = "draft"
    PROPOSED = "proposed"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    DEPRECATED = "deprecated"
    SUPERSEDED = "superseded"


NOT_ADOPTED = (DecisionStatus.DRAFT, DecisionStatus.PROPOSED, DecisionStatus.REJECTED)
