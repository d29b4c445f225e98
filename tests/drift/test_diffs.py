"""`drift --diff` within a budget."""

import pytest

TOKEN = 4


def functions(count, factor, timeout):
    """Long functions, of which every line holds `factor`, and one near the end `timeout`."""
    steps = [f"    total += step_{number}(total) * {factor}\n" for number in range(80)]
    steps.insert(70, f"    socket_timeout = {timeout}\n")
    return "\n".join(f"def job_{n}(total):\n{''.join(steps)}    return {n}\n" for n in range(count))


@pytest.fixture
def aged(repo):
    repo.commit("Start", {"jobs.py": functions(10, factor=2, timeout=30)})
    for number in range(10):
        repo.memory.stamp("Timeouts outlast the proxy's", pins=[f"job_{number}"])
    repo.commit("Rework the jobs", {"jobs.py": functions(10, factor=3, timeout=5)})
    return repo


def changed_lines(text):
    return [line.partition("| ")[2] for line in text.split("\n") if "| " in line]


def test_every_note_is_shown_within_the_budget_and_leads_with_its_own_words(aged):
    text = aged.run("drift", "--diff").stdout
    assert len(text) <= 2000 * TOKEN + 1
    entries = text.split("\n  note:")[1:]
    assert len(entries) == 10
    for entry in entries:
        assert changed_lines(entry)[:2] == ["- socket_timeout = 30", "+ socket_timeout = 5"]
        assert " of 162 changed lines)" in entry and "Rework the jobs" in entry
    assert "72| + socket_timeout = 5" in text
    assert "--note ID" in text.splitlines()[-1]


def test_a_budget_too_small_for_every_note_counts_the_rest(aged):
    text = aged.run("drift", "--diff", "--budget", 250).stdout
    assert len(text) <= 250 * TOKEN + 1
    assert " of 10)" in text and "socket_timeout = 5" in text


def test_one_note_shows_its_whole_diff_after_the_leading_lines(aged):
    note = aged.memory.notes().notes[0]
    text = aged.run("drift", "--diff", "--note", note.id, "--budget", 3000).stdout
    assert text.count("\n  note:") == 1 and "Cut to" not in text
    assert changed_lines(text)[0] == "- socket_timeout = 30"
    assert text.count("* 3") == 80
    [pin] = aged.memory.drift(diff=True, notes=[note.ref]).notes[0].pins
    assert pin.diff.count("* 3") == 80
    aged.memory.retire(note.id)
    assert note.id in aged.run("drift", "--note", note.id, status=2).stderr


def test_of_many_pins_the_one_with_the_notes_words_comes_first(repo):
    def constants(value):
        return "".join(f"{name} = {value}\n" for name in [*"ABCDEFGH", "MAX_RETRIES"])

    repo.commit("Start", {"a.py": constants(1)})
    repo.memory.stamp("Retry once", pins=[f"a.py::{name}" for name in [*"ABCDEFGH", "MAX_RETRIES"]])
    repo.write({"a.py": constants(2)})
    text = repo.run("drift", "--diff", "--budget", 180).stdout
    assert text.index("+MAX_RETRIES = 2") < text.index("a.py::A") and "3 more pins" in text


def test_code_comes_before_a_comment_with_the_same_words(repo):
    old = functions(1, factor=2, timeout=30)
    repo.commit("Start", {"jobs.py": old})
    repo.memory.stamp("The socket timeout is long", pins=["job_0"])
    new = functions(1, factor=3, timeout=5).replace(":\n", ":\n    # The socket timeout.\n", 1)
    repo.write({"jobs.py": new})
    assert changed_lines(repo.run("drift", "--diff").stdout)[0] == "- socket_timeout = 30"


def test_the_commits_named_are_those_that_altered_the_code_at_its_edges_too(repo):
    def version(above="", last="", other=0):
        return f"A = 1\n\n{above}def f():\n    run()\n{last}\nB = 2\nC = {other}\n"

    repo.commit("Start", {"a.py": version(above="@cached\n", last="    close()\n")})
    repo.memory.stamp("Runs once", pins=["f"])
    repo.commit("Drop the end", {"a.py": version(above="@cached\n")})
    repo.commit("Elsewhere", {"a.py": version(above="@cached\n", other=1)})
    repo.commit("Drop the decorator", {"a.py": version(other=1)})
    repo.commit("Elsewhere again", {"a.py": version(other=2)})
    [pin] = repo.memory.drift(diff=True).notes[0].pins
    assert [commit.title for commit in pin.commits] == ["Drop the decorator", "Drop the end"]
