"""The drift queue, and what can be done to a note."""

import pytest
from browsing import PAY, REFUND, functions
from playwright.sync_api import expect


def state_of(repo, note):
    return next(each for each in repo.memory.notes(status="all").notes if each.id == note.id)


@pytest.fixture
def stale(repo, tab):
    note = repo.memory.stamp("Gross", pins=["charge"])
    repo.write({"pay.py": PAY.replace("total", "net") + REFUND})
    return note


@pytest.mark.parametrize("view", ["drift", "item"])
def test_confirm_refuses_code_that_was_not_shown(repo, tab, stale, view):
    tab.open(view, ref=stale.ref)
    expect(tab.page.locator(".added")).to_contain_text("order.net")
    tab.stop_following()
    repo.write({"pay.py": PAY.replace("total", "unseen") + REFUND})
    tab.button("Confirm").click()
    expect(tab.status).to_contain_text("The code has changed again")
    tab.follow_again()
    expect(tab.page.locator(".added")).to_contain_text("order.unseen")
    assert state_of(repo, stale).state == "uncommitted"


def test_a_press_just_as_the_diff_changes_was_meant_for_the_old_one(repo, tab, stale):
    tab.page.add_init_script("performance.now = () => 1")  # No time passes.
    tab.open("drift")
    expect(tab.page.locator(".added")).to_contain_text("order.net")
    repo.write({"pay.py": PAY.replace("total", "unseen") + REFUND})
    expect(tab.card("Gross")).to_contain_text("changed again while the note was open")
    tab.button("Confirm").click()
    expect(tab.status).to_contain_text("Look at the new diff")
    assert state_of(repo, stale).state == "uncommitted"
    tab.button("Confirm").click()
    expect(tab.page.locator("h1")).to_have_text("Nothing has drifted")
    assert state_of(repo, stale).state == "fresh"


def test_after_an_action_the_next_card_has_the_focus_and_is_left_alone(repo, tab):
    repo.commit("Steps", {"steps.py": functions(4)})
    for number in range(4):
        repo.memory.stamp(f"Step {number}", pins=[f"step_{number}"])
    repo.write({"steps.py": functions(4).replace("value *", "value **")})
    tab.open("drift")
    cards = tab.page.get_by_role("article")
    expect(cards).to_have_count(4)
    titles = [card.get_attribute("aria-label") for card in cards.all()]
    tab.button("Confirm", tab.card(titles[1])).click()
    expect(tab.card(titles[2])).to_be_focused()
    tab.page.mouse.down(click_count=2)  # The rest of a slow double click, now on the next card.
    tab.page.mouse.up(click_count=2)
    tab.button("Retire", tab.card(titles[3])).focus()
    tab.page.keyboard.press("Enter")
    expect(cards).to_have_count(2)
    expect(tab.card(titles[2])).to_be_focused()
    expect(tab.page.locator("#stale")).to_have_text("2")


@pytest.mark.parametrize(("action", "status"), [("Retire", "retired"), ("Done", "done")])
def test_closing_a_note_can_be_undone_at_once_or_later(repo, tab, action, status):
    note = repo.memory.stamp("Round totals", kind="task")
    tab.open("item", ref=note.ref)
    tab.button(action).click()
    tab.button("Undo").click()
    expect(tab.status).to_contain_text("active again")
    tab.button(action).click()
    expect(tab.button("Reopen")).to_be_visible()
    tab.anchor("Notes").click()
    tab.button(f"{status} 1").click()
    tab.anchor("Round totals").click()
    tab.button("Reopen").click()
    expect(tab.button("Retire")).to_be_visible()
    assert state_of(repo, note).status == "active"


def rewrite_pinned_code(repo):
    """The note, whose code is now gone, and the text that took its place."""
    body = "    fee = order.total * RATE\n    ledger.record(order.id, fee)\n    return fee\n"
    repo.commit("Fees", {"fees.py": f"def card_fee(order):\n{body}{REFUND}"})
    note = repo.memory.stamp("Fees are recorded", pins=["card_fee"])
    rewritten = f"def surcharge(order, rate):\n{body.replace('RATE', 'rate')}"
    repo.write({"fees.py": REFUND, "billing.py": rewritten})
    return note, rewritten


