"""Imports cross from one linked repository into another, by the name of a package."""

import re

import pytest
from ecosystems import PAIRS

CHARGE = PAIRS["python"].callee


@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
def test_a_library_knows_its_callers_and_an_application_what_it_calls(clone, pair):
    library, application = clone("billing", pair.library), clone("shop", pair.application)
    library.memory.add_repository(application.root)
    application.memory.add_repository(library.root)
    library.memory.stamp("Amounts are in cents", kind="lesson", pins=[pair.callee])

    found = library.memory.callers(pair.callee)
    assert [(x.repository, x.path, x.confidence) for x in found.callers] == [
        ("shop", pair.caller, "resolved")
    ]
    assert [(x.repository, x.version, x.files) for x in found.dependents] == [
        ("shop", pair.version, 1)
    ]
    uses = library.memory.uses(pair.callee).uses
    assert ("shop", pair.caller, "call") in [(x.repository, x.path, x.access) for x in uses]
    for ref in (pair.callee, pair.callee.partition("::")[0]):
        files = library.memory.impact(ref).files
        assert ("shop", pair.caller) in [(x.repository, x.path) for x in files]

    callees = application.memory.callees(pair.caller).callees
    assert f"whydb://billing/{pair.callee}" in [x.ref for x in callees]
    notes = application.memory.brief(pair.caller).notes
    assert [(x.repository, x.title) for x in notes] == [("billing", "Amounts are in cents")]


def test_a_namesake_in_a_repository_that_does_not_use_the_library_is_no_caller(clone, billing):
    files = {"battery.py": "def charge(x): ...\ndef run(cell):\n    charge(1)\n    cell.charge()\n"}
    billing.memory.add_repository(clone("robot", files).root)
    found = billing.memory.callers(CHARGE, guesses=True)
    assert (found.callers, found.dependents) == ((), None)


def test_a_repository_with_its_own_module_of_that_name_does_not_use_the_library(clone, billing):
    files = {
        "billing/__init__.py": "def charge(x): ...\n",
        "run.py": "from billing import charge\ncharge(1)\n",
    }
    billing.memory.add_repository(clone("other", files).root)
    assert billing.memory.callers(CHARGE).callers == ()


def test_a_call_through_a_library_in_between_is_found(clone, billing):
    kit = clone("kit", {"kit/__init__.py": "from billing import charge\n"})
    till = clone("till", {"till.py": "import billing\nfrom kit import charge\ncharge(1)\n"})
    for each in (kit, till):
        billing.memory.add_repository(each.root)
    assert [x.ref for x in billing.memory.callers(CHARGE).callers] == ["whydb://till/till.py:3"]


def test_a_user_with_no_call_is_still_named_with_its_version(billing, shop, linked):
    billing.commit(files={"src/billing/refunds.py": "def refund(): ...\n"})
    said = billing.run("impact", "refund").stdout
    assert "shop  nothing found  asks for acme-billing >=1.2 in whydb://shop/pyproject" in said


@pytest.mark.parametrize(
    "changed",
    ["def charge(amount, unit):\n    return amount\n", "def bill(a):\n    return 1\n"],
)
def test_the_brief_of_a_change_names_what_it_breaks_elsewhere(billing, shop, linked, changed):
    billing.write({"src/billing/cards.py": changed})
    found = billing.json("brief", "--diff")
    assert ("shop", "shop/checkout.py") in [
        (x.get("repository"), x["path"]) for x in found["blast"]
    ]
    assert [(x["repository"], x["version"]) for x in found["dependents"]] == [("shop", ">=1.2")]


@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
def test_a_rename_names_the_line_that_it_breaks(clone, pair):
    library = clone("billing", pair.library)
    library.memory.add_repository(clone("shop", pair.application).root)
    library.write({path: re.sub("(?<=[cC])harge", "ollect", x) for path, x in pair.library.items()})
    first = library.memory.brief(diff=True).blast[0]
    assert (first.repository, first.path) == ("shop", pair.caller)
    assert "still names" in first.reasons[0]


@pytest.mark.parametrize(
    ("ecosystem", "emptied"),
    [("python", "src/billing/__init__.py"), ("typescript", "src/index.ts")],
)
def test_a_name_that_is_no_longer_passed_on_breaks_its_users(clone, ecosystem, emptied):
    pair = PAIRS[ecosystem]
    library = clone("billing", pair.library)
    library.memory.add_repository(clone("shop", pair.application).root)
    library.write({emptied: ""})
    assert [x.ref for x in library.memory.brief(diff=True).blast] == [
        f"whydb://shop/{pair.caller}:1",
        f"whydb://shop/{pair.caller}::pay",
    ]


def test_only_what_came_from_the_library_is_broken_by_a_removal(billing, shop, linked):
    start = "from typing import Any\nfrom billing.cards import charge\n"
    billing.commit(files={"src/billing/__init__.py": start + "class Declined(Exception): ...\n"})
    retry = """
        import billing
        from typing import Any
        def retry(order: Any):
            try: order.pay()
            except billing.Declined: pass
        """
    shop.write({"retry.py": retry, "own.py": "import billing\nclass Declined: ...\n"})
    billing.write({"src/billing/__init__.py": "from billing.cards import charge\n"})
    found = billing.memory.brief(diff=True).blast
    assert [(x.ref, x.line) for x in found] == [("whydb://shop/retry.py::retry", 5)]


def test_a_protocol_that_the_library_happens_to_fit_is_not_affected(billing, shop, linked):
    billing.write({"src/billing/hooks.py": "class Hook:\n    def __call__(self): ...\n"})
    shape = "import typing\nclass Maker(typing.Protocol):\n    def __call__(self): ...\n"
    shop.write({"shapes.py": shape})
    assert billing.memory.impact("Hook.__call__").files == ()


def test_an_uncommitted_call_in_the_other_clone_counts_at_once(billing, shop, linked):
    assert len(billing.memory.callers(CHARGE).callers) == 1
    shop.write({"shop/gifts.py": "import billing\ndef give():\n    billing.charge(0)\n"})
    assert "whydb://shop/shop/gifts.py:3 give" in billing.run("callers", "charge").stdout
    assert len(billing.memory.callers(CHARGE).callers) == 2


def test_callers_are_asked_of_a_library_from_the_application(billing, shop):
    shop.memory.add_repository(billing.root)
    for ref in (f"whydb://billing/{CHARGE}", f"../billing/{CHARGE}"):
        found = shop.json("callers", ref)
        assert found["ref"] == f"whydb://billing/{CHARGE}"
        assert [(x.get("repository"), x["ref"]) for x in found["callers"]] == [
            (None, "shop/checkout.py::pay")
        ]


def test_only_the_notes_on_what_is_called_come_with_a_brief(billing, shop, linked):
    billing.commit(files={"src/billing/refunds.py": "def refund(): ...\n"})
    billing.memory.stamp("Never charge twice", kind="rule", pins=[CHARGE])
    billing.memory.stamp("Refunds are slow", kind="lesson", pins=["refund"])
    found = shop.memory.brief("shop/checkout.py::pay")
    assert [(x.title, x.state) for x in found.rules] == [("Never charge twice", "fresh")]
    assert found.notes == ()
    assert shop.memory.get(found.rules[0].ref).items[0].title == "Never charge twice"


def test_a_manifest_that_does_not_parse_is_a_warning(billing, shop, linked):
    shop.write({"pyproject.toml": "[project"})
    found = billing.memory.callers(CHARGE)
    assert len(found.callers) == 1
    assert "In shop: pyproject.toml does not parse" in found.warnings[0]
