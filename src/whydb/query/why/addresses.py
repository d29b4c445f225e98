"""The web addresses of a commit's pull request, and of the issues that it names."""

from whydb.query.shared.pull_requests import PullRequest, pull_request_of
from whydb.query.shared.reader import Reader
from whydb.sources.git import links, remotes
from whydb.storage.history import Commit


def addresses_of(reader: Reader, commit: Commit) -> tuple[str, ...]:
    """The pull request's comes first."""
    request = pull_request_of(reader, commit)
    texts = [commit.subject, commit.body, *([request.title, request.body] if request else [])]
    own = address_of_request(reader, request) if request else None
    named = links.links(reader.once(_forge), "\n".join(texts))
    others = [link.url for link in named if not (request and own and link.label == request.label)]
    return tuple(dict.fromkeys([own, *others] if own else others))


def address_of_request(reader: Reader, request: PullRequest) -> str | None:
    forge = reader.once(_forge)
    return links.pull_request_url(forge, request.number) if forge else None


def _forge(reader: Reader) -> remotes.Forge | None:
    return remotes.web_address(reader.checkout)
