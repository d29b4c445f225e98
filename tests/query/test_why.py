"""The reasons that `why` gives, and the other answers that draw on it."""

import pytest

from whydb import InputError
from whydb.sources.git.command import Git

WAIT = "def wait(pool):\n    pool.open()\n    # The replica lags.\n    return pool.sleep(5)\n"
LONGER = WAIT.replace("(5)", "(30)")
REASON = "The replica needs up to twenty seconds, because it replays its log first."


@pytest.fixture
def net(repo):
    repo.git("remote", "add", "origin", "git@github.com:acme/net.git")
    repo.commit("Add a wait", {"net.py": WAIT, "CHANGES.md": "# Changes\n"})
    repo.git("checkout", "-qb", "longer")
    repo.commit(
        f"Wait longer\n\nCloses #7\n\n{REASON}\n\nSigned-off-by: A <a@example.com>",
        {
            "net.py": LONGER,
            "CHANGES.md": "# Changes\n\n- `wait` sleeps for 30 seconds.\n",
            "tests/test_net.py": "def test_wait_is_long():\n    assert wait(pool) == 30\n",
        },
    )
    repo.git("checkout", "-q", "main")
    message = "Merge pull request #12 from acme/longer\n\nSurvive a slow replica"
    repo.git("merge", "-q", "--no-ff", "-m", message, "longer")
    return repo


def revert(repo, sha, reason):
    repo.git("revert", "--no-commit", sha)
    subject = repo.git("log", "-1", "--format=%s", sha).strip()
    return repo.commit(f'Revert "{subject}"\n\nThis reverts commit {sha}.\n\n{reason}')


def test_a_change_comes_with_its_reason_its_lines_and_its_links(net):
    change, origin = net.memory.why("net.py:4").changes
    assert (change.title, change.snippet) == ("Wait longer", REASON)
    assert (change.before, change.after) == ("return pool.sleep(5)", "return pool.sleep(30)")
    site = "https://github.com/acme/net"
    assert change.links == (f"{site}/pull/12", f"{site}/issues/7")
    assert origin.title == "Add a wait"


def test_the_reasons_are_notes_comments_and_what_came_along(net):
    note = net.memory.stamp("Never below the lag", pins=["net.py:4"])
    net.memory.stamp("About another line", pins=["net.py:2"])
    reasons = {hit.kind: hit for hit in net.memory.why("net.py:4").reasons}
    assert list(reasons) == ["decision", "comment", "pull_request", "changelog", "test"]
    assert reasons["decision"].ref == note.ref
    assert (reasons["comment"].ref, reasons["comment"].snippet) == ("net.py:3", "The replica lags.")
    assert reasons["pull_request"].title == "#12 Survive a slow replica"
    assert reasons["changelog"].ref == "CHANGES.md:3"
    assert reasons["test"].ref == "tests/test_net.py::test_wait_is_long"
    assert net.memory.get([hit.ref for hit in reasons.values()]).items


def test_the_text_has_it_all_in_its_budget(net):
    text = net.run("why", "net.py:4").stdout
    for part in (REASON, "- return pool.sleep(5)", "+ return pool.sleep(30)", "pull/12", "Add a"):
        assert part in text
    assert "Signed-off" not in text and "Closes" not in text
    for number in range(20):
        net.commit(f"Set {number}\n\n{REASON}", {"net.py": WAIT.replace("5", f"{number}00")})
    text = net.run("why", "net.py:4").stdout
    assert len(text) <= 1600 and "of 21)" in text and "Set 19" in text and "Add a wait" in text
    for name in ("md", "csv", "xml"):
        assert "Set 19" in net.run("why", "net.py:4", "--format", name).stdout


def test_a_reverted_attempt_is_told_with_the_reason(net):
    tried = net.commit(
        "Open twice", {"net.py": LONGER.replace("open()", "open()\n    pool.ping()")}
    )
    back = revert(net, tried, "It deadlocks, because the pool is not reentrant.")
    for ref in ("net.py:4", "net.py::wait", "net.py"):
        for answer in (net.memory.why(ref), net.memory.brief(ref)):
            [attempt] = answer.reverted
            assert (attempt.title, attempt.reverted_by) == ("Open twice", f"commit:{back[:10]}")
            assert attempt.snippet == "It deadlocks, because the pool is not reentrant."
    assert "It deadlocks" in net.run("brief", "net.py::wait").stdout
    revert(net, back, "The pool is reentrant now.")
    assert not net.memory.why("net.py::wait").reverted


def test_a_revert_is_known_by_its_lines_too_if_it_comes_soon(repo):
    for subject, value, year in (("A", 1, 2010), ("B", 2, 2011), ("C", 1, 2020)):
        repo.commit(subject, {"a.py": f"WAIT = {value}\n"}, year=year)
    assert not repo.memory.why("WAIT").reverted
    repo.commit("Try nine", {"a.py": "WAIT = 9\n"}, year=2021)
    repo.commit("Nine starves the queue", {"a.py": "WAIT = 1\n"}, year=2021)
    [attempt] = repo.memory.why("WAIT").reverted
    assert (attempt.title, attempt.snippet) == ("Try nine", "Nine starves the queue")


