"""The hub as one request sees it: each repository in one generation."""

from collections.abc import Collection, Iterator
from functools import cached_property

from whydb.errors import HubMovedError
from whydb.hub import layout, publications
from whydb.hub.client import Client, Json, RefusedError
from whydb.hub.layout import DocumentId, Indexes
from whydb.hub.ledger import Ledger
from whydb.sources.packages.records import Packages
from whydb.sources.repositories import Publication


class Hub:
    """Any method may raise `HubError`."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.indexes = Indexes(client.address.prefix)
        # By repository, kind, owner and the parts that were fetched. None if there is no such unit.
        self.units: dict[tuple[str, str, int, tuple[str, ...]], Json | None] = {}
        self._generations: dict[str, int] = {}
        self._ledgers: dict[str, Ledger] = {}
        self._settings: dict[str, Json] = {}
        self._packages: dict[str, Packages] = {}

    @cached_property
    def publications(self) -> dict[str, Publication]:
        found = {}
        for stored in self._repositories({"match_all": {}}, publications.LISTED_FIELDS):
            layout.refuse_other_version(self.indexes.repositories, stored.get("version"))
            if publication := publications.publication_in(stored):
                found[publication.name] = publication
                self._generations[publication.name] = stored["generation"]
        return found

    def that_may_use(self, packages: Packages) -> dict[str, Packages]:
        return self._with_any(requires=packages.provides, takes=packages.exports)

    def that_may_serve(self, packages: Packages) -> dict[str, Packages]:
        required = {each.package for each in packages.asked}
        return self._with_any(provides=required, exports=packages.takes)

    def packages_of(self, name: str) -> Packages:
        if name not in self._packages:
            stored = self._unmoved([name], publications.PACKAGE_FIELDS)[name]
            self._packages[name] = publications.packages_in(stored)
        return self._packages[name]

    def settings_of(self, name: str) -> Json:
        self._open([name])
        return self._settings[name]

    def counting(self, hits: list[Json]) -> list[tuple[DocumentId, Json]]:
        """The hits that belong to the published commits."""
        addresses = [DocumentId.of_hit(hit) for hit in hits]
        self._open({each.repository for each in addresses} & self.publications.keys())
        return [
            (address, hit)
            for address, hit in zip(addresses, hits, strict=True)
            if address.repository in self._ledgers
            and self._ledgers[address.repository].counts(address)
        ]

    def confirm_unmoved(self) -> None:
        """Call it last. A publish deletes the old units, which may have cut a search short."""
        self._unmoved(self._ledgers, ["generation"])

    def _open(self, names: Collection[str]) -> None:
        new = [name for name in names if name not in self._ledgers]
        for name, stored in self._unmoved(new, ["generation", "ledger", "settings"]).items():
            self._ledgers[name] = Ledger.from_json(stored["ledger"])
            self._settings[name] = stored["settings"]

    def _unmoved(self, names: Collection[str], fields: list[str]) -> dict[str, Json]:
        if not names:
            return {}
        path, wanted = f"/{self.indexes.repositories}/_mget", ",".join(fields)
        reply = self.client.request("POST", path, {"ids": list(names)}, _source_includes=wanted)
        found = {}
        for name, document in zip(names, reply["docs"], strict=True):
            if "error" in document:
                raise self.client.partial(document["error"])
            found[name] = document.get("_source", {})
            self._refuse_if_moved(name, found[name])
        return found

    def _with_any(self, **values_by_field: Collection[str]) -> dict[str, Packages]:
        tests = [{"terms": {field: sorted(values)}} for field, values in values_by_field.items()]
        found = self._repositories({"bool": {"should": tests}}, publications.PACKAGE_FIELDS)
        listed = {each["name"]: each for each in found if each["name"] in self.publications}
        for name, stored in listed.items():
            self._refuse_if_moved(name, stored)
        return {name: publications.packages_in(stored) for name, stored in listed.items()}

    def _refuse_if_moved(self, name: str, stored: Json) -> None:
        if stored.get("generation") != self._generations[name]:
            raise HubMovedError(f"{name} was published again and again while it was read.")

    def _repositories(self, query: Json, fields: list[str]) -> Iterator[Json]:
        body = {"query": query, "_source": fields}
        try:
            for hit in self.client.scan(self.indexes.repositories, body, order=["name"]):
                yield hit["_source"]
        except RefusedError as refusal:
            if "no such index" not in str(refusal):  # Else nothing has been published yet.
                raise
