"""The page in Chromium, used with the mouse and the keyboard."""

from urllib.parse import urlencode

from playwright.sync_api import expect

PAY = "def charge(order):\n    return order.total\n"
REFUND = "\n\ndef refund(order):\n    return -order.paid\n"

expect.set_options(timeout=30_000)


def functions(count, start=0):
    """Code in which function N starts at line 10 * N + 1."""
    steps = "".join(f"    value += {step}\n" for step in range(6))
    return "".join(
        f"def step_{n}(value):\n{steps}    return value * {n}\n\n\n"
        for n in range(start, start + count)
    )


class Tab:
    def __init__(self, page, link):
        self.page, self.link = page, link
        self.dialog = page.get_by_role("dialog")
        self.panel = page.locator(".panel")
        self.status = page.get_by_role("status")

    def open(self, view, **parameters):
        self.page.goto(f"{self.link}#/{view}?{urlencode(parameters)}")

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def anchor(self, name, within=None):
        return (within or self.page).get_by_role("link", name=name, exact=True)

    def card(self, title):
        return self.page.get_by_role("article", name=title)

    def section(self, title):
        return self.page.locator(".list", has=self.page.get_by_role("heading", name=title))

    def row(self, line):
        return self.page.locator(f'.row[data-line="{line}"]')

    def field(self, label):
        return self.dialog.get_by_label(label, exact=True)

    def type_into(self, label, text):
        """In place of what the field has."""
        self.field(label).click()
        self.page.keyboard.press("ControlOrMeta+A")
        self.page.keyboard.type(text)

    def wheel_to(self, offset):
        self.page.mouse.move(300, 300)
        self.page.mouse.wheel(0, offset - self.page.evaluate("scrollY"))
        self.expect_scrolled_to(offset)

    def expect_scrolled_to(self, offset):
        expect(self.page.locator("html")).to_have_js_property("scrollTop", offset)

    def stop_following(self):
        """The page no longer learns of changes by itself, as if the reader were quicker."""
        state = self.page.request.get(self.link.replace("/?", "/page/state?")).json()
        self.page.route("**/page/state", lambda route: route.fulfill(json=state))

    def follow_again(self):
        self.page.unroute("**/page/state")
