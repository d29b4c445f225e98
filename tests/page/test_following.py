"""The file view keeps to the code that the reader meant, while that changes and moves."""

import pytest
from browsing import PAY, REFUND, functions
from playwright.sync_api import expect


def test_the_section_of_a_match_wins_over_one_that_fills_the_screen(repo, tab):
    filler = "Plain words.\n\n"
    uploads = f"# Uploads\n\n{filler * 30}They are retried thrice.\n\n"
    repo.write({"guide.md": f"{uploads}# Other\n\n{filler * 60}"})
    tab.open("search", q="retried thrice")
    tab.section("Knowledge").locator("a.title").click()
    expect(tab.page.locator(".marked")).to_be_in_viewport()
    expect(tab.page.locator(".on-screen")).to_have_text("Uploads")
    expect(tab.panel.locator("[aria-current]")).to_have_text("Uploads")
    tab.button("New note").click()
    expect(tab.field("Pins, one to a line")).to_have_value("guide.md#uploads")


@pytest.mark.parametrize("way", ["back", "reload"])
def test_a_return_finds_the_chosen_line_where_it_is_now(repo, tab, way):
    repo.write({"steps.py": functions(30)})
    tab.open("file", ref="steps.py:168")
    marked = tab.page.locator(".row.marked")
    expect(marked).to_contain_text("value * 16")

    def leave_and_return(text):
        if way == "back":
            tab.anchor("Notes").click()
        else:
            tab.stop_following()
        repo.write({"steps.py": text})
        (tab.page.go_back if way == "back" else tab.page.reload)()

    longer = functions(8, start=100) + functions(30)
    leave_and_return(longer)
    expect(marked).to_have_attribute("data-line", "248")
    expect(marked).to_be_in_viewport()
    leave_and_return(longer.replace("value * 16", "0"))
    expect(tab.status).to_contain_text("has changed since")


def test_a_file_is_followed_when_git_moves_it(repo, tab):
    tab.open("file", ref="pay.py::refund")
    expect(tab.row(5)).to_be_visible()
    repo.git("mv", "pay.py", "billing.py")
    expect(tab.page.locator("h1")).to_contain_text("billing.py")
    expect(tab.status).to_have_text("pay.py has moved to billing.py.")
    repo.commit("Move")
    tab.open("file", ref="pay.py:2")
    expect(tab.page.locator(".row.marked")).to_contain_text("order.total")


def test_a_file_may_be_named_like_a_note(repo, tab):
    repo.commit("Odd name", {"note:x.py": PAY})
    tab.open("files")
    tab.anchor("note:x.py").click()
    tab.row(2).locator(".number").click()
    expect(tab.panel.locator(".timeline")).to_contain_text("Odd name")
    expect(tab.page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("status", [None, 503])
def test_a_request_that_fails_is_told_of_and_made_again(repo, tab, status):
    repo.memory.stamp("Gross", pins=["charge"])
    tab.open("file", ref="pay.py")
    note = tab.page.locator(".margin .note")
    expect(note).to_contain_text("fresh")
    tab.page.route(
        "**/page/margins", lambda route: route.fulfill(status=status) if status else route.abort()
    )
    repo.write({"pay.py": PAY.replace("total", "net") + REFUND})
    expect(tab.page.get_by_role("alert")).to_be_visible()
    expect(note.locator(".badge")).to_have_css("text-decoration-line", "line-through")
    tab.page.unroute("**/page/margins")
    expect(note).to_contain_text("uncommitted")
    expect(tab.page.get_by_role("alert")).to_have_count(0)


def test_a_long_file_is_drawn_in_full_only_near_the_screen(repo, tab):
    repo.write({"steps.py": functions(400)})
    tab.open("file", ref="steps.py:3001")
    expect(tab.row(3001)).to_be_in_viewport()
    assert tab.page.locator(".row").count() < 1000
    expect(tab.page.locator(".code")).to_contain_text("def step_150(")  # For the browser's Find.
    tab.wheel_to(30000)
    tab.row(1508).locator(".number").click()
    expect(tab.page.locator(".row.marked")).to_contain_text("value * 150")
