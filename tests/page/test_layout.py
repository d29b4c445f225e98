"""Every view fits its window, and passes axe, in both schemes."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from browsing import PAY, REFUND, functions
from playwright.sync_api import expect


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (900, "dark"), (380, "light")])
def test_every_view_fits_and_is_accessible(repo, tab, width, scheme):
    guide = "# Guide\n\n### Charge\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n```py\nx = 'a'  # b\n```\n"
    sha = repo.commit("Guide", {"guide.md": guide, "app.py": "import pay\n\npay.charge(1)\n"})
    note = repo.memory.stamp("Gross", body="# Why\n\nSee [it](../../guide.md).", pins=["charge"])
    repo.write({"pay.py": PAY.replace("total", "net_" * 50) + REFUND})
    page = tab.page
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)

    def check(name, sign):
        expect(page.locator(sign).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        results = Axe().run(page)
        assert not results.violations_count, name + results.generate_report()

    for view, parameters, sign in (
        ("overview", {}, ".columns a"),
        ("search", {"q": "charge"}, ".columns .mono"),
        ("files", {}, ".entry"),
        ("notes", {}, ".filters"),
        ("drift", {}, ".queue .added"),
        ("item", {"ref": f"commit:{sha}"}, ".changed-file"),
        ("file", {"ref": "guide.md#charge", "panel": "outline"}, ".document"),
        ("file", {"ref": "pay.py:1", "panel": "why"}, ".timeline"),
        ("file", {"ref": "pay.py", "panel": "blast"}, ".graph"),
        ("file", {"ref": "app.py:3", "panel": "name", "name": "charge"}, ".list + .list"),
        ("item", {"ref": note.ref}, ".card h1"),
    ):
        tab.open(view, **parameters)
        check(view, sign)
    tab.button("Edit").click()
    check("form", "dialog")


@pytest.mark.parametrize("width", [720, 1100])
def test_in_a_narrow_window_code_keeps_its_shape_and_the_panels_are_near(repo, tab, width):
    code = functions(120).replace("value += 3", "value += " + "3 + " * 60 + "3")
    repo.write({"src/some/very/deep/folder/of/this/project/steps.py": code})
    tab.page.set_viewport_size({"width": width, "height": 700})
    tab.open("file", ref="step_110")
    expect(tab.row(1101)).to_be_in_viewport()
    for line in (1104, 1105):
        assert tab.row(line).locator("code").bounding_box()["height"] == 20
        assert tab.row(line).locator(".number").bounding_box()["height"] == 20
    tab.row(1105).hover(position={"x": 200, "y": 10})
    tab.page.mouse.wheel(300, 0)
    expect(tab.page.locator(".scroller")).to_have_js_property("scrollLeft", 300)
    expect(tab.row(1105).locator(".number")).to_be_in_viewport()
    expect(tab.page.locator(".own-name")).to_be_in_viewport(ratio=1)
    tab.button("Blast radius").click()
    expect(tab.section("Depend on this file")).to_be_in_viewport()
    expect(tab.row(1101)).to_be_in_viewport()


def test_the_timeline_wraps_its_diffs_marks_what_differs_and_is_in_view(repo, tab):
    terms = " + order.fee" * 8
    for field in ("total", "net"):
        repo.commit(f"Charge {field}", {"pay.py": PAY.replace("total", f"paid{terms} + {field}")})
    for number in range(3):
        repo.memory.stamp(f"Reason {number}", body="Many words. " * 40, pins=["charge"])
    tab.page.set_viewport_size({"width": 720, "height": 800})
    tab.open("file", ref="pay.py")
    tab.row(2).locator(".number").click()
    differing = tab.panel.locator(".timeline li").first.locator(".differs")
    expect(differing).to_have_text(["total", "net"])
    expect(differing.last).to_be_in_viewport(ratio=1)


def test_in_a_narrow_window_confirm_stands_below_its_diff(repo, tab):
    repo.memory.stamp("Gross", pins=["charge"])
    repo.write({"pay.py": PAY.replace("total", "net") + REFUND})
    tab.page.set_viewport_size({"width": 720, "height": 800})
    tab.open("drift")
    diff = tab.page.get_by_label("Diff").bounding_box()
    assert tab.button("Confirm").bounding_box()["y"] > diff["y"] + diff["height"]
