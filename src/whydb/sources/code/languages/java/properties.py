"""The names of a property's accessors, by which Java and Kotlin use each other's members."""

from whydb.patterns import pattern

_ACCESSOR = pattern(r"(?:get|set|with|is)(?P<stem>[A-Z]\w*)")
_QUESTION = pattern(r"is[A-Z]\w*")


def getter_of(name: str) -> str:
    return name if _QUESTION.fullmatch(name) else f"get{name[:1].upper()}{name[1:]}"


def setter_of(name: str) -> str:
    stem = name.removeprefix("is") if _QUESTION.fullmatch(name) else name
    return f"set{stem[:1].upper()}{stem[1:]}"


def behind(method: str) -> tuple[str, ...]:
    """The properties that a method may be an accessor of. `getURL` has `URL`, or `url`."""
    accessor = _ACCESSOR.fullmatch(method)
    if accessor is None:
        return ()
    stem = accessor["stem"]
    names = [stem[0].lower() + stem[1:], *([stem, stem.lower()] if stem.isupper() else [])]
    return tuple(names if method.startswith("get") else [*names, f"is{stem}"])
