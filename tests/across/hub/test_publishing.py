"""What a publish sends, and what readers see of one that does not end well."""

import json
import re
import subprocess
import sys

import pytest
from builder import Repo
from ecosystems import PAIRS

import whydb

CHARGE = PAIRS["python"].callee
CARDS = "src/billing/cards.py"


def symbols(reader, query="charge"):
    found = reader.memory.search(query, repositories=["billing"])
    assert found.warnings == ()
    return sorted(x.symbol for x in found.code if x.symbol)


def rename(billing, name, year=2022):
    files = {CARDS: f"def {name}(): ...\n", f"src/billing/{name}.py": f"def {name}_too(): ...\n"}
    return billing.commit("Rename", files, year=year)


def test_only_what_changed_is_sent(hub, billing, shop):
    billing.commit(files={"untouched.py": "def hibernate(): 1", "old.py": "def charge_old(): 1"})
    first = hub.join(billing).json("publish")
    assert (first["repository"], first["sent"], first["removed"]) == ("billing", 7, 0)
    assert billing.memory.publish().sent == 0

    hub.proxy.requests.clear()
    commit = billing.commit(files={CARDS: "def charge(cents): ...\n", "old.py": None})
    second = billing.memory.publish()
    assert (second.commit, second.sent, second.removed) == (commit, 2, 1)
    assert "hibernate" not in hub.proxy.sent()
    assert symbols(hub.join(shop)) == ["charge"]
    assert symbols(shop, "hibernate") == ["hibernate"]


def test_a_note_is_published_with_the_state_that_it_has_now(hub, billing, shop):
    note = billing.memory.stamp("Amounts are in cents", pins=[CHARGE])
    billing.commit()
    hub.publish(billing)
    billing.commit(files={CARDS: "def charge(amount):\n    return amount / 100\n"})
    hub.publish(billing)
    assert hub.join(shop).memory.get(f"whydb://billing/{note.ref}").items[0].state == "changed"


def test_nothing_private_leaves_the_machine(hub, billing):
    billing.write({"forced.py": "import zebra5", ".env": "A=zebra6", "id_rsa": "zebra7"})
    billing.write({"own-requirements.txt": "zebra10==1"})
    billing.memory.stamp("zebra11")
    billing.commit(files={".gitignore": "ignored.py\n"})
    billing.commit(files={".gitignore": "ignored.py\nforced.py\nown-*\n.whydb/notes/\n"})
    billing.write({"ignored.py": "zebra1 = 1"})
    billing.git("remote", "add", "origin", "https://user:zebra8@example.com/acme/billing")
    billing.memory.stamp("zebra2", pins=[CHARGE], private=True)
    billing.memory.stamp("zebra9, which is not committed", pins=[CHARGE])
    billing.write({"new.py": "zebra3 = 1", CARDS: "def charge(zebra4): ..."})
    billing.git("add", "new.py")
    hub.publish(billing)
    assert "return amount" in hub.proxy.sent()
    # A commit names the files that it changed, and a note's file is named after its title.
    assert "zebra" not in re.sub(r"notes/zebra11", "", hub.proxy.sent())


@pytest.mark.parametrize("moment", ["is_bulk", "is_commit"])
def test_a_publish_that_is_killed_changes_nothing(hub, billing, shop, moment):
    hub.publish(billing)
    count = hub.count()
    rename(billing, "charge_new")

    def kill(request):
        if not getattr(request, moment):
            return hub.proxy.forward(request)
        reply = hub.proxy.forward(request) if request.is_bulk else (500, {})
        process.kill()
        return reply

    hub.proxy.answer = kill
    with subprocess.Popen([sys.executable, "-m", "whydb", "publish"], cwd=billing.root) as process:
        assert process.wait()
    hub.proxy.answer = hub.proxy.forward
    assert hub.count() > count
    assert symbols(hub.join(shop)) == ["charge"]

    billing.git("reset", "--hard", "HEAD~")
    rename(billing, "charge_other")
    hub.publish(billing)
    assert symbols(shop) == ["charge_other", "charge_other_too"]
    assert "charge_new" not in json.dumps(hub.ask("GET", "-units/_search?size=100"))


@pytest.mark.parametrize("is_overtaken_by_newer", [True, False])
def test_of_two_that_race_the_newer_commit_stays(hub, billing, shop, is_overtaken_by_newer):
    hub.publish(billing)
    rename(billing, "charge_older")
    older = Repo(billing.root.parent / "job" / "billing", git=False)
    older.git("clone", "-q", billing.root, ".")
    billing.git("rm", "-q", "src/billing/charge_older.py")
    rename(billing, "charge_newer", year=2023)
    slow, quick = (older, billing) if is_overtaken_by_newer else (billing, older)

    def overtake(request):
        if request.is_commit:
            hub.proxy.answer = hub.proxy.forward
            hub.join(quick).run("publish")
        return hub.proxy.forward(request)

    hub.proxy.answer = overtake
    hub.join(slow).run("publish", status=2 if is_overtaken_by_newer else 0)
    assert symbols(hub.join(shop)) == ["charge_newer", "charge_newer_too"]


