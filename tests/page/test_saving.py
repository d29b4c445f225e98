"""A save writes what the reader meant, however late it ends and whatever moves meanwhile."""

import pytest
from browsing import PAY, REFUND, Tab
from playwright.sync_api import expect

PINS = "Pins, one to a line"
SHIFTED = "import a\nimport b\nimport c\n" + PAY + REFUND


def notes(repo):
    return repo.memory.notes(status="all").notes


def edit(tab, note):
    tab.open("item", ref=note.ref)
    expect(tab.card(note.title)).to_be_visible()
    tab.button("Edit").click()


def save_and_hold(tab, operation):
    """Gives the function that lets the request reach the server."""
    held = []
    tab.page.route(f"**/api/{operation}", lambda route: held.append(route), times=1)
    with tab.page.expect_request(f"**/api/{operation}"):
        tab.button("Save").click()
    return lambda: held[0].continue_()


def test_chosen_lines_are_followed_to_where_they_are_now(repo, tab):
    tab.open("file", ref="pay.py", lines="4-6")
    expect(tab.page.locator(".on-screen")).to_be_attached()
    expect(tab.panel.locator(".list").first).to_be_visible()
    tab.button("New note").click()
    tab.page.keyboard.type("Refunds")
    repo.write({"pay.py": SHIFTED})
    tab.button("Save").click()
    expect(tab.field(PINS)).to_have_value("pay.py:7-9")
    assert not notes(repo)
    tab.button("Save").click()
    expect(tab.status).to_have_text("Saved.")
    assert notes(repo)[0].pins[0].ref == "pay.py:7-9"


def test_lines_typed_by_hand_are_followed_too(repo, tab):
    edit(tab, repo.memory.stamp("Paid"))
    tab.type_into(PINS, "pay.py:5-")
    with tab.page.expect_response(lambda got: "pay.py:5-6" in (got.request.post_data or "")):
        tab.page.keyboard.type("6")
    repo.write({"pay.py": SHIFTED})
    tab.button("Save").click()
    expect(tab.field(PINS)).to_have_value("pay.py:8-9")
    assert not notes(repo)[0].pins


@pytest.mark.parametrize("with_control", [True, False])
def test_a_key_that_is_held_does_not_save_over_a_conflict(repo, tab, with_control):
    note = repo.memory.stamp("Gross")
    edit(tab, note)
    tab.type_into("Title", "Mine")
    repo.memory.edit_note(note.id, title="Theirs")
    if with_control:
        tab.page.keyboard.down("Control")
    tab.page.keyboard.down("Enter")
    expect(tab.dialog.locator(".theirs")).to_be_visible()
    expect(tab.dialog.locator("form")).to_have_attribute("aria-busy", "false")
    sent = []
    tab.page.on("request", lambda request: sent.append(request.url))
    tab.page.keyboard.down("Enter")  # While it is down, so this is a repeat.
    with tab.page.expect_response("**/page/state"):
        tab.page.keyboard.up("Enter")
    assert not [url for url in sent if "edit_note" in url]
    assert notes(repo)[0].title == "Theirs"


@pytest.mark.parametrize("leave", ["Escape", "Cancel"])
def test_a_late_save_leaves_a_newer_form_alone(repo, tab, leave):
    tab.open("overview")
    tab.button("New note").click()
    tab.page.keyboard.type("First")
    release = save_and_hold(tab, "stamp")
    if leave == "Cancel":
        tab.button("Cancel").click()
    else:
        tab.page.keyboard.press("Escape")
    expect(tab.status).to_contain_text("still being saved")
    tab.button("New note").click()
    expect(tab.field("Title")).to_have_value("")
    tab.page.keyboard.type("Second")
    release()
    expect(tab.status).to_have_text("Saved “First”.")
    expect(tab.field("Title")).to_have_value("Second")
    tab.page.reload()
    tab.button("New note").click()
    expect(tab.field("Title")).to_have_value("Second")


def test_a_late_objection_waits_in_its_own_draft(repo, tab):
    note = repo.memory.stamp("Gross")
    edit(tab, note)
    tab.type_into("Title", "Mine")
    repo.memory.edit_note(note.id, title="Theirs")
    release = save_and_hold(tab, "edit_note")
    tab.page.keyboard.press("Escape")
    tab.button("New note").click()
    tab.page.keyboard.type("Another")
    release()
    expect(tab.status).to_contain_text("“Mine” is not saved")
    expect(tab.field("Title")).to_have_value("Another")
    tab.page.keyboard.press("Escape")
    tab.button("Edit").click()
    expect(tab.dialog.locator(".theirs")).to_contain_text("Theirs")


@pytest.mark.parametrize("is_taken_up", [False, True])
def test_no_tab_erases_the_draft_of_another(tab, is_taken_up):
    other = Tab(tab.page.context.new_page(), tab.link)
    for each in (tab, other):
        each.open("overview")
    if not is_taken_up:
        tab.button("New note").click()
    other.button("New note").click()
    other.type_into("Reasons", "A long thought")
    if is_taken_up:
        tab.button("New note").click()
    tab.type_into("Title", "Quick\n")
    expect(tab.status).to_have_text("Saved.")
    other.page.reload()
    other.button("New note").click()
    expect(other.field("Reasons")).to_have_value("A long thought")


def test_a_note_that_was_deleted_can_be_saved_anew(repo, tab):
    note = repo.memory.stamp("Paid", pins=["refund"])
    edit(tab, note)
    tab.type_into("Reasons", "Mine")
    (repo.root / note.path).unlink()
    tab.button("Save").click()
    tab.button("Save as a new note").click()
    expect(tab.status).to_have_text("Saved.")
    (saved,) = notes(repo)
    assert (saved.title, saved.body, saved.pins[0].ref) == ("Paid", "Mine", "pay.py::refund")


def test_a_form_opens_without_old_messages_and_a_new_check_has_the_focus(tab):
    tab.open("overview")
    tab.button("New note").click()
    tab.page.keyboard.type("Half")
    tab.button("Cancel").click()
    expect(tab.status).to_contain_text("discarded")
    tab.button("New note").click()
    expect(tab.status).to_be_empty()
    tab.button("Add a check").click()
    expect(tab.field("Text of check 1")).to_be_focused()


def test_the_form_offers_all_that_is_on_the_screen(repo, tab):
    repo.write({"tiny.py": "".join(f"def f{n}():\n    pass\n" for n in range(10))})
    tab.open("file", ref="tiny.py")
    expect(tab.page.locator(".on-screen")).to_have_text("f0")
    tab.button("New note").click()
    expect(tab.button("f9")).to_be_visible()
    tab.button("tiny.py").click()
    expect(tab.field(PINS)).to_have_value("tiny.py")
