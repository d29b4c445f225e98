"""A language's rules for which methods may take the place of which."""

import re
from collections.abc import Callable
from typing import NamedTuple

SignatureTest = Callable[[str, str, Callable[[str], bool]], bool]
"""Whether two signatures agree, given a test for the type names that may stand for any type."""


class Overriding(NamedTuple):
    """The patterns are searched for in signatures. By default, any method can be overridden."""

    # What marks a class's method as one that can be overridden, if it needs a mark.
    virtual: re.Pattern[str] | None = None
    # What marks a method as one that overrides nothing, and that nothing overrides.
    fixed: re.Pattern[str] | None = None
    # What marks a method as one that only hides a base's method of its name.
    hiding: re.Pattern[str] | None = None
    # What marks a type as one that is implemented by having its members, without naming it.
    structural: re.Pattern[str] | None = None
    # Types also name what they implement, so one common method alone is no sign of intent.
    usually_declared: bool = False
    # A base only lends its members, and so only a call on an interface is dispatched.
    embeds: bool = False
    # Only a type of the same package can implement a method whose name starts in lower case.
    lower_case_is_private: bool = False
    signatures_agree: SignatureTest | None = None
