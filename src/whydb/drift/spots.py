"""What a stored ref names."""

from collections.abc import Callable

from whydb import refs
from whydb.refs import Location


def spot_of(ref: str, exists: Callable[[str], bool]) -> Location:
    """Also when its file is no more."""
    ref = ref.removeprefix("./")
    existing = (each for each in refs.interpretations(ref) if exists(each.path))
    return next(existing, refs.likeliest(ref))
