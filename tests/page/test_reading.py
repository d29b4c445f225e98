"""The file view, commits and documents."""

import pytest
from browsing import PAY, REFUND, functions
from builder import Repo
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_file_follows_the_disk_and_keeps_the_same_code_on_the_screen(repo, tab):
    repo.commit("Steps", {"steps.py": functions(30)})
    repo.memory.stamp("Twenty times", pins=["step_20"])
    tab.open("file", ref="steps.py")
    expect(tab.page.locator(".margin .note")).to_contain_text("fresh")
    tab.wheel_to(3900)
    tab.row(208).locator(".number").click()
    top = tab.row(201).bounding_box()["y"]

    repo.write({"steps.py": functions(3, start=100) + functions(30).replace("* 20", "* 21")})
    expect(tab.page.locator(".margin .note")).to_contain_text("uncommitted")
    expect(tab.row(231)).to_contain_text("def step_20")
    assert tab.row(231).bounding_box()["y"] == top
    expect(tab.page.locator(".row.marked")).to_have_attribute("data-line", "238")

    repo.write({"steps.py": None})
    expect(tab.page.get_by_role("alert").first).to_contain_text("steps.py")


def test_a_document_keeps_its_place_too(repo, tab):
    paragraphs = [f"Paragraph {number}.\n\n" for number in range(200)]
    repo.write({"guide.md": "".join(paragraphs)})
    tab.open("file", ref="guide.md:201")
    reading = tab.page.get_by_text("Paragraph 100.")
    expect(reading).to_be_in_viewport()
    top = reading.bounding_box()["y"]
    repo.write({"guide.md": "New.\n\n" * 30 + "".join(paragraphs)})
    expect(tab.page.get_by_text("New.")).to_have_count(30)
    expect(tab.page.locator(".marked")).to_have_text("Paragraph 100.")
    assert reading.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_chosen_lines_tell_their_story_and_a_commit_has_its_diff(repo, tab):
    net = PAY.replace("total", "net") + REFUND
    repo.commit("Charge net\n\nTax is added later.", {"pay.py": net, ".env": "KEY=hidden\n"})
    repo.git("mv", "pay.py", "billing.py")
    repo.commit("Move")
    tab.open("file", ref="billing.py")
    tab.row(2).locator(".number").click()
    steps = tab.panel.locator(".timeline a.title")
    expect(tab.panel.locator(".subject")).to_have_text("Why line 2")
    expect(steps).to_contain_text(["Charge net", "Charge and refund"])
    expect(tab.panel.locator(".removed")).to_contain_text("order.total")

    tab.row(5).locator(".number").drag_to(tab.row(6).locator(".number"))
    expect(tab.panel.locator(".subject")).to_have_text("Why lines 5–6")
    tab.row(1).locator(".number").click(modifiers=["Shift"])
    expect(tab.panel.locator(".subject")).to_have_text("Why lines 1–5")
    tab.page.keyboard.press("j")
    expect(tab.panel.locator(".subject")).to_have_text("Why line 2")

    tab.anchor("Charge net", tab.panel).click()
    expect(tab.page.locator(".written")).to_have_text("Tax is added later.")
    expect(tab.page.locator(".added")).to_have_text(["2+    return order.net"])
    expect(tab.page.locator(".changed-file").last).to_contain_text("Withheld")
    tab.anchor("pay.py").click()
    expect(tab.page.locator("h1")).to_contain_text("billing.py")


def test_a_large_commit_opens_further(repo, tab):
    files = {f"m{n:02}.py": f"N = {n}\n" for n in range(45)} | {"a.py": functions(40)}
    tab.open("item", ref=f"commit:{repo.commit('Many', files)}")
    tab.button("Show 101 more lines").click()
    expect(tab.page.locator(".changed-file").first).to_contain_text("step_39")
    tab.page.get_by_role("button", name="Show more").click()
    tab.button("Show the diff").last.click()
    expect(tab.page.locator(".changed-file").last).to_contain_text("N = 44")


