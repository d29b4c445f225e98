"""Take a repository from one generation to the next. `ledger` says why that is safe."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple
from urllib.parse import quote

from whydb.errors import HubError
from whydb.hub import publications
from whydb.hub.bulk import Bulk
from whydb.hub.client import Client, Json, RefusedError
from whydb.hub.layout import DocumentId, Indexes, UnitKind
from whydb.hub.ledger import Ledger, generation_of
from whydb.hub.publications import Contents
from whydb.hub.units import Source, Unit, units_of
from whydb.progress import Progress
from whydb.sources.repositories import Publication
from whydb.storage.fulltext import FIELDS

_TERMS_IN_A_QUERY = 20_000


class OvertakenError(HubError):
    """Another publish of the repository ended first."""


class Counts(NamedTuple):
    """Of files, notes and commits."""

    sent: int = 0
    removed: int = 0


class _Held(NamedTuple):
    """A unit that the hub has."""

    unit: int
    owner: int
    digest: str


class Publisher:
    """For one attempt. It starts from what the hub has when it is made."""

    def __init__(self, client: Client, name: str) -> None:
        self._client, self._name = client, name
        self._indexes = Indexes(client.address.prefix)
        self._path = f"/{self._indexes.repositories}/_doc/{quote(name, safe='')}"
        self._before = self._stored()
        source = self._before.get("_source", {})
        self.published = publications.publication_in(source)
        # A digest of all that, beside the commit, decided what was published.
        self.recipe: str | None = source.get("recipe")
        self._ledger = Ledger.from_json(source["ledger"]) if source else Ledger()

    def publish(
        self,
        publication: Publication,
        source: Source,
        contents: Contents,
        *,
        recipe: str,
        is_shallow: bool,
        progress: Progress,
    ) -> Counts:
        """A shallow clone leaves the commits that the hub has as they are."""
        held, batch = self._held(), self._ledger.new_batch()
        new_ids, bulk = count(self._ledger.next_id), Bulk(self._client)

        def lasting_id(kind: UnitKind, name: str) -> int:
            return held[kind, name].owner if (kind, name) in held else next(new_ids)

        history = {x for (kind, _), x in held.items() if is_shallow and kind is UnitKind.COMMIT}
        kept, present = {each.unit for each in history}, {each.owner for each in history}
        sent = set()
        total = 2 * len(source.rows("files")) + sum(
            len(source.rows(x)) for x in ("notes", "commits")
        )
        for done, unit in enumerate(units_of(source, lasting_id), 1):
            digest, before = unit.digest, held.get((unit.kind, unit.name))
            present.add(unit.owner)
            if before and (before.digest == digest or before in history):
                kept.add(before.unit)
            else:
                sent.add(unit.owner)
                address = DocumentId(self._name, batch, unit=next(new_ids), row=unit.owner)
                for index, document in self._documents(unit, address, digest):
                    bulk.add(index, document)
            progress("Publishing", done, total)
        bulk.flush()
        dropped = {each.unit for each in held.values()} - kept
        ledger = self._ledger.after(batch, dropped=dropped, next_id=next(new_ids))
        self._commit(publications.to_json(publication, contents, ledger, recipe), ledger)
        return Counts(sent=len(sent), removed=len({x.owner for x in held.values()} - present))

    def remove(self) -> Counts:
        owners, ledger = {each.owner for each in self._held().values()}, self._ledger.emptied()
        self._commit(publications.header(self._name, ledger), ledger)
        return Counts(removed=len(owners))

    def sweep(self) -> None:
        """Delete the documents that do not count, and never will."""
        self._refresh()
        ledger = self._ledger
        generations, dropped = range(1, ledger.generation + 1), sorted(ledger.dropped)
        for start in range(0, len(generations), _TERMS_IN_A_QUERY):
            some = generations[start : start + _TERMS_IN_A_QUERY]
            winners = {"terms": {"batch": [ledger.batch_of(each) for each in some]}}
            of_these = {"range": {"generation": {"gte": some[0], "lte": some[-1]}}}
            self._delete({"bool": {"filter": of_these, "must_not": winners}})
        for start in range(0, len(dropped), _TERMS_IN_A_QUERY):
            self._delete({"terms": {"unit": dropped[start : start + _TERMS_IN_A_QUERY]}})

    def _stored(self) -> Json:
        try:
            return self._client.request("GET", self._path, preference="_primary")
        except RefusedError as refusal:
            if refusal.status == 404:
                return {}
            raise

    def _held(self) -> dict[tuple[UnitKind, str], _Held]:
        """It sweeps first, since the next ledger forgets what this one dropped."""
        self.sweep()
        body = {
            "query": {"term": {"repository": self._name}},
            "_source": ["kind", "name", "digest"],
            "docvalue_fields": ["address"],
        }
        held = {}
        for hit in self._client.scan(self._indexes.units, body, order=("unit", "batch")):
            address, stored = DocumentId.of_hit(hit), hit["_source"]
            if self._ledger.counts(address):
                unit = _Held(unit=address.unit, owner=address.row, digest=stored["digest"])
                held[UnitKind(stored["kind"]), stored["name"]] = unit
        return held

    def _documents(
        self, unit: Unit, address: DocumentId, digest: str
    ) -> Iterator[tuple[str, Json]]:
        shared = {
            "repository": self._name,
            "batch": address.batch,
            "generation": generation_of(address.batch),
            "unit": address.unit,
            "owner": unit.owner,
        }
        own = {
            "address": str(address),
            "kind": unit.kind,
            "name": unit.name,
            "digest": digest,
            "keys": unit.keys,
            # The keys alone tell which names a file uses.
            "rows": {table: rows for table, rows in unit.rows.items() if table != "used_names"},
            "text": unit.text,
        }
        yield self._indexes.units, shared | own
        for corpus, row, terms in unit.terms:
            fields = dict(zip(FIELDS[corpus], terms, strict=True))
            place = {"address": str(address._replace(row=row)), "row": row}
            yield self._indexes.text(corpus), shared | fields | place

    def _commit(self, document: Json, ledger: Ledger) -> None:
        """Every copy of every shard shows the new units before they count."""
        self._refresh()
        unchanged: Json = {"op_type": "create"}
        if self._before:
            unchanged = {f"if{key}": self._before[key] for key in ("_seq_no", "_primary_term")}
        try:
            self._client.request("PUT", self._path, document, refresh="true", **unchanged)
        except RefusedError as refusal:
            if refusal.status != 409:
                raise
            # A request that is sent again conflicts with its own first sending.
            if self._stored().get("_source", {}).get("ledger") != ledger.to_json():
                raise OvertakenError(
                    "Other publishes of this repository keep ending first."
                ) from None
        self._ledger = ledger

    def _refresh(self) -> None:
        shards = self._client.request("POST", f"/{self._indexes.of_units}/_refresh")["_shards"]
        if shards["failed"]:
            raise self._client.partial(f"{shards['failed']} shard(s) were not refreshed")

    def _delete(self, which: Json) -> None:
        own = [
            {"term": {"repository": self._name}},
            {"range": {"generation": {"lte": self._ledger.generation}}},
        ]
        reply = self._client.request(
            "POST",
            f"/{self._indexes.of_units}/_delete_by_query",
            {"query": {"bool": {"filter": [*own, which]}}},
            conflicts="proceed",  # Another publish has deleted them.
            refresh="true",
            scroll_size=5000,
        )
        if reply.get("failures") or reply.get("timed_out"):
            raise self._client.partial("some old documents were not deleted")
