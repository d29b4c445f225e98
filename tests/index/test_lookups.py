"""A stored verdict is judged again when anything that it looked up changes."""

CHARGE = """
    def charge(order):
        total = sum(line.price * line.quantity for line in order.lines)
        return gateway.withdraw(order.account, total, currency=order.currency)
"""


def states(repo):
    return [note.state for note in repo.memory.drift().notes]


def test_code_that_was_gone_is_found_when_it_returns_under_another_name_elsewhere(repo):
    repo.commit("Start", {"pay.py": CHARGE, "other.py": "x = 1\n"})
    repo.memory.stamp("Charge once", pins=["charge"])
    repo.write({"pay.py": "y = 1\n"})
    assert states(repo) == ["gone"]
    repo.write({"other.py": CHARGE.replace("charge", "collect")})
    assert states(repo) == ["fresh"]


def test_a_bare_name_follows_the_symbols_that_bear_it(repo):
    note = "---\nid: once\npins: [charge]\n---\n# Charge once\n"
    repo.commit("Start", {"pay.py": CHARGE, ".whydb/notes/once.md": note})
    assert states(repo) == ["fresh"]
    repo.write({"other.py": "def charge(): ...\n"})
    [pin] = repo.memory.drift().notes[0].pins
    assert pin.state == "gone" and "Several symbols" in pin.reason
    repo.write({"other.py": None})
    assert states(repo) == ["fresh"]


def test_a_rename_is_followed_as_soon_as_it_is_staged(repo):
    lines = "".join(f"setting_{n} = {n}\n" for n in range(20))
    repo.commit("Start", {"old.ini": lines})
    repo.memory.stamp("Keep these", pins=["old.ini"])
    repo.write({"old.ini": None, "new.ini": lines + "one_more = 1\n"})
    assert states(repo) == ["gone"]
    repo.git("add", "-A")
    assert states(repo) == ["uncommitted"]


def test_many_notes_from_commits_follow_their_file(repo):
    for count in range(1, 13):
        code = "".join(f"def step{n}():\n    return {n}\n\n" for n in range(count))
        repo.commit(f"Add a step\n\nWhy: reason {count}", {"pay.py": code})
    assert states(repo) == ["fresh"] * 12
    repo.git("mv", "pay.py", "billing.py")
    assert repo.memory.brief("billing.py").totals["notes"] == 12
