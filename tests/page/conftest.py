import shutil

import pytest
from browsing import PAY, REFUND, Tab
from playwright.sync_api import sync_playwright
from serving import serving


@pytest.fixture(scope="module")
def browser():
    """Not for the session: while Playwright runs, no other test can start an event loop."""
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("No Chromium or Chrome is on the PATH.")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program) as run,
    ):
        yield run


@pytest.fixture
def page(browser):
    """It fails on an error in a script, a breach of the policy, or a request to elsewhere."""
    faults = []
    with browser.new_context(viewport={"width": 1440, "height": 800}) as context:
        opened = context.new_page()
        opened.on("pageerror", lambda error: faults.append(error.stack))
        opened.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        opened.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        yield opened
    assert not faults


@pytest.fixture
def tab(repo, page):
    repo.commit("Charge and refund", {"pay.py": PAY + REFUND, "app.py": "import pay\n"})
    with serving(repo) as link:
        yield Tab(page, link)
