"""All of the memory can be reached, and the way back keeps the reader's place."""

import re

from browsing import functions
from playwright.sync_api import expect


def test_cut_lists_say_so_and_open_further(repo, tab):
    users = {f"user_{n}.py": "import pay\n\npay.charge(1)  # TODO: check\n" for n in range(22)}
    repo.commit("Users", users | {"steps.py": functions(25)})
    for view, parameters, title, first, total in (
        ("overview", {}, "Open tasks", 12, 22),
        ("search", {"q": "step value"}, "Code", 8, 25),
    ):
        tab.open(view, **parameters)
        section = tab.section(title)
        expect(section.locator("h2")).to_have_text(f"{title} {first} of {total}")
        section.get_by_role("button").click()
        expect(section.locator("a.title")).to_have_count(total)
        expect(section.locator("a.title").nth(first)).to_be_focused()
        expect(section.get_by_role("button")).to_have_count(0)

    tab.open("file", ref="pay.py")
    graph = tab.section("Depend on this file")
    expect(graph.locator("h2")).to_contain_text("10 of 23")
    graph.get_by_role("button", name="Show more").click()
    expect(graph.locator("svg a")).to_have_count(23)


def test_notes_are_listed_by_kind_state_and_status_with_their_chain(repo, tab):
    first = repo.memory.stamp("Pickle")
    second = repo.memory.stamp("JSON", edges=[f"supersedes:{first.id}"])
    repo.memory.stamp("Tagged JSON", pins=["charge"], edges=[f"supersedes:{second.id}"])
    repo.memory.stamp("Mind the tax", kind="lesson")
    tab.open("notes")
    titles = tab.page.locator("a.title")
    expect(titles).to_have_count(4)
    tab.button("decision 3").click()
    tab.button("fresh 1").click()
    expect(titles).to_have_text(["Tagged JSON"])
    expect(tab.page.locator(".chain a")).to_have_text(["JSON", "Pickle"])
    tab.anchor("Pickle").click()
    expect(tab.page.locator("h1")).to_have_text("Pickle")
    expect(tab.page.locator(".chain a")).to_have_text(["JSON", "Tagged JSON"])
    tab.page.go_back()
    expect(titles).to_have_text(["Tagged JSON"])


def test_the_files_can_be_browsed(repo, tab):
    repo.write({"src/shop/cart #1.py": "TOTAL = 1\n", "README.md": "# Shop\n\n[The code](src/)\n"})
    repo.memory.stamp("One", pins=["TOTAL"])
    tab.open("overview")
    tab.anchor("Files").click()
    expect(tab.page.locator(".entry").first).to_have_text(re.compile(r"src/.*1 note · 1 file"))
    for name in ("README.md", "The code", "shop/", "cart #1.py"):
        tab.anchor(name).click()
    expect(tab.row(1)).to_contain_text("TOTAL = 1")
    tab.anchor("src").click()
    expect(tab.anchor("shop/")).to_be_visible()


def test_back_forward_and_reload_keep_the_scroll_the_focus_and_the_query(repo, tab):
    repo.write({"steps.py": functions(40)})
    page, box = tab.page, tab.page.get_by_role("searchbox")
    tab.open("overview")
    box.click()
    page.keyboard.type("step value")
    tab.section("Code").get_by_role("button").click()
    hit = tab.section("Code").locator("a.title").nth(20)
    hit.scroll_into_view_if_needed()
    offset = page.evaluate("scrollY")
    assert offset > 0
    hit.click()
    expect(page.locator(".row.marked").first).to_be_in_viewport()
    tab.wheel_to(777)

    for move in (page.go_back, page.reload):
        move()
        expect(hit).to_be_focused()
        tab.expect_scrolled_to(offset)
        expect(box).to_have_value("step value")
    for move in (page.go_forward, page.reload):
        move()
        expect(tab.row(1)).to_be_attached()
        tab.expect_scrolled_to(777)
        expect(box).to_have_value("step value")
    page.go_back()
    page.go_back()
    expect(box).to_have_value("")


def test_keys_straight_after_typing_act_on_the_finished_query(repo, tab):
    repo.write({"steps.py": functions(5)})
    page, hits = tab.page, tab.section("Code").locator("a.title")
    tab.open("search", q="charge")
    expect(hits.first).to_have_text("charge")
    page.keyboard.type("/step value\n")
    page.keyboard.press("ArrowDown")
    expect(hits.nth(1)).to_be_focused()
    expect(hits.first).to_contain_text("step_")
    for key, position in (("ArrowDown", 2), ("k", 1), ("ArrowUp", 0)):
        page.keyboard.press(key)
        expect(hits.nth(position)).to_be_focused()
    page.keyboard.type("/refund\n\n")
    expect(page.locator(".row.marked").first).to_contain_text("def refund")


def test_weak_hits_come_last_and_snippets_mark_the_words(repo, tab):
    for number in range(2):
        repo.memory.stamp(f"Note {number}", body="Uploads are retried on failure.")

    def weaken_the_first(route):
        found = route.fetch().json()
        found["knowledge"][0]["weak"] = True
        route.fulfill(json=found)

    tab.page.route("**/api/search", weaken_the_first)
    tab.open("overview")
    tab.page.get_by_label("Search").click()
    tab.page.keyboard.insert_text("upload on failure")
    hits = tab.section("Knowledge").locator("li")
    expect(hits.last).to_contain_text("weak match")
    expect(hits.first.locator("mark")).to_have_text(["Uploads", "failure"])
