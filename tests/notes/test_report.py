"""`report notes`."""

import pytest

PAY = "def charge(order):\n    return send(order)\n\ndef refund(order):\n    return undo(order)\n"


@pytest.fixture
def shop(repo):
    repo.commit("Start", {"pay.py": PAY}, year=2015)
    return repo


def findings(repo):
    return [kind for item in repo.memory.report("notes").items for kind in item.findings]


@pytest.mark.parametrize(
    ("one", "other", "pins", "expected"),
    [
        ("Retry three times", "Retry 5 times", "same", ["conflict"]),
        ("Retry three times", "Retry 3 times", "same", ["duplicate"]),
        ("Retry three times", "Retry five times", "apart", []),
        ("Always retry a failed charge", "Don't retry: the bank bills twice", "same", ["conflict"]),
        ("Amounts are floats", "Amounts are cents, not floats", "none", ["conflict"]),
        ("Amounts are cents", "Amounts are cents, not floats", "none", ["duplicate"]),
        ("Never retry a charge", "Do not retry charges", "none", ["duplicate"]),
        ("Log before sending", "Log after sending", "none", ["conflict"]),
        ("The timeout is 30s", "The timeout is 60s", "none", ["conflict"]),
        ("Amounts are cents", "Pass a Decimal", "same", ["same_code"]),
        ("Amounts are cents", "Never log card numbers", "none", []),
        ("Never log card numbers", "Log every failed payment", "none", []),
        ("金額はセントで保存する", "金額はセントで保存", "none", ["duplicate"]),
    ],
)
def test_pairs(shop, one, other, pins, expected):
    first, second = {"same": ["charge"] * 2, "apart": ["charge", "refund"], "none": [[], []]}[pins]
    shop.memory.stamp(one, pins=first)
    shop.memory.stamp(other, pins=second)
    assert findings(shop) == expected


def test_a_pair_is_listed_once_until_an_edge_or_a_retirement_settles_it(shop):
    one = shop.memory.stamp("Go through the gateway", pins=["charge"], checks=["contains:send"])
    two = shop.memory.stamp("Stay offline", pins=["pay.py"], checks=["absent:send"])
    [item] = shop.json("report", "notes")["items"]
    assert {item["ref"], *item["others"]} == {one.ref, two.ref}
    text = shop.run("report", "notes").stdout
    assert '"Stay offline"' in text and '"Go through the gateway"' in text and "forbids" in text
    shop.memory.edit_note(one.id, edges=[f"relates_to:{two.id}"])
    assert not findings(shop)
    copy = shop.memory.stamp("Stay offline")
    assert findings(shop) == ["duplicate"]
    shop.memory.retire(copy.id)
    assert not findings(shop)


def test_notes_in_commits_are_compared_by_their_pins_too(shop):
    shop.commit("One\n\nWhy: Send once", {"pay.py": PAY.replace("send", "post")})
    shop.commit("Two\n\nWhy: The queue sends twice", {"pay.py": PAY.replace("send", "push")})
    assert findings(shop) == ["conflict"]


def test_staleness_is_dated_by_the_commit_that_changed_the_pinned_code(shop):
    shop.commit("Old", {"old.py": "def legacy():\n    return 1\n"}, year=2015)
    for title, pin in [("Sends", "charge"), ("Undoes", "refund"), ("Ancient", "legacy")]:
        shop.memory.stamp(title, pins=[pin])
    shop.commit("Elsewhere", {"pay.py": f"import os\n{PAY}"}, year=2016)
    shop.commit("Post", {"pay.py": PAY.replace("send", "post")}, year=2017)
    shop.commit("Push", {"pay.py": PAY.replace("send", "push"), "old.py": None}, year=2018)
    shop.commit("Today", {"pay.py": PAY.replace("send", "push").replace("undo", "void")})
    since = {item.says: item.reasons[0][-10:] for item in shop.memory.report("notes").items}
    assert since == {"Sends": "2017-01-01", "Ancient": "2018-01-01"}
