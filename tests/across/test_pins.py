"""Pins and edges that point into another repository."""

import shutil

import pytest
from ecosystems import PAIRS

import whydb

CHARGE = f"whydb://billing/{PAIRS['python'].callee}"
CARDS = "src/billing/cards.py"


def state(repo):
    (note,) = repo.memory.notes().notes
    return note.state


def test_a_pin_follows_the_other_clone_and_is_unknown_without_it(billing, shop, linked):
    note = shop.memory.stamp("We rely on whole cents", pins=[CHARGE])
    assert (note.pins[0].ref, note.state) == (CHARGE, "fresh")
    billing.commit(files={CARDS: "def charge(amount):\n    return amount / 100\n"})
    assert state(shop) == "changed"
    assert "amount / 100" in shop.run("drift", "--check", "--diff", status=1).stdout
    shop.memory.confirm(note.ref)
    assert state(shop) == "fresh"
    billing.commit(files={CARDS: "RATE = 1\n"})
    assert state(shop) == "gone"

    billing.close()
    shop.close()
    shutil.move(billing.root, billing.root.with_name("moved"))
    assert state(shop) == "unknown"
    shop.memory.remove_repository("billing")
    assert state(shop) == "unknown"
    assert "not linked here" in shop.run("drift", "--check").stderr


def test_a_change_here_is_not_blamed_for_one_in_the_other_clone(billing, shop, linked):
    shop.memory.stamp("We rely on whole cents", pins=[CHARGE])
    shop.commit()
    billing.commit(files={CARDS: "def charge(amount):\n    return amount / 100\n"})
    shop.write({"other.py": "x = 1\n"})
    assert shop.memory.brief(diff=True).notes == ()


def test_a_pin_into_what_is_not_here_is_refused(shop):
    with pytest.raises(whydb.InputError, match="`whydb repo add DIR` links one"):
        shop.memory.stamp("We rely on whole cents", pins=[CHARGE])


def test_a_note_pinned_from_elsewhere_comes_with_the_brief_of_the_library(billing, shop, linked):
    shop.memory.stamp("We rely on whole cents", pins=[CHARGE])
    for notes, home in (
        (billing.memory.brief("charge").notes, "shop"),
        (shop.memory.brief(CHARGE).notes, None),
    ):
        assert [(x.title, x.repository) for x in notes] == [("We rely on whole cents", home)]


def test_two_repositories_may_pin_each_other(billing, shop, linked):
    shop.memory.stamp("We rely on whole cents", pins=[CHARGE])
    billing.memory.stamp("The shop never retries", pins=["whydb://shop/shop/checkout.py::pay"])
    assert [state(shop), state(billing), state(shop)] == ["fresh"] * 3


def test_an_edge_is_unknown_where_its_repository_is_absent(billing, shop, linked):
    decision = billing.memory.stamp("Money is an integer", kind="decision")
    edges = [f"decided_by:whydb://billing/{decision.ref}", f"depends_on:{CHARGE}"]
    shop.memory.stamp("No rounding here", pins=["pay"], edges=edges)

    def states():
        found = shop.memory.brief("pay")
        return {x.state for x in (*found.notes, *found.imports) if x.ref.startswith("whydb://")}

    assert "Money is an integer" in shop.run("brief", "pay").stdout
    assert not states() & {"unknown", "gone"}
    shop.memory.remove_repository("billing")
    assert states() == {"unknown"}


def test_a_note_of_another_clone_is_changed_where_it_lies(billing, shop, linked):
    task = billing.memory.stamp("Add refunds", kind="task")
    shop.memory.done(f"whydb://billing/{task.ref}")
    assert billing.memory.get(task.ref).items[0].status == "done"
    assert shop.git("status", "--porcelain") == ""
