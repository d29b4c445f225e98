import pytest

CODE = "def charge(): return gateway(3)\ndef other(): return 1\n"
PINS = "pins: [pay.py::charge]"


def checked(repo, text):
    repo.commit("Start", {"pay.py": CODE, ".whydb/notes/a.md": text.encode()})
    repo.commit("Change", {"pay.py": CODE.replace("3", "4")})
    return repo.memory.drift(check=True)


@pytest.mark.parametrize(
    "header",
    [
        f"---\n  {PINS}\n---",
        f"    ---\n    {PINS}\n    ---",
        f"<!-- lint: off -->\n\n<!-- two\nlines -->\n---\n{PINS}\n---",
        f"\n\n---\n{PINS}\n---",
        f"\ufeff---\r\n{PINS}\r\n---\r",
        f"--- # whydb\n{PINS}\n--- # end",
        f"---\n{PINS}\n  ---",
        "---\nPins: pay.py::charge\n---",
        '---\n{"pins": ["pay.py::charge"]}\n---',
        f"---\nteam: a\nteam: b\n{PINS}\n---",
    ],
)
def test_a_plain_header_is_read_and_can_be_confirmed(repo, header):
    found = checked(repo, f"{header}\n# Retry\n")
    assert [(note.title, note.state) for note in found.notes] == [("Retry", "changed")]
    assert not found.problems and repo.memory.confirm("a").state == "fresh"


@pytest.mark.parametrize(
    "header",
    [
        "---\npins:pay.py::charge\n---",
        "---\nkind: lesson\npins:charge\n---",
        "---\nauthor: me\n  pins:pay.py::charge\n---",
        f"---\n{PINS}\nkind: lesson\npins: [pay.py::other]\n---",
        f"---\n{PINS}\nPins: []\n---",
        "---\npins:\n  - ref: pay.py::charge\n    ref: pay.py::other\n---",
        f"---\n{PINS}",
        f"---\n# about it\n  {PINS}",
        f"{PINS}\n---",
        "--\npins: [charge]\n--",
        f"----\n{PINS}\n----",
        '+++\npins = ["pay.py::charge"]\n+++',
        f"# Title first\n---\n{PINS}\n---",
        f"```yaml\n{PINS}\n```",
        f"---\nkind: lesson\n---\n---\n{PINS}\n---",
        f"---\n\t{PINS}\n---",
        f"---\nmeta:\n  {PINS}\n---",
        "---\npin: pay.py::charge\n---",
        "---\npinns: [pay.py::charge]\n---",
        "---\npons:\n  - ref: charge\n---",
        "---\npins:\nref: pay.py::charge\n---",
        "---\npins: {pay.py: charge}\n---",
        "---\n- pins: [pay.py::charge]\n---",
    ],
)
def test_any_other_slip_is_a_problem_that_fails_the_check(repo, header):
    found = checked(repo, f"{header}\n# Retry\n")
    assert found.passed is False
    assert found.problems[0].path == ".whydb/notes/a.md" and found.problems[0].line


@pytest.mark.parametrize(
    "text",
    [
        "# Board\n\nPins: we use four of them.\n\n---\n",
        f"# Format\n\n```yaml\n---\n{PINS}\n---\n```\n",
        f"---\nkind: lesson\n---\n# Format\n\n---\n{PINS}\n---\n",
        "---\nping: alice\nlinks: [a.md]\npins: []\n---\n# Own keys\n",
    ],
)
def test_prose_about_pins_is_no_problem(repo, text):
    assert checked(repo, text).passed


@pytest.mark.parametrize(
    "rest",
    [
        f"---\n---\n{PINS}\n---",
        "---\n\n---\n# more\npins:\n  - charge\n---",
        "ref: pay.py::charge\n---",
        "pinz: [pay.py::charge]\n---",
        "pinz: [pay.py]\n---",
        "---\npins: pay.py::charge pay.py::other",
        "---\npins: ['my file.py']",
        f"---\n{PINS}  # late",
        "---\npins:\n  - ref: pay.py::charge",
    ],
)
def test_a_pin_that_is_read_does_not_hide_a_slip(repo, rest):
    found = checked(repo, f"---\npins:\n  - ref: pay.py::other\n{rest}\n# Retry\n")
    assert found.passed is False and found.problems[0].line


@pytest.mark.parametrize(
    "rest",
    [
        "ref: JIRA-12\nping: ann.lee\npinout: board.h\npinned_by: ann.lee\n---",
        f"before:\n  {PINS}\n---",
        f"---\n```yaml\n{PINS}\n```",
        "title: Board\n---\npins: board.h lists them all.",
    ],
)
def test_own_keys_and_examples_beside_a_pin_are_no_problem(repo, rest):
    assert checked(repo, f"---\npins: [pay.py::other]\n{rest}\n# Retry\n").passed


@pytest.mark.parametrize(
    "line",
    ["Pins: board.h lists them all.", "pins: board.h, mostly.\n\n---", "Pins: [a.h](docs/a.h)"],
)
def test_a_sentence_that_names_a_file_is_prose(repo, line):
    assert checked(repo, f"# Use board pins\n\n{line}\n").passed
    assert repo.memory.edit_note("a", tier="critical").body == line


def test_a_ref_without_its_space_is_read_as_meant(repo):
    found = checked(repo, "---\npins:\n  - ref:pay.py::charge\n---\n# Retry\n")
    assert [note.state for note in found.notes] == ["changed"]
    assert repo.memory.confirm("a").state == "fresh"


@pytest.mark.parametrize("item", ["reason: mine", "contains: return\n    absnet: return"])
def test_a_check_of_no_known_type_is_a_problem(repo, item):
    found = checked(repo, f"---\npins: [pay.py::other]\nchecks:\n  - {item}\n---\n# Retry\n")
    assert "Unknown check" in found.problems[0].message
