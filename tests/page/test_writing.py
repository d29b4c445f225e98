"""The form never loses what anyone wrote."""

from urllib.parse import urlsplit

from browsing import PAY, REFUND, Tab, functions
from playwright.sync_api import expect
from serving import serving


def notes(repo):
    return repo.memory.notes(status="all").notes


def append(repo, note, text):
    file = repo.root / note.path
    file.write_bytes(file.read_bytes() + text.encode())


def edit(tab, note):
    tab.open("item", ref=note.ref)
    tab.button("Edit").click()


def test_an_edit_sends_only_what_changed_and_keeps_what_another_wrote(repo, tab):
    note = repo.memory.stamp("Gross", body="First.", pins=["charge"])
    edit(tab, note)
    append(repo, note, "\nSecond.\n")
    tab.type_into("Title", "Net")
    with tab.page.expect_request("**/api/edit_note") as sent:
        tab.button("Save").click()
    expect(tab.status).to_have_text("Saved.")
    assert sent.value.post_data_json == {
        "ref": note.id,
        "if_revision": note.revision,
        "title": "Net",
    }
    assert [(each.title, each.body) for each in notes(repo)] == [("Net", "First.\n\nSecond.")]


def test_a_conflict_shows_both_texts_and_writes_nothing_until_the_next_save(repo, tab):
    note = repo.memory.stamp("Gross", body="First.")
    edit(tab, note)
    tab.type_into("Reasons", "Mine.")
    repo.memory.edit_note(note.id, title="Retitled", body="Theirs.", pins=["refund"])
    expect(tab.page.locator("main h1")).to_have_text("Retitled")
    expect(tab.field("Title")).to_have_value("Gross")  # The view follows, and the form does not.
    tab.button("Save").click()
    expect(tab.dialog.locator(".theirs")).to_contain_text("Theirs.")
    expect(tab.field("Reasons")).to_have_value("Mine.")
    assert notes(repo)[0].body == "Theirs."

    tab.type_into("Reasons", "Both.")
    tab.page.keyboard.press("ControlOrMeta+Enter")
    expect(tab.status).to_have_text("Saved.")
    (saved,) = notes(repo)
    assert (saved.title, saved.body, len(saved.pins)) == ("Retitled", "Both.", 1)


def test_pressing_save_twice_makes_one_note(repo, tab):
    tab.open("overview")
    tab.button("New note").click()
    tab.page.keyboard.type("Once")
    tab.button("Save").dblclick()
    expect(tab.anchor("Once")).to_be_visible()
    tab.button("New note").click()
    tab.page.keyboard.type("Again\n\n")
    expect(tab.anchor("Again").first).to_be_visible()
    assert sorted(note.title for note in notes(repo)) == ["Again", "Once"]


def test_typed_text_outlasts_escape_a_reload_and_a_cancel_that_is_undone(repo, tab):
    tab.open("overview")
    tab.button("New note").click()
    tab.type_into("Reasons", "Half a thought")
    tab.page.keyboard.press("Escape")
    expect(tab.dialog).to_be_hidden()
    expect(tab.button("New note")).to_be_focused()
    tab.page.reload()
    tab.button("New note").click()
    expect(tab.field("Reasons")).to_have_value("Half a thought")
    tab.button("Cancel").click()
    tab.button("Undo").click()
    expect(tab.field("Reasons")).to_have_value("Half a thought")
    tab.button("Cancel").click()
    tab.button("New note").click()
    expect(tab.field("Reasons")).to_have_value("")


def test_a_restart_is_explained_and_loses_no_draft(repo, page):
    repo.commit("Charge", {"pay.py": PAY})
    with serving(repo) as link:
        tab = Tab(page, link)
        tab.open("overview")
        tab.button("New note").click()
        page.keyboard.type("Written meanwhile")
    tab.button("Save").click()
    expect(tab.dialog.get_by_role("alert")).to_contain_text("does not answer")
    with serving(repo, port=urlsplit(link).port) as new_link:
        expect(page.locator("footer")).to_contain_text("started again")
        page.reload()
        expect(page.locator("h1")).to_have_text("This link no longer opens whydb")
        page.goto(new_link)
        tab.button("New note").click()
        tab.button("Save").click()
        expect(tab.anchor("Written meanwhile")).to_be_visible()


def test_the_form_shows_a_pin_where_it_is_now_and_an_edit_leaves_it_there(repo, tab):
    note = repo.memory.stamp("Paid", pins=["pay.py:6"])
    repo.write({"pay.py": "import os\nimport re\n" + PAY + REFUND})
    edit(tab, note)
    expect(tab.field("Pins, one to a line")).to_have_value("pay.py:8")
    tab.type_into("Pins, one to a line", "pay.py:8\ncharge")
    tab.button("Save").click()
    expect(tab.status).to_have_text("Saved.")
    assert [pin.now for pin in notes(repo)[0].pins] == ["pay.py:8", "pay.py::charge"]


def test_lines_that_move_while_a_note_is_written_are_not_pinned_unseen(repo, tab):
    tab.open("file", ref="pay.py:5-6", lines="4-6")
    expect(tab.row(6)).to_be_visible()
    tab.button("New note").click()
    expect(tab.field("Pins, one to a line")).to_have_value("pay.py:4-6")
    tab.page.keyboard.type("Refunds are negative")
    repo.write({"pay.py": "import os\nimport re\n" + PAY + REFUND})
    tab.button("Save").click()
    expect(tab.dialog.get_by_role("alert")).to_contain_text("code has changed")
    assert not notes(repo)


def test_a_new_note_offers_the_function_on_the_screen(repo, tab):
    repo.write({"steps.py": functions(30)})
    tab.open("file", ref="steps.py::step_1")
    expect(tab.page.locator(".on-screen")).to_have_text("step_1")
    tab.wheel_to(4010)
    tab.button("New note").click()
    expect(tab.field("Pins, one to a line")).to_have_value("steps.py::step_20")
    tab.button("step_21").click()
    tab.type_into("Title", "Six additions")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator(".margin .note")).to_contain_text("fresh")
    assert notes(repo)[0].pins[0].ref == "steps.py::step_21"
    tab.expect_scrolled_to(4010)


def test_a_new_note_shows_the_others_on_its_code(repo, tab):
    repo.memory.stamp("Totals are gross", pins=["charge"])
    tab.open("overview")
    tab.button("New note").click()
    tab.type_into("Title", "Leave the tax out")
    tab.type_into("Pins, one to a line", "charge")
    tab.button("Save").click()
    expect(tab.anchor("Totals are gross", tab.dialog)).to_be_visible()
    tab.button("Close").click()
    expect(tab.dialog).to_be_hidden()


def test_a_refusal_gives_its_cause_and_names_no_flag(repo, tab):
    tab.open("overview")
    tab.button("New note").click()
    tab.type_into("Title", "The sample key is AKIA" + "Q7RW2NZP4XK9TB3M")
    tab.button("Add a check").click()
    tab.type_into("Text of check 1", "total")
    tab.button("Save").click()
    alert = tab.dialog.get_by_role("alert")
    expect(alert).to_have_text("A check looks at the pinned code, and the note has no pin.")
    tab.type_into("Pins, one to a line", "charge")
    tab.button("Save").click()
    expect(alert).to_contain_text("team notes go into git")
    expect(alert).not_to_contain_text("--")
    tab.button("It is no secret: keep it").click()
    expect(tab.status).to_have_text("Saved.")
    assert notes(repo)[0].checks[0].text == "total"
