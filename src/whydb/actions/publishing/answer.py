"""Send a repository's committed state to the hub."""

import hashlib
from contextlib import ExitStack, closing
from functools import cache
from typing import TYPE_CHECKING, Annotated

from whydb.actions.publishing.result import Published
from whydb.arguments import Help
from whydb.config.settings import check_name
from whydb.deferred import deferred
from whydb.errors import HubError, InputError
from whydb.hub import address
from whydb.session.session import Session
from whydb.sources import repositories
from whydb.sources.checkout import Checkout
from whydb.sources.git import history, remotes
from whydb.sources.repositories import Publication
from whydb.storage.edition import edition

if TYPE_CHECKING:
    from whydb.actions.publishing import committed
    from whydb.hub import client as clients
    from whydb.hub import layout, publisher
else:
    committed = deferred("whydb.actions.publishing.committed")
    clients = deferred("whydb.hub.client")
    layout = deferred("whydb.hub.layout")
    publisher = deferred("whydb.hub.publisher")

_SECONDS_FOR_A_REPLY = 600
_ATTEMPTS = 6
_LONGEST_NAME = 100


def publish(
    session: Session,
    *,
    remove: Annotated[bool, Help("Take the repository off the hub.")] = False,
    name: Annotated[str | None, Help("Its name there; else the end of its remote.", "NAME")] = None,
    force: Annotated[bool, Help("Replace a newer commit, or another remote's repository.")] = False,
) -> Published:
    """Send what is committed to the hub: code, documents, team notes and history.

    Only what has changed is sent. Whoever can read the hub's indexes can read all of it.
    """
    checkout, settings = session.checkout, session.settings()
    name = repositories.own_name(checkout, settings) if name is None else name
    check_name(name, "repository")
    if len(name) > _LONGEST_NAME:
        raise InputError(f"A repository's name has at most {_LONGEST_NAME} characters.")
    hub = address.of(settings.hub, checkout.environment)
    wanted = None if remove else _publication_of(checkout, name)
    with ExitStack() as stack:
        client = clients.Client(hub, seconds=_SECONDS_FOR_A_REPLY, is_patient=True)
        stack.enter_context(closing(client))
        layout.create_missing(client)
        attempts = _Attempts(session, stack, force=force)
        for _ in range(_ATTEMPTS - 1):
            try:
                return attempts.run(publisher.Publisher(client, name), name, wanted)
            except publisher.OvertakenError:
                publisher.Publisher(client, name).sweep()
        return attempts.run(publisher.Publisher(client, name), name, wanted)


class _Attempts:
    """One that another publish overtakes starts again from that one's commit."""

    def __init__(self, session: Session, stack: ExitStack, *, force: bool) -> None:
        self._session, self._stack, self._force = session, stack, force
        self._indexed = cache(self._index)

    def run(
        self, attempt: "publisher.Publisher", name: str, wanted: Publication | None
    ) -> Published:
        if attempt.published and not self._force:
            _refuse_to_replace(self._session.checkout, attempt.published, wanted)
        if not (wanted or attempt.published):
            self._session.warnings.append(f"The hub has no repository named {name}.")
            return Published(repository=name, commit=None, sent=0, removed=0)
        counts = self._send(attempt, wanted) if wanted else attempt.remove()
        try:
            attempt.sweep()
        except HubError as error:
            self._session.warnings.append(f"Old documents stay until the next publish. {error}")
        return Published(
            repository=name,
            commit=wanted and wanted.commit,
            sent=counts.sent,
            removed=counts.removed,
        )

    def _send(self, attempt: "publisher.Publisher", wanted: Publication) -> "publisher.Counts":
        checkout = self._session.checkout
        ignored = frozenset(committed.ignored_though_tracked(checkout))
        if boundary := history.shallow_boundary(checkout):
            self._session.warnings.append(
                "This clone is shallow, so the hub may lack commits. Fetch the whole history."
            )
        inputs = (
            edition(),
            self._session.settings().indexing["exclude"],
            sorted(ignored),
            boundary,
        )
        recipe = hashlib.sha256(ascii(inputs).encode()).hexdigest()[:16]
        if (attempt.published, attempt.recipe) == (wanted, recipe):
            return publisher.Counts()
        source = self._indexed(wanted.commit, ignored)
        progress = self._session.context.progress
        return attempt.publish(
            wanted,
            source,
            source.contents,
            recipe=recipe,
            is_shallow=bool(boundary),
            progress=progress,
        )

    def _index(self, commit: str, ignored: frozenset[str]) -> "committed.Committed":
        return self._stack.enter_context(committed.indexed(self._session, commit, set(ignored)))


def _publication_of(checkout: Checkout, name: str) -> Publication:
    head = checkout.git.head() if checkout.has_git else None
    if head is None:
        raise InputError("Only what is committed can be published, and git knows no commit here.")
    return Publication(
        name=name,
        remote=remotes.identity(remotes.main_address(checkout)),
        commit=head,
        time=int(checkout.git.run("show", "--no-patch", "--format=%ct", head)),
    )


def _refuse_to_replace(
    checkout: Checkout, published: Publication, wanted: Publication | None
) -> None:
    """Where this clone knows neither commit to descend from the other, the clock decides."""
    remote = remotes.identity(remotes.main_address(checkout))
    if remote and published.remote not in (None, remote):
        raise InputError(
            f"On the hub, {published.name} is {published.remote}, and this is {remote}."
            " Give another --name, or replace it with --force."
        )
    if wanted is None or _descends(checkout, wanted.commit, from_commit=published.commit):
        return
    is_older = _descends(checkout, published.commit, from_commit=wanted.commit)
    if is_older or wanted.time <= published.time:
        raise InputError(
            f"The hub has {published.name} at {published.commit[:10]}, and {wanted.commit[:10]} is"
            " not newer, so nothing was published. To replace it all the same, use --force."
        )


def _descends(checkout: Checkout, commit: str, *, from_commit: str) -> bool:
    arguments = ("merge-base", "--is-ancestor", "--end-of-options", from_commit, commit)
    return checkout.git.attempt(*arguments) is not None
