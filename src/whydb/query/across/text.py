"""The list of repositories as text."""

from whydb.query.across.result import Repositories, Repository
from whydb.render import hits
from whydb.render.page import ROOMY, Block, Item, Page
from whydb.render.safe import name


def repositories(found: Repositories) -> Page:
    empty = "No other repository is known. Link one with `whydb repo add DIR`."
    return Page([Block("", list(map(_item, found.repositories)))], empty=empty, budget=ROOMY)


def _item(each: Repository) -> Item:
    places = map(name, filter(None, (each.path, each.remote)))
    return Item("  ".join(filter(None, (each.name, each.state, *places, hits.age(each.published)))))