def test_a_gone_note_offers_the_likely_new_symbol(repo, tab):
    note, _ = rewrite_pinned_code(repo)
    tab.open("drift")
    expect(tab.page.locator(".offer a")).to_have_text(["billing.py::surcharge"])
    expect(tab.page.locator(".offer .added").last).to_contain_text("* rate")
    expect(tab.button("Confirm")).to_have_count(0)
    tab.button("Pin to this").click()
    expect(tab.page.locator("h1")).to_have_text("Nothing has drifted")
    assert [pin.ref for pin in state_of(repo, note).pins] == ["billing.py::surcharge"]


def test_a_broken_note_lets_its_check_be_edited(repo, tab):
    note = repo.memory.stamp("Gross", pins=["charge"], checks=["contains:total", "absent:tax"])
    repo.write({"pay.py": PAY.replace("total", "net") + REFUND})
    tab.open("drift")
    tab.button("Change the check").click()
    expect(tab.field("Text of check 1")).to_be_focused()
    tab.type_into("Text of check 1", "net\n")
    tab.button("Confirm").click()
    expect(tab.page.locator("h1")).to_have_text("Nothing has drifted")
    assert sorted(check.text for check in state_of(repo, note).checks) == ["net", "tax"]


def test_the_badge_counts_all_that_the_queue_holds(repo, tab):
    pinned = "---\npins: [pay.py::charge]\n---\n# Charging\n"
    guide = "# Guide\n\nIntro.\n\nCall `undo_charge()` first.\n"
    undo = "def undo_charge(order):\n    pass\n"
    repo.commit("Docs", {"docs/charging.md": pinned, "docs/guide.md": guide, "undo.py": undo})
    repo.memory.stamp("Gross", pins=["charge"])
    repo.commit("Drop undo", {"undo.py": None, "pay.py": PAY.replace("total", "net") + REFUND})
    repo.write({".whydb/notes/torn.md": "---\nid: [\n---\n# Torn\n"})
    tab.open("overview")
    expect(tab.page.locator("#stale")).to_have_text("4")
    expect(tab.page.locator("main")).not_to_contain_text("`whydb")
    tab.page.get_by_role("link", name="Drift").click()
    expect(tab.page.get_by_role("article")).to_have_count(4)
    expect(tab.card("undo_charge")).to_contain_text("is gone, since Drop undo")
    tab.anchor("Guide").click()
    expect(tab.page.locator(".marked")).to_have_text("Call undo_charge() first.")
    repo.write({"docs/guide.md": "# Guide\n"})
    expect(tab.page.locator("#stale")).to_have_text("3")


def test_an_offer_is_not_pinned_once_its_code_has_changed(repo, tab):
    note, rewritten = rewrite_pinned_code(repo)
    tab.open("drift")
    expect(tab.button("Pin to this")).to_be_visible()
    tab.stop_following()
    repo.write({"billing.py": rewritten.replace("return fee", "return -fee")})
    tab.button("Pin to this").click()
    expect(tab.status).to_contain_text("The code has changed again")
    assert state_of(repo, note).state == "gone"


def test_a_press_on_a_card_that_just_slid_under_the_mouse_is_refused_once(repo, tab):
    tab.page.add_init_script("performance.now = () => 1")  # No time passes.
    repo.commit("Steps", {"steps.py": functions(3)})
    notes = {f"Step {n}": repo.memory.stamp(f"Step {n}", pins=[f"step_{n}"]) for n in range(3)}
    repo.write({"steps.py": functions(3).replace("value *", "value **")})
    tab.open("drift")
    cards = tab.page.get_by_role("article")
    expect(cards).to_have_count(3)
    tab.button("Confirm", cards.first).hover()
    repo.memory.confirm(notes[cards.first.get_attribute("aria-label")].id)
    expect(cards).to_have_count(2)
    tab.page.mouse.down()
    tab.page.mouse.up()
    expect(tab.status).to_contain_text("cards have just moved")
    for left in (1, 0):  # What the reader's own press moves is no surprise.
        tab.button("Confirm", cards.first).click()
        expect(cards).to_have_count(left)