def test_a_reader_starts_again_when_a_publish_ends_in_its_middle(hub, billing, shop):
    hub.publish(billing)
    rename(billing, "charge_new")

    def publish_meanwhile(request):
        if "-units/_search" in request.path:
            hub.proxy.answer = hub.proxy.forward
            billing.run("publish")
        return hub.proxy.forward(request)

    hub.proxy.answer = publish_meanwhile
    assert symbols(hub.join(shop)) == ["charge_new", "charge_new_too"]


@pytest.mark.parametrize("moment", range(1, 5))
def test_a_publish_in_the_middle_of_a_read_gives_no_false_error(hub, billing, shop, moment):
    hub.publish(billing)
    billing.commit(files={CARDS: "RATE = 2\n\ndef charge(cents): ...\n"})
    hub.proxy.requests.clear()

    def publish_meanwhile(request):
        if len(hub.proxy.requests) > moment:
            hub.proxy.answer = hub.proxy.forward
            billing.run("publish")
        return hub.proxy.forward(request)

    hub.proxy.answer = publish_meanwhile
    assert "def charge(cents)" in hub.join(shop).run("get", f"whydb://billing/{CHARGE}").stdout


def test_a_shallow_clone_keeps_the_history_that_the_hub_has(hub, billing, shop):
    hub.publish(billing)
    billing.commit("Round", {CARDS: "def charge(amount):\n    return round(amount)\n"})
    job = Repo(billing.root.parent / "job" / "billing", git=False)
    job.git("clone", "-q", "--depth=1", billing.root.as_uri(), ".")
    assert hub.join(job).json("publish")["removed"] == 0
    found = hub.join(shop).memory.search("whole cents", repositories=["billing"]).history
    assert found[0].title == "Charge cards in whole cents"


def test_a_hub_that_has_lost_an_index_says_so(hub, billing, shop):
    hub.publish(billing)
    hub.ask("DELETE", "-text-span")
    assert "has lost its index" in billing.run("publish", status=2).stderr
    assert hub.join(shop).memory.search("charge", repositories=["all"]).warnings


def test_an_older_commit_replaces_a_newer_one_only_when_forced(hub, billing, shop):
    rename(billing, "charge_new", year=2019)  # Descent counts, and not the clock.
    hub.publish(billing)
    billing.git("checkout", "-q", "HEAD~")
    assert "is not newer" in billing.run("publish", status=2).stderr
    billing.run("publish", "--force")
    assert symbols(hub.join(shop)) == ["charge"]


def test_another_repository_of_the_same_name_is_refused(hub, billing, shop):
    billing.git("remote", "add", "origin", "https://example.com/acme/billing")
    shop.git("remote", "add", "origin", "https://example.com/rival/billing")
    hub.publish(billing)
    for options in ({}, {"remove": True}):
        with pytest.raises(whydb.InputError, match=r"billing is example\.com/acme/billing"):
            hub.publish(shop, **options)


def test_a_removal_leaves_nothing_of_the_code(hub, billing, shop):
    sent = hub.publish(billing).sent
    assert billing.json("publish", "--remove")["removed"] == sent
    assert hub.count() == 1
    assert hub.join(shop).memory.repositories().repositories == ()
    assert hub.publish(billing).sent == sent
    assert symbols(shop) == ["charge"]


def test_what_a_busy_hub_puts_off_is_sent_again(hub, billing, shop):
    turns = iter(["the request", "the last item"])

    def busy(request):
        turn = next(turns, None) if request.is_bulk else None
        if turn == "the request":
            return 429, {"error": "busy"}
        if turn is None:
            return hub.proxy.forward(request)
        taken = b"".join(request.body.splitlines(keepends=True)[:-2])
        status, reply = hub.proxy.forward(request._replace(body=taken))
        return status, reply | {"items": [*reply["items"], {"index": {"status": 429}}]}

    hub.proxy.answer = busy
    hub.publish(billing)
    whole, again, last = (x.body.splitlines() for x in hub.proxy.requests if x.is_bulk)
    assert (again, last) == (whole, whole[-2:])
    assert symbols(hub.join(shop)) == ["charge"]


def test_one_document_that_is_refused_fails_the_publish(hub, billing, shop):
    hub.publish(billing)
    rename(billing, "charge_new")
    hub.ask("PUT", "-text-commit/_settings", {"index.blocks.write": True})
    assert "The hub refused a document" in billing.run("publish", status=3).stderr
    assert symbols(hub.join(shop)) == ["charge"]


def test_a_mapping_of_another_version_is_refused_in_words(hub, billing, shop):
    hub.publish(billing)
    hub.ask("PUT", "-units/_mapping", {"_meta": {"whydb": 99}})
    assert "has mapping version 99" in billing.run("publish", status=2).stderr
    hub.ask("POST", "-repositories/_update/billing?refresh=true", {"doc": {"version": 99}})
    found = hub.join(shop).memory.search("pay", repositories=["all"])
    assert "has mapping version 99" in found.warnings[0]
