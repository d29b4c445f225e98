"""What an open page asks again and again, to know when its views are out of date."""

from dataclasses import dataclass

from whydb.query.shared.reader import Reader
from whydb.results.base import Result


@dataclass(frozen=True, kw_only=True)
class PageState(Result):
    root: str
    stamp: str  # It changes whenever the index does.


def state(reader: Reader) -> PageState:
    return PageState(root=str(reader.checkout.root), stamp=reader.index.stamp())