def test_an_attempt_is_told_until_its_lines_are_written_again(repo):
    repo.commit("Write", {"net.py": WAIT})
    pinging = WAIT.replace("open()", "open()\n    pool.ping()")
    revert(repo, repo.commit("Update net.py", {"net.py": pinging}), "It deadlocks.")
    repo.commit("Update net.py", {"net.py": LONGER})
    assert len(repo.memory.why("wait").reverted) == 1
    repo.commit("Ping, now with a lock", {"net.py": pinging.replace("(5)", "(30)")})
    assert not repo.memory.why("wait").reverted


def test_the_comment_may_stand_above_an_attribute_or_a_paragraph(repo):
    constant = "/// A power of two.\n#[cfg(unix)]\nconst SHARDS: u8 = 16;\nconst OTHER: u8 = 1;\n"
    function = "fn f(v: u8) {\n    g();\n\n    // Old kernels hang.\n    a(v);\n    b(v);\n}\n"
    repo.commit("Write", {"a.rs": constant + function})
    for ref, comments in (("3", ["A power of two."]), ("4", []), ("10", ["Old kernels hang."])):
        assert [hit.snippet for hit in repo.memory.why(f"a.rs:{ref}").reasons] == comments


def test_code_that_a_revert_brought_back_keeps_its_origin(net):
    removal = net.commit("Drop the wait", {"net.py": "import time\n"})
    revert(net, removal, "Readers saw old rows without it.")
    answer = net.memory.why("net.py:4")
    assert answer.origin.title == "Add a wait"
    assert [hit.title for hit in answer.reverted] == ["Drop the wait"]


def test_a_cherry_pick_is_one_entry_with_its_original(repo):
    repo.commit("Write", {"a.py": "WAIT = 1\n\n\n\nOTHER = 1\n\n\n\nTHIRD = 1\n"})
    repo.git("branch", "stable")
    original = repo.commit("Wait", {"a.py": "WAIT = 2\n\n\n\nOTHER = 1\n\n\n\nTHIRD = 1\n"})
    repo.commit("Other", {"a.py": "WAIT = 2\n\n\n\nOTHER = 2\n\n\n\nTHIRD = 1\n"})
    repo.git("checkout", "-q", "stable")
    repo.commit("Third", {"a.py": "WAIT = 1\n\n\n\nOTHER = 1\n\n\n\nTHIRD = 2\n"})
    repo.git("cherry-pick", "-x", original)
    copy = repo.git("rev-parse", "HEAD")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-edit", "stable")
    change, _ = repo.memory.why("WAIT").changes
    assert (change.ref, change.copies) == (f"commit:{original[:10]}", (f"commit:{copy[:10]}",))


def test_a_repeated_question_runs_no_git_and_a_new_commit_is_seen(net, monkeypatch):
    first = net.memory.why("net.py:4")
    with monkeypatch.context() as patch:
        patch.setattr(Git, "_start", lambda *_, **__: pytest.fail("git was run"))
        assert net.ask("why", {"refresh": False}, ref="net.py:4") == first
    net.commit("Wait less", {"net.py": WAIT.replace("(5)", "(20)")})
    net.commit("Wait as before", {"net.py": LONGER})
    assert net.memory.why("net.py:4").changes[0].title == "Wait as before"


def test_a_search_that_asks_why_gets_the_commit_behind_the_line(repo):
    repo.commit("Add a pool", {"net.py": "def wait(pool):\n    pool.open()\n"})
    repo.commit("Fix the outage", {"net.py": "def wait(pool):\n    pool.open()\n    jitter(7)\n"})
    assert not repo.memory.search("jitter").history
    [hit] = repo.memory.search("why is there jitter").history
    assert (hit.title, hit.via) == ("Fix the outage", "wrote net.py:3")


def test_what_has_no_history_says_why(repo):
    repo.write({"a.py": "A = 1\n"})
    assert "no history" in repo.memory.why("a.py:1").warnings[0]
    sha = repo.commit("Write")
    with pytest.raises(InputError, match="no file or symbol"):
        repo.memory.why(f"commit:{sha}")
    with pytest.raises(InputError, match="lines 1 to 1"):
        repo.memory.why("a.py:9")
    repo.git("init", "-q", "inner")
    repo.git("-C", "inner", "commit", "-q", "--allow-empty", "-m", "Start")
    repo.write({"inner/b.py": "B = 1\n"}).git("-C", "inner", "add", "b.py")
    repo.git("submodule", "add", "-q", "./inner", "inner")
    assert "run whydb there" in repo.memory.why("inner/b.py:1").warnings[0]
