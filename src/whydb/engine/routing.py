"""Run an operation in a workspace that has other repositories: in those that its refs lie in."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from whydb.engine.homes import Arguments, Homes
from whydb.engine.operations import Operation
from whydb.engine.parameters import parameters_of
from whydb.errors import HubError, HubMovedError, InputError, UnavailableError, WhydbError
from whydb.query.across import labels, merging
from whydb.query.status.result import Status
from whydb.refs import PROJECT
from whydb.results.base import Result, with_warnings
from whydb.session.neighbourhood import Neighbourhood
from whydb.session.session import Session

_RESTARTS = 3  # For a publish that ends in the middle of a read.


def run(operation: Operation, workspace: Session, arguments: Arguments) -> Any:
    """Whatever goes wrong with the hub, the answer is then worked out anew without it."""
    neighbourhood = Neighbourhood(workspace)
    restarts, may_repair, may_ask_again = _RESTARTS, True, not operation.writes
    while True:
        result = None
        try:
            result = _Run(operation, neighbourhood).answer(arguments)
        except HubError as error:
            restarts -= 1
            if operation.writes or neighbourhood.hub_failure:
                raise
            if not (isinstance(error, HubMovedError) and restarts):
                neighbourhood.hub_failure = error
                neighbourhood.warnings.append(f"{error} This answer is from this machine alone.")
        except Exception as error:
            if operation.writes or not (may_repair and neighbourhood.repair_after(error)):
                raise
            may_repair = False
        finally:
            is_fuller_now = neighbourhood.close()
        if result is not None:
            if not (is_fuller_now and may_ask_again):
                return result
            may_ask_again = False


@contextmanager
def _naming_in_errors(name: str) -> Iterator[None]:
    """Their paths count from that repository's root."""
    try:
        yield
    except InputError as error:
        error.args = (f"In {name}: {error}",)
        raise


class _Run:
    def __init__(self, operation: Operation, neighbourhood: Neighbourhood) -> None:
        self._operation, self._neighbourhood = operation, neighbourhood
        self._homes = Homes(operation, neighbourhood)

    def answer(self, arguments: Arguments) -> Any:
        try:
            results = self._results(arguments)
        except HubError:
            raise
        except Exception:
            self._neighbourhood.confirm_hub()  # A publish may have deleted what was being read.
            raise
        self._neighbourhood.confirm_hub()
        usual = {each.name: each.default for each in parameters_of(self._operation)}
        result = merging.merged(results, limit=(usual | arguments).get("limit"))
        if isinstance(result, Status) and self._homes.is_asking_all(arguments):
            folder = self._neighbourhood.workspace.checkout
            result = replace(
                result, root=str(folder.clones_in), local_settings=str(folder.local_settings)
            )
        if isinstance(result, Result):
            result = with_warnings(result, self._neighbourhood.gathered_warnings())
        return labels.finished(result, self._neighbourhood.links, self._neighbourhood.published_as)

    def _results(self, arguments: Arguments) -> list[Any]:
        shares = self._homes.by_spelling(arguments)
        try:
            return self._in_each(shares)
        except InputError:
            by_lookup = self._homes.by_lookup(arguments)
            if by_lookup == shares:
                raise
            return self._in_each(by_lookup)

    def _in_each(self, shares: dict[str, Arguments]) -> list[Any]:
        """Where every clone of a folder is asked, one that fails is only a warning."""
        results = []
        for name, arguments in shares.items():
            try:
                results.append(self._in(name, arguments))
            except HubError:
                raise
            except WhydbError as error:
                is_last_hope = not results and name == list(shares)[-1]
                if is_last_hope or not self._homes.is_asking_all(arguments):
                    raise
                self._neighbourhood.warnings.append(f"The repository {name} is left out. {error}")
        return results

    def _in(self, name: str, arguments: Arguments) -> Any:
        neighbourhood = self._neighbourhood
        if name == PROJECT:
            return self._operation.run_in(neighbourhood.session(name), arguments)
        if neighbourhood.is_here(name):
            session = neighbourhood.session(name)
            with _naming_in_errors(name):
                result = self._operation.run_in(session, arguments)
            if isinstance(result, Result):
                result = with_warnings(result, session.notices + session.warnings)
        else:
            result = self._in_published(name, arguments)
        return labels.from_outside(result, name)

    def _in_published(self, name: str, arguments: Arguments) -> Any:
        neighbourhood, link = self._neighbourhood, self._neighbourhood.links.get(name)
        reader = None if self._operation.takes_session else neighbourhood.reader(name)
        if reader:
            with _naming_in_errors(name):
                result = self._operation.load()(reader, **arguments)
            if reader.publication and hasattr(result, "published"):
                result = replace(result, published=labels.published_at(reader.publication))
            return result
        if neighbourhood.hub_failure:
            raise UnavailableError(f"{name} is not on this machine. {neighbourhood.hub_failure}")
        if link:
            raise InputError(
                f"The repository {name} {link.absence}. `whydb repo add DIR` links it."
            )
        with suppress(HubError):
            if name in neighbourhood.publications():
                raise InputError(f"{name} is only on the hub, where nothing can be changed.")
        raise InputError(self._homes.unknown(name))
