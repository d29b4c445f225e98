"""The file view keeps to the code that the reader meant, while that changes and moves."""

import pytest
from browsing import PAY, REFUND
from playwright.sync_api import expect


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