def test_the_margin_has_commits_beside_notes_and_moves_no_code(repo, tab):
    repo.commit(
        "Add steps, which the invoice needs", {"a.py": functions(2) + PAY, "a.toml": "x = 1"}
    )
    for old, new in ("ab", "bc", "cd"):
        repo.git("mv", f"{old}.py", f"{new}.py")
        repo.commit("Move")
    repo.memory.stamp("Long " * 50, body="Very long. " * 200, pins=["step_0", "a.toml"])
    for number in range(30):
        repo.memory.stamp(f"Crowd {number}", pins=["step_1"])
    tab.open("file", ref="d.py")
    commit = tab.page.locator(".margin .commit")
    expect(commit).to_have_count(1)
    assert tab.row(22).bounding_box()["y"] - tab.row(1).bounding_box()["y"] == 21 * 20
    tab.page.locator(".margin .chip").click()
    expect(tab.section("At line 11").locator("h2")).to_contain_text("20 of 30")
    commit.click()
    expect(tab.page.locator("h1")).to_contain_text("which the invoice needs")
    tab.open("file", ref="a.toml")
    expect(tab.page.locator(".margin a")).to_contain_text(["Long", "which the invoice needs"])


def test_a_name_leads_to_its_definition_and_its_uses(repo, tab):
    other = "def charge():\n    pass\n"
    repo.write({"app.py": "import pay\n\npay.charge(pay.charge)\n", "other.py": other})
    tab.open("file", ref="app.py")
    tab.row(3).get_by_text("charge").first.click()
    expect(tab.section("Definition").locator("a")).to_have_text(["pay.py::charge"])
    expect(tab.section("Uses").locator("a").first).to_have_text("app.py:3")
    tab.anchor("pay.py::charge").click()
    expect(tab.page.locator(".row.marked").first).to_contain_text("def charge(order)")


def test_a_use_in_a_linked_repository_opens_there_with_its_notes(repo, tab):
    with Repo(repo.root.with_name("till")) as till:
        till.commit("Ring up", {"app.py": "import pay\n\ndef ring():\n    pay.charge(1)\n"})
        till.memory.stamp("Ring only once", pins=["ring"])
    repo.memory.add_repository(till.root)
    tab.open("file", ref="pay.py")
    tab.row(1).get_by_text("charge").first.click()
    tab.anchor("whydb://till/app.py:4").click()
    expect(tab.row(4)).to_contain_text("pay.charge(1)")
    tab.open("file", ref="whydb://till/app.py::ring")
    tab.anchor("Ring only once").first.click()
    expect(tab.page.locator("h1")).to_contain_text("Ring only once")
    tab.page.go_back()
    tab.anchor("Ring up").first.click()
    expect(tab.page.locator("h1")).to_contain_text("Ring up")


@pytest.mark.parametrize(
    ("path", "heading"), [("guide.md", "## Part {}\n\n"), ("guide.rst", "Part {}\n--------\n\n")]
)
def test_a_document_is_rendered_and_opens_at_the_match(repo, tab, path, heading):
    filler = "Plain words.\n\n" * 150
    match = "Uploads are **retried** thrice.\n\n"
    repo.write({path: heading.format(1) + filler + match + filler + heading.format(2)})
    tab.open("search", q="upload retried")
    tab.section("Knowledge").locator("a.title").click()
    expect(tab.page.locator(".marked strong")).to_have_text("retried")
    expect(tab.page.locator("mark")).to_have_text(["Uploads", "retried"])
    expect(tab.page.locator(".marked")).to_be_in_viewport()
    tab.button("Source").click()
    expect(tab.page.locator(".row.match")).to_be_in_viewport()


def test_stored_text_stays_text_in_every_view(repo, tab):
    hostile = (
        f"{MARKUP} charge [a](javascript:alert(1)) ![b](http://127.0.0.2/b.png)\n\n"
        "<script>alert(1)</script>\n\n**bold** [web](https://example.com/)\n"
    )
    sha = repo.commit(MARKUP, {f"{MARKUP}.md": f"# {MARKUP}\n\n{hostile}"})
    note = repo.memory.stamp(MARKUP, body=hostile, pins=["charge"])
    repo.write({"pay.py": PAY.replace("order.total", repr(MARKUP))})
    for view, parameters in (
        ("overview", {}),
        ("search", {"q": "charge"}),
        ("files", {}),
        ("notes", {}),
        ("file", {"ref": "pay.py"}),
        ("item", {"ref": f"commit:{sha}"}),
        ("drift", {}),
        ("file", {"ref": f"{MARKUP}.md"}),
        ("item", {"ref": note.ref}),
    ):
        tab.page.goto("about:blank")
        tab.open(view, **parameters)
        expect(tab.page.locator("main")).to_contain_text(MARKUP)
        expect(tab.page.locator("body :is(img, script, [href^=javascript])")).to_have_count(0)
    expect(tab.page.locator(".rendered strong")).to_have_text("bold")
    expect(tab.anchor("web")).to_have_attribute("rel", "noopener noreferrer")
