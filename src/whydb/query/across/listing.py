"""`repo list`."""

from whydb.query.across.labels import published_at
from whydb.query.across.result import Repositories, Repository
from whydb.query.shared.reader import Reader
from whydb.sources import checkout as checkouts
from whydb.sources.git import remotes
from whydb.sources.repositories import Link, Publication, links_of


def repositories(reader: Reader) -> Repositories:
    """List the linked repositories, those that the team's settings name, and the hub's."""
    links = links_of(reader.checkout, reader.settings)
    published = reader.others.publications() if reader.others else {}
    names = dict.fromkeys((*links, *sorted(published)))
    found = (_repository(reader, links.get(x, Link(x, None)), published.get(x)) for x in names)
    return Repositories(repositories=tuple(found))


def _repository(reader: Reader, link: Link, publication: Publication | None) -> Repository:
    state, remote = "missing", link.remote
    if link.folder and not link.absence:
        own = remotes.main_address(checkouts.at(link.folder, reader.checkout.environment))
        if own and remote and not remotes.are_same(own, remote):
            reader.warn(f"{link.name} is a clone of {own}, where the settings have {remote}.")
        state, remote = "linked", own or remote
    elif publication:
        state, remote = "published", remote or publication.remote
    if link.folder and link.absence:
        reader.warn(f"The repository {link.name} {link.absence}.")
    return Repository(
        name=link.name,
        path=str(link.folder) if link.folder else None,
        remote=remote,
        state=state,
        published=published_at(publication) if publication else None,
    )
