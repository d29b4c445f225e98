"""The usual commands, on repositories that are only on the hub."""

import pytest
from ecosystems import PAIRS

import whydb

CHARGE = PAIRS["python"].callee
REMOTE_CHARGE = f"whydb://billing/{CHARGE}"
MONEY = {"docs/money.md": "# Money\n\n## Charge\n\nWe charge in cents.\n"}


def stamp_and_commit(repo, title, **fields):
    repo.memory.stamp(title, **fields)
    return repo.commit("Take a note", year=2021)


@pytest.mark.parametrize("name", ["all", "billing"])
def test_a_hit_says_its_commit_and_opens(hub, billing, shop, name):
    billing.commit("Explain cents", MONEY, year=2020)
    commit = stamp_and_commit(billing, "A charge is in cents", kind="lesson", pins=[CHARGE])
    hub.publish(billing)
    found = hub.join(shop).memory.search("charge cents", repositories=[name])
    hits = [x for x in (*found.code, *found.knowledge, *found.history) if x.repository]
    assert found.warnings == ()
    assert {"function", "lesson", "commit"} < {x.kind for x in hits}
    assert [x.state for x in hits if x.kind == "lesson"] == ["fresh"]
    for hit in hits:
        assert (hit.published.commit, hit.published.date) == (commit, "2021-01-01T12:00:00Z")
        (item,) = shop.memory.get(hit.ref).items
        assert (item.ref, item.repository) == (hit.ref, "billing")
        if hit.path and hit.kind != "lesson":
            assert shop.memory.brief(hit.ref).refs[0].startswith("whydb://billing/")
            assert shop.memory.why(hit.ref).changes[0].ref.startswith("whydb://billing/commit:")
    assert "return amount" in shop.run("get", REMOTE_CHARGE).stdout
    for command in (
        f"search charge --repo {name}",
        "get whydb://billing/pyproject.toml",
        "brief whydb://billing/pyproject.toml",
    ):
        assert f"(hub: commit {commit[:10]}, " in shop.run(*command.split()).stdout


@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
def test_imports_cross_to_and_from_a_published_repository(hub, clone, pair):
    library, application = clone("billing", pair.library), clone("shop", pair.application)
    stamp_and_commit(library, "Amounts are in cents", kind="lesson", pins=[pair.callee])
    hub.publish(library)
    hub.publish(application)

    found = library.memory.callers(pair.callee)
    assert [(x.repository, x.path, x.confidence) for x in found.callers] == [
        ("shop", pair.caller, "resolved")
    ]
    assert [(x.repository, x.version) for x in found.dependents] == [("shop", pair.version)]
    assert pair.caller in [x.path for x in library.memory.uses(pair.callee).uses]
    for ref in (pair.callee, pair.callee.partition("::")[0]):
        assert pair.caller in [x.path for x in library.memory.impact(ref).files]
    notes = application.memory.brief(pair.caller).notes
    assert [(x.repository, x.title) for x in notes] == [("billing", "Amounts are in cents")]


def test_two_repositories_that_are_both_elsewhere_are_read_together(hub, billing, shop, repo):
    hub.publish(billing)
    hub.publish(shop)
    callers = hub.join(repo).memory.callers(REMOTE_CHARGE).callers
    assert [x.ref for x in callers] == ["whydb://shop/shop/checkout.py::pay"]


def test_the_brief_of_a_change_names_published_callers(hub, billing, shop):
    hub.publish(shop)
    hub.join(billing).write({"src/billing/cards.py": "def bill(amount):\n    return 1\n"})
    found = billing.memory.brief(diff=True)
    assert {x.path for x in found.blast if x.repository} == {"shop/checkout.py"}


