"""Which settings exist, and the check that a settings file has only those, with the right types."""

from typing import Any

from whydb.errors import InputError, did_you_mean

ANY_NAME = "*"  # In a table of SHAPE, it stands for keys that the user chooses.
NO_LANGUAGE = "text"
# The values of [languages].
LANGUAGE_NAMES = (
    *("python", "javascript", "typescript", "tsx", "go", "rust", "java", "c", "cpp", "csharp"),
    *("ruby", "php", "kotlin", "shell", "sql", "vue", "svelte", "astro", NO_LANGUAGE),
)
_MAX_WEIGHT = 1.5
_MODEL = {"enabled": bool, "model": str, "url": str, "key_env": str, "timeout": int}

SHAPE: dict[str, Any] = {
    "index": {"exclude": list, "include": list, "readmes": bool, "spec_docs": bool},
    "sources": {ANY_NAME: {"masks": list, "importance_weight": float, "memory_type": str}},
    "languages": {ANY_NAME: str},
    "weights": {ANY_NAME: float},
    "contexts": {ANY_NAME: str},
    "collections": {ANY_NAME: {"path": str, "masks": list, "ignore": list, "default": bool}},
    "semantic": _MODEL,
    "rerank": _MODEL,
    "serve": {"token": str},
    "repositories": {ANY_NAME: {"path": str, "remote": str}},
    "hub": {"url": list, "index": str, "key_env": str, "timeout": int},
}
# These name models, URLs and secrets, which a clone must not be able to choose.
LOCAL_ONLY = ("semantic", "rerank", "serve", "hub")

_TYPE_DESCRIPTIONS = {
    bool: "true or false",
    int: "a whole number above 0",
    str: "a string",
    list: "a list of strings",
    float: f"a number from 0 to {_MAX_WEIGHT}",
}


def checked(value: Any, shape: Any = SHAPE, name: str = "") -> Any:
    """Check a value against its shape, and return it. A single string may stand for a list."""
    if isinstance(shape, dict):
        if not isinstance(value, dict):
            raise InputError(f"{name} must be a table, as in [{name}].")
        prefix = f"{name}." if name else ""
        for key in value:
            if key not in shape and ANY_NAME not in shape:
                raise InputError(f"Unknown setting {prefix + key!r}.{_suggestion(key, shape)}")
        return {
            key: checked(item, shape.get(key) or shape[ANY_NAME], prefix + key)
            for key, item in value.items()
        }
    if shape is list and isinstance(value, str):
        return [value]
    if not _has_type(value, shape):
        raise InputError(f"{name} must be {_TYPE_DESCRIPTIONS[shape]}, not {value!r}.")
    return list(value) if shape is list else value  # What was parsed is kept, and so is shared.


def _has_type(value: Any, expected: type) -> bool:
    # Types are compared exactly, because `isinstance` takes a bool for an int.
    if expected is float:
        return type(value) in (int, float) and bool(0 <= value <= _MAX_WEIGHT)
    if expected is int:
        return type(value) is int and value > 0
    if expected is list:
        return type(value) is list and all(type(item) is str for item in value)
    return type(value) is expected


def _suggestion(key: str, shape: dict[str, Any]) -> str:
    """A sentence that names a similar key, at this level or one below, or else lists the keys."""
    nested_keys = []
    for table, keys in shape.items():
        if isinstance(keys, dict):
            nested_keys += [f"{table}.{name}" for name in keys]
    similar = did_you_mean(key, shape) or did_you_mean(key, nested_keys)
    return similar or f" Choose from: {', '.join(shape)}."
