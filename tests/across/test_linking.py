"""Linking repositories, and what happens when one is missing or damaged."""

import shutil

import pytest
from builder import Repo
from ecosystems import PAIRS

import whydb

CHARGE = PAIRS["python"].callee


def listed(repo):
    return [(x.name, x.path, x.remote, x.state) for x in repo.memory.repositories().repositories]


def test_a_link_is_local_and_leaves_both_clones_clean(billing, shop):
    billing.git("remote", "add", "origin", "https://user:hunter2@example.com/acme/billing.git")
    shop.run("repo", "add", "../billing")
    remote = "https://example.com/acme/billing.git"
    assert listed(shop) == [("billing", str(billing.root), remote, "linked")]
    shop.run("search", "charge", "--repo", "all")
    shop.run("brief", f"whydb://billing/{CHARGE}")
    assert [x.git("status", "--porcelain") for x in (billing, shop)] == ["", ""]
    shop.run("repo", "remove", "billing")
    assert listed(shop) == []
    assert (billing.root / "pyproject.toml").exists()


def test_tracked_settings_name_a_repository_that_is_missing_until_it_is_linked(billing, shop):
    remote = "git@example.com:acme/billing.git"
    shop.commit(files={".whydb/config.toml": f'[repositories.money]\nremote = "{remote}"\n'})
    assert listed(shop) == [("money", None, remote, "missing")]
    assert shop.memory.search("pay", repositories=["all"]).warnings == (
        "The repository money is not linked on this machine, so it is left out.",
    )
    assert "left out: money" in shop.memory.callers("pay").warnings[0]
    billing.git("remote", "add", "origin", "https://example.com/acme/billing")
    shop.memory.add_repository(billing.root)
    assert [(name, state) for name, _, _, state in listed(shop)] == [("money", "linked")]


@pytest.mark.parametrize(
    "settings", ['[repositories.billing]\npath = "../billing"', '[hub]\nurl = "http://localhost"']
)
def test_tracked_settings_cannot_say_where_to_look(shop, settings):
    shop.write({".whydb/config.toml": settings})
    assert "Tracked settings cannot hold" in shop.run("search", "pay", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["repo", "add", "nowhere"], "nowhere"),
        (["repo", "add", "https://example.com/acme/billing"], "whydb clones nothing"),
        (["repo", "add", "."], "this workspace itself"),
        (["repo", "add", "../billing/src"], "not the top of a git repository"),
        (["repo", "add", "../billing", "--name", "all"], "stands for every repository"),
        (["repo", "add", "../billing", "--name", "a/b"], "name takes letters"),
        (["repo", "remove", "billing"], "No repository is linked as 'billing'"),
        (["search", "pay", "--repo", "billing"], "Unknown repository 'billing'"),
    ],
)
def test_bad_input_names_its_cause(billing, shop, arguments, said):
    assert said in shop.run(*arguments, status=2).stderr


@pytest.mark.parametrize("lost", [".", ".git/HEAD"])
def test_a_clone_that_is_missing_or_damaged_is_a_warning(billing, shop, linked, lost):
    shop.close()
    shutil.move(shop.root / lost, shop.root.parent / "elsewhere")
    for found in (
        billing.memory.search("charge", repositories=["all"]),
        billing.memory.callers(CHARGE),
        billing.memory.impact(CHARGE),
    ):
        assert [x for x in found.warnings if "The repository shop is" in x]
    with pytest.raises(whydb.InputError, match="The repository shop is"):
        billing.memory.get("whydb://shop/shop/checkout.py")


def test_bad_settings_in_a_linked_clone_are_a_warning(billing, shop, linked):
    shop.write({".whydb/config.toml": "[index"})
    found = billing.memory.search("charge", repositories=["all"])
    assert found.code[0].ref == CHARGE
    assert "The repository shop cannot be read" in found.warnings[0]


@pytest.mark.parametrize("start", [0, 8192])
def test_a_damaged_index_of_a_linked_clone_is_rebuilt(billing, shop, linked, start):
    billing.run("callers", CHARGE)
    shop.close()
    billing.close()
    index = shop.root / ".whydb" / "cache" / "index.db"
    content = index.read_bytes()
    index.write_bytes(content[:start] + b"\xff" * (len(content) - start))
    assert [x["path"] for x in billing.json("callers", CHARGE)["callers"]] == ["shop/checkout.py"]


def test_a_plain_folder_of_clones_works_as_all_of_them(billing, shop):
    billing.memory.stamp("Amounts are in cents", kind="lesson", pins=[CHARGE])
    folder = Repo(billing.root.parent, git=False)
    names = [x["name"] for x in folder.json("repo", "list")["repositories"]]
    assert names == ["billing", "shop"]
    assert {x["repository"] for x in folder.json("search", "charge")["code"]} == {"billing", "shop"}
    for ref in ("charge", f"billing/{CHARGE}"):
        callers = folder.json("callers", ref)["callers"]
        assert [x["ref"] for x in callers] == ["whydb://shop/shop/checkout.py::pay"]
    assert "Amounts are in cents" in folder.run("brief", "shop/shop/checkout.py").stdout
    assert "Amounts are in cents" in folder.run("note", "list").stdout

    folder.run("stamp", "Pay once", "--pin", "shop/shop/checkout.py::pay")
    assert [x.title for x in shop.memory.notes().notes] == ["Pay once"]
    billing.write({"src/billing/cards.py": "def charge(amount):\n    return -amount\n"})
    assert "whydb://billing/note:" in folder.run("drift", "--check", status=1).stdout
    assert sorted(x.name for x in folder.root.iterdir()) == names


@pytest.mark.parametrize(
    "command", ["status", "index", "brief", "brief --diff", "report unused", "resolve pay", "drift"]
)
def test_a_command_without_a_ref_runs_in_each_clone_of_a_folder(billing, shop, command):
    folder = Repo(billing.root.parent, git=False)
    assert folder.run(*command.split()).stdout
    assert not [x for x in folder.json(*command.split())["warnings"] if "left out" in x]


def test_the_status_is_that_of_what_was_asked_about(billing, shop):
    folder = Repo(billing.root.parent, git=False)
    assert [folder.json("status")[x] for x in ("root", "commits")] == [str(folder.root), 2]
    assert folder.json("status", "shop/shop/checkout.py")["indexed"]


def test_a_name_in_several_clones_of_a_folder_is_asked_back(billing, clone):
    clone("robot", {"battery.py": "def charge(): ...\n"})
    said = Repo(billing.root.parent, git=False).run("callers", "charge", status=2).stderr
    assert "whydb://billing/charge, whydb://robot/charge" in said