def test_a_clone_wins_over_its_published_copy(hub, billing, shop):
    hub.publish(billing)
    hub.publish(shop)
    assert [x.state for x in shop.memory.repositories().repositories] == ["published"]
    shop.memory.add_repository(billing.root, name="money")
    billing.write({"src/billing/cards.py": "def charge_card(): ...\n"})
    found = shop.memory.search("charge", repositories=["all"]).code
    assert "whydb://money/src/billing/cards.py::charge_card" in [x.ref for x in found]
    assert {(x.repository, x.published) for x in found} == {(None, None), ("money", None)}


def test_a_published_namesake_of_the_workspace_is_left_out_with_a_warning(hub, billing, shop):
    billing.git("remote", "add", "origin", "https://example.com/acme/billing")
    shop.git("remote", "add", "origin", "https://example.com/rival/billing")
    hub.publish(billing)
    found = hub.join(shop).memory.search("charge", repositories=["all"])
    assert "The hub's billing (example.com/acme/billing) is left out" in found.warnings[0]


def test_the_brief_of_a_whole_repository_has_its_commits_and_tasks(hub, billing, shop):
    billing.commit("Plan refunds", {"refunds.py": "# TODO: refund in part\ndef refund(): ...\n"})
    hub.publish(billing)
    said = hub.join(shop).run("brief", "whydb://billing").stdout
    assert "Plan refunds" in said
    assert "refund in part" in said


def test_the_rules_of_a_published_repository_come_with_its_code(hub, billing, shop):
    constitution = "---\nimportance_tier: constitutional\n---\n# Money is exact\n"
    billing.commit(files={"src/AGENTS.md": "Ask first.\n", "docs/money.md": constitution})
    hub.publish(billing)
    here = billing.memory.brief(CHARGE).rules
    there = hub.join(shop).memory.brief(REMOTE_CHARGE).rules
    assert len(here) == 2
    assert [x.ref for x in there] == [f"whydb://billing/{x.ref}" for x in here]


def test_the_hub_ranks_as_a_clone_does(hub, billing, shop):
    words = ["refund", "invoice", "tax", "retry", "ledger"]
    files = {
        f"src/billing/{one}_{other}.py": f'def {one}_{other}():\n    """{f"{one} " * n}"""\n'
        for n, one in enumerate(words, 1)
        for other in words[:n]
    }
    billing.commit(files=files)
    hub.publish(billing)
    for query in ("refund invoice", "retry the tax ledger", "ledger_tax", '"retry tax"'):
        here = billing.memory.search(query, limit=30).code
        there = hub.join(shop).memory.search(query, repositories=["billing"], limit=30).code
        assert {x.symbol: x.score for x in there} == pytest.approx(
            {x.symbol: x.score for x in here}, abs=0.1
        )


@pytest.mark.parametrize(
    "query", ['charge" OR *:*', "charge AND (", "body:charge~ /.*/", '{"match_all": {}} charge\\']
)
def test_a_query_is_never_syntax(hub, billing, shop, query):
    hub.publish(billing)
    found = hub.join(shop).memory.search(query, repositories=["billing"])
    assert found.warnings == ()
    assert {x.symbol for x in found.code} == {x.symbol for x in billing.memory.search(query).code}
    assert "query_string" not in hub.proxy.sent()


def test_what_the_hub_cannot_tell_is_said(hub, billing, shop):
    commit = hub.publish(billing).commit
    memory = hub.join(shop).memory
    assert "cannot follow lines" in memory.why(REMOTE_CHARGE).warnings[0]
    assert "has no diff" in shop.run("get", f"whydb://billing/commit:{commit}").stderr
    with pytest.raises(whydb.InputError, match="Did you mean billing"):
        memory.get("whydb://biling/README.md")
    with pytest.raises(whydb.InputError, match="only on the hub"):
        memory.retire("whydb://billing/note:0123456789")


def test_a_hub_with_nothing_in_it_is_no_failure(hub, shop):
    found = hub.join(shop).memory.search("pay", repositories=["all"])
    assert (found.code[0].symbol, found.warnings) == ("pay", ())
