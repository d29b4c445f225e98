"""One search over several linked repositories."""

import pytest
from ecosystems import PAIRS

CHARGE = PAIRS["python"].callee


def test_only_the_repositories_that_are_asked_for_are_searched(billing, shop, linked):
    def homes(*names):
        return {x.repository for x in shop.memory.search("charge", repositories=names).code}

    assert homes() == homes("shop") == homes("project") == {None}
    assert homes("billing") == {"billing"}
    assert homes("all") == homes("shop", "billing") == {None, "billing"}


@pytest.mark.parametrize("name", ["all", "billing"])
def test_every_ref_that_is_printed_opens(billing, shop, linked, name):
    billing.commit("Explain cents", {"docs/money.md": "# Money\n\n## Charge\n\nCharge cents.\n"})
    billing.memory.stamp("A charge is in cents", kind="lesson", pins=[CHARGE])
    found = shop.memory.search("charge cents", repositories=[name])
    hits = [x for x in (*found.code, *found.knowledge, *found.history) if x.repository]
    assert {"function", "lesson", "commit"} < {x.kind for x in hits}
    for hit in hits:
        assert hit.ref.startswith("whydb://billing/")
        assert not (hit.path or "").startswith("whydb://")
        (item,) = shop.memory.get(hit.ref).items
        assert (item.ref, item.repository) == (hit.ref, "billing")
        if hit.path and hit.kind != "lesson":
            assert shop.memory.brief(hit.ref).refs[0].startswith("whydb://billing/")
            assert shop.memory.why(hit.ref).origin.ref.startswith("whydb://billing/commit:")


def test_the_best_hit_of_an_unrelated_repository_does_not_reach_the_top(clone, shop):
    """`retry` is rare there, and so would count for much. Over both, it is common."""
    shop.commit(
        files={
            f"shop/step{n}.py": f'def step{n}():\n    """Retry the payment after a timeout."""\n'
            for n in range(12)
        }
    )
    garden = {f"plant{n}.py": f"def water{n}(): ...\n" for n in range(12)}
    garden["hose.py"] = 'def spray():\n    """Retry."""\n'
    shop.memory.add_repository(clone("garden", garden).root)
    found = shop.memory.search("retry payment timeout", repositories=["all"], limit=12)
    assert {x.repository for x in found.code} == {None}


def test_a_path_counts_from_the_root_of_each_repository(billing, shop, linked):
    for path in ("src/billing", "**/cards.py", "whydb://billing/src"):
        found = shop.memory.search("charge", repositories=["all"], path=path)
        assert found.code[0].ref == f"whydb://billing/{CHARGE}"
        assert {x.repository for x in found.code} == {"billing"}


def test_dead_references_are_marked_in_each_clone(billing, shop, linked):
    guide = {"guide.md": "# Refunds\n\nCall `refund_in_full()` for refunds.\n"}
    billing.commit(files={"src/billing/refunds.py": "def refund_in_full(): ...\n", **guide})
    billing.commit(files={"src/billing/refunds.py": None})
    for asking in (billing, shop):
        (hit,) = asking.memory.search("refunds", repositories=["all"]).knowledge
        assert asking.memory.get(hit.references[0].commit).items


def test_the_pins_of_a_note_are_printed_as_they_open(billing, shop, linked):
    note = billing.memory.stamp("Amounts are in cents", pins=[CHARGE])
    assert f"pin: whydb://billing/{CHARGE}" in shop.run("get", f"whydb://billing/{note.ref}").stdout


def test_files_are_listed_as_get_takes_them(billing, shop, linked):
    said = shop.run("search", "charge", "--repo", "all", "--format", "files").stdout
    assert {"whydb://billing/src/billing/cards.py", "shop/checkout.py"} <= set(said.split())


def test_the_rules_of_a_library_come_with_its_code(billing, shop, linked):
    billing.memory.stamp("Never do it twice", kind="rule", pins=[CHARGE])
    rules = shop.memory.search("charge", repositories=["all"]).rules
    assert [(x.repository, x.title) for x in rules] == [("billing", "Never do it twice")]
