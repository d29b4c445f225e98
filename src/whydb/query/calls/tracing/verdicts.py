"""What an occurrence of the subject's name turns out to mean."""

from enum import IntEnum, auto
from typing import NamedTuple

from whydb.query.calls import values as v
from whydb.query.calls.tracing.subject import Subject
from whydb.query.calls.values import ABSENT, UNKNOWN, Values


class Verdict(IntEnum):
    """Of several readings, the first here holds."""

    MEANT = auto()
    THROUGH_A_BASE = auto()  # The receiver is of an interface or a base of the subject's owner.
    UNKNOWN_RECEIVER = auto()
    LIBRARY_TYPE = auto()
    OUTSIDE_IMPORT = auto()
    UNBOUND = auto()
    OTHER = auto()


class Judgement(NamedTuple):
    verdict: Verdict
    through: int | None = None  # As for a `Site`.


def of_values(subject: Subject, values: Values) -> Verdict:
    """What follows a variable among the values is only what that variable holds."""
    dialect = subject.home.dialect
    for value in (x for each in values for x in subject.resolver.unwrap_module(each)):
        if value.span() in subject.spans:
            return Verdict.MEANT
        if value.kind == v.VARIABLE and not dialect.headers:  # A header declares it once more.
            return Verdict.OTHER
    if subject.owners or v.spans(values):
        return Verdict.OTHER
    if ABSENT in values and not dialect.shared_packages:
        return Verdict.OUTSIDE_IMPORT
    return Verdict.UNBOUND if UNKNOWN in values else Verdict.OTHER


def of_open_constant(subject: Subject) -> Verdict:
    """No scope holds such a name, so it goes by there being only one."""
    return Verdict.UNKNOWN_RECEIVER if subject.has_namesakes else Verdict.MEANT
