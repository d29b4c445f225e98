"""The result of `embed`."""

from dataclasses import dataclass

from whydb.results.base import Result


@dataclass(frozen=True, kw_only=True)
class Embedded(Result):
    """`chunks` were embedded by this call. `covered` of the `files` and notes now have vectors."""

    model: str
    chunks: int
    covered: int
    files: int
