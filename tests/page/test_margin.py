"""Which commits stand beside the code."""

from browsing import PAY, REFUND
from playwright.sync_api import expect

REASON = "\n\n" + "The invoice needs this, for a reason that takes many words to tell. " * 6


def test_the_margin_passes_over_what_was_reverted(repo, tab):
    repo.commit("Charge net" + REASON, {"pay.py": PAY.replace("total", "net") + REFUND})
    repo.commit('Revert "Charge net"' + REASON, {"pay.py": PAY + REFUND})
    tab.open("file", ref="pay.py")
    expect(tab.page.locator(".margin .commit").first).to_contain_text("Charge and refund")


def test_a_focused_commit_wins_over_a_sweeping_one(repo, tab):
    others = {f"m{n}.py": f"N = {n}\n" for n in range(22)}
    repo.commit("Import all" + REASON, others | {"tax.py": "def tax(x):\n    return x * 2\n"})
    repo.commit("Triple", {"tax.py": "def tax(x):\n    return x * 3\n"})
    tab.open("file", ref="tax.py")
    expect(tab.page.locator(".margin .commit")).to_contain_text("Triple")


def test_the_commits_of_a_file_without_functions_open_further(repo, tab):
    for number in range(5):
        repo.commit(f"Allow {number} retries", {"a.toml": f"retries = {number}\n"})
    tab.open("file", ref="a.toml", panel="none")
    expect(tab.page.locator(".remarks")).to_contain_text("3 of 5 commits")
    tab.button("Show more").click()
    expect(tab.page.locator(".margin .commit")).to_have_count(5)
