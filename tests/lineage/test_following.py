"""How `why` follows code from one commit to the one before."""

import random

import pytest
from builder import Repo

from whydb import limits

CHARGE = """\
def charge(order):
    total = order.net * TAX
    if order.country in EXEMPT_COUNTRIES:
        total = order.net
        audit.record("exempt", order.number)
    gateway.capture(order.card, total)
    return receipt_for(order, total)
"""
EXTRACTED = """\
def charge(order):
    total = total_of(order)
    gateway.capture(order.card, total)
    return receipt_for(order, total)


def total_of(order):
    total = order.net * TAX
    if order.country in EXEMPT_COUNTRIES:
        total = order.net
        audit.record("exempt", order.number)
    return total
"""


def told(repo, ref):
    return [(hit.title, *hit.change) for hit in repo.memory.why(ref, limit=100).changes]


def clone_of(repo, folder, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", *options, repo.root.as_uri(), folder)
    return Repo(folder, git=False)


def test_a_line_has_its_own_commits_and_not_those_of_its_function(repo):
    repo.commit("Write", {"pay.py": CHARGE})
    repo.commit("Round", {"pay.py": (text := CHARGE.replace("* TAX", "* TAX // 1"))})
    repo.commit("Log more", {"pay.py": text.replace("order.number", "order.number, order.net")})
    assert told(repo, "pay.py:2") == [("Round", "changed"), ("Write", "introduced")]
    assert told(repo, "pay.py:6") == [("Write", "introduced")]
    assert [hit.title for hit in repo.memory.brief("pay.py:6").history] == ["Write"]


def test_an_extracted_function_is_new_but_its_block_is_not(repo):
    repo.commit("Write", {"pay.py": CHARGE})
    repo.commit("Extract", {"pay.py": EXTRACTED})
    function = repo.memory.why("pay.py::total_of").origin
    assert (function.title, function.change) == ("Extract", ("extracted",))
    assert function.came_from == "pay.py::charge"
    for ref in ("pay.py:9-11", "pay.py:11"):
        assert told(repo, ref) == [("Extract", "extracted"), ("Write", "introduced")]


def test_a_new_condition_around_old_lines_is_new(repo):
    repo.commit("Write", {"pay.py": CHARGE})
    guarded = CHARGE.replace("    gateway", "    if total > MINIMUM:\n        gateway")
    repo.commit("Skip small sums", {"pay.py": guarded})
    assert told(repo, "pay.py:6-7") == [("Skip small sums", "introduced")]
    assert told(repo, "pay.py:7") == [("Skip small sums", "changed"), ("Write", "introduced")]


def test_a_line_that_leaves_a_block_changes_its_function(repo):
    repo.commit("Write", {"pay.py": CHARGE})
    repo.commit("Always audit", {"pay.py": CHARGE.replace("        audit", "    audit")})
    for ref in ("pay.py::charge", "pay.py:5"):
        assert told(repo, ref)[0] == ("Always audit", "changed")


def test_a_key_that_is_nested_anew_has_changed(repo):
    repo.commit("Write", {"ci.yml": "jobs:\n  test:\n    os: linux\n  timeout: 30\n"})
    repo.commit("Nest", {"ci.yml": "jobs:\n  test:\n    os: linux\n    timeout: 30\n"})
    for ref in ("ci.yml", "ci.yml:4"):
        assert told(repo, ref) == [("Nest", "changed"), ("Write", "introduced")]


def test_a_comma_for_the_next_entry_is_no_change(repo):
    repo.commit("Write", {"a.js": "const limits = {\n  timeout: 30\n}\n"})
    repo.commit("Add", {"a.js": "const limits = {\n  timeout: 30,\n  retries: 3\n}\n"})
    assert told(repo, "a.js:2") == [("Write", "introduced")]


def test_commenting_code_out_is_a_change(repo):
    live = "void f(int x)\n{\n    open(x);\n    check_limit(x);\n}\n"
    repo.commit("Write", {"f.c": live})
    repo.commit("Off", {"f.c": live.replace("    check_limit(x);", "/*\n    check_limit(x);\n*/")})
    repo.commit("On", {"f.c": live})
    for ref in ("f.c", "f.c::f"):
        assert [title for title, _ in told(repo, ref)] == ["On", "Off", "Write"]
    assert told(repo, "f.c:4")[0][0] == "On"


def test_a_short_line_moves_with_the_lines_around_it(repo):
    poll = CHARGE.replace("    gateway", "    count = 48\n    gateway")
    repo.commit("Write", {"a.py": f"import os\n{poll}", "b.py": "import sys\n"})
    repo.commit("Move", {"a.py": "import os\n", "b.py": f"import sys\n{poll}"})
    assert told(repo, "b.py:7") == [("Move", "moved"), ("Write", "introduced")]


def test_a_constant_may_have_been_a_local(repo):
    repo.commit("Write", {"a.py": "def flush():\n    NOTIFY_AFTER = 16_000\n    run()\n"})
    repo.commit("Lift", {"a.py": "NOTIFY_AFTER = 16_000\n\n\ndef flush():\n    run()\n"})
    assert [title for title, _ in told(repo, "NOTIFY_AFTER")] == ["Lift", "Write"]


def test_a_file_is_followed_to_a_name_that_had_no_language(repo):
    repo.commit("Write", {"tool": CHARGE})
    repo.commit("Name it", {"tool": None, "tool.py": CHARGE})
    for ref in ("tool.py", "tool.py::charge", "tool.py:5"):
        assert told(repo, ref) == [("Name it", "moved"), ("Write", "introduced")]


def test_two_moves_with_one_subject_are_two(repo):
    repo.commit("Write", {"a.py": CHARGE})
    repo.commit("Reorganise", {"a.py": None, "b.py": CHARGE})
    repo.commit("Reorganise", {"b.py": None, "c.py": CHARGE})
    assert len(told(repo, "charge")) == 3


def test_an_empty_file_and_a_blank_line_have_answers(repo):
    repo.commit("Write", {"empty.py": "", "m.py": "a = 1\nb = 2\n"})
    repo.commit("Space", {"m.py": "a = 1\n\nb = 2"})
    assert told(repo, "empty.py") == [("Write", "introduced")]
    assert "m.py:2 is blank" in repo.memory.why("m.py:2").warnings[0]


def test_an_argument_is_followed_into_the_line_that_it_was_wrapped_from(repo):
    repo.commit("Write", {"net.py": "pool = connect('db', retries=3, timeout=5)\n"})
    repo.commit("Wait", {"net.py": "pool = connect('db', retries=3, timeout=30)\n"})
    repo.commit("Retry", {"net.py": "pool = connect('db', retries=9, timeout=30)\n"})
    wrapped = b'pool = connect(\n    "db",\n    retries=9,\n    timeout=30,\n)\n'
    repo.commit("Wrap", {"net.py": wrapped})
    assert told(repo, "net.py:4") == [("Wait", "changed"), ("Write", "introduced")]
    assert [title for title, _ in told(repo, "net.py::pool")] == ["Retry", "Wait", "Write"]


def test_a_line_that_is_rewritten_among_others_keeps_its_past(repo):
    old = "def tag(parts):\n    join(parts)\n    headers['ETag'] = Digest.md5(parts.join(glue))\n"
    repo.commit("Write", {"tag.py": old})
    repo.commit("Stream", {"tag.py": "def tag(parts):\n    headers['ETag'] = streamed\n"})
    assert told(repo, "tag.py:2") == [("Stream", "changed"), ("Write", "introduced")]


def test_a_method_is_followed_to_another_class(repo):
    method = "".join(f"    {line}\n" for line in CHARGE.splitlines())
    repo.commit("Write", {"pay.py": f"class Cart:\n{method}\nclass Till:\n    open = True\n"})
    repo.commit("Move", {"pay.py": f"class Cart:\n    pass\n\nclass Till:\n{method}"})
    moved, origin = repo.memory.why("Till.charge").changes
    assert (moved.change, moved.came_from) == (("moved",), "pay.py::Cart.charge")
    assert origin.title == "Write"


def test_a_copy_is_new(repo):
    repo.commit("Write", {"pay.py": CHARGE})
    repo.commit("Copy", {"pay.py": f"{CHARGE}\nX = 1\n", "other.py": CHARGE})
    assert told(repo, "other.py::charge") == [("Copy", "introduced")]


def test_a_file_that_is_split_off_says_from_where(repo):
    rest = "".join(f"def part_{n}():\n    return step_{n}(state)\n" for n in range(20))
    repo.commit("Write", {"all.py": rest + CHARGE})
    repo.commit("Split", {"all.py": rest, "pay.py": CHARGE})
    assert told(repo, "pay.py::charge") == [("Split", "moved"), ("Write", "introduced")]
    origin = repo.memory.why("pay.py").origin
    assert (origin.change, origin.came_from) == (("extracted",), "all.py")


@pytest.mark.parametrize("order", [1, -1])
def test_a_move_may_take_two_commits(repo, order):
    repo.commit("Write", {"old.py": CHARGE})
    for files in [{"new.py": CHARGE}, {"old.py": None}][::order]:
        repo.commit("Move", files)
    assert told(repo, "new.py::charge") == [("Move", "moved"), ("Write", "introduced")]


def test_a_rename_is_followed_in_a_commit_beyond_gits_limit(repo):
    others = range(1100)
    repo.commit("Write", {"pay.py": CHARGE} | {f"a/{n}.txt": f"old {n}\n" for n in others})
    moves = {f"a/{n}.txt": None for n in others} | {f"b/x{n}.txt": f"new {n}\n" for n in others}
    repo.commit("Shuffle", moves | {"pay.py": None, "billing.py": f"import audit\n{CHARGE}"})
    assert told(repo, "billing.py") == [("Shuffle", "changed", "moved"), ("Write", "introduced")]
    assert told(repo, "billing.py:3") == [("Shuffle", "moved"), ("Write", "introduced")]


def test_each_branch_of_an_if_has_its_own_definition(repo):
    def source(windows, others):
        branches = [f"int nap(void)\n{{\n    return sleep({n});\n}}\n" for n in (windows, others)]
        return {"nap.c": "#ifdef _WIN32\n{}#else\n{}#endif\n".format(*branches)}

    repo.commit("Write", source(1, 1))
    repo.commit("Windows", source(2, 1))
    repo.commit("Others", source(2, 3))
    for ref, subject in (("4", "Windows"), ("2-5", "Windows"), ("9", "Others"), ("7-10", "Others")):
        assert told(repo, f"nap.c:{ref}") == [(subject, "changed"), ("Write", "introduced")]
    assert [title for title, _ in told(repo, "nap.c::nap")] == ["Others", "Windows", "Write"]


def test_a_range_picks_one_overload(repo):
    by_name = "  @Override\n  void pay(String name) {\n    send(name, 1);\n  }\n"
    by_id = "  void pay(int id) {\n    send(lookup(id), 1);\n  }\n"
    repo.commit("Write", {"A.java": f"class A {{\n{by_name}}}\n"})
    repo.commit("By id", {"A.java": f"class A {{\n{by_id}{by_name}}}\n"})
    assert told(repo, "A.java:2-4") == [("By id", "introduced")]
    assert told(repo, "A.java:6-8") == [("Write", "introduced")]
    assert told(repo, "A.pay") == [("By id", "changed"), ("Write", "introduced")]


def test_other_text_and_comments_follow_their_lines(repo):
    def files(seconds, above=""):
        return {
            "app.ini": f"{above}[db]\ntimeout = {seconds}\n",
            "app.py": f"{above}# The replica needs {seconds} seconds.\nrun()\n",
        }

    repo.commit("Write", files(5))
    repo.commit("Wait", files(30))
    repo.commit("Shift", files(30, above="\n\nx = 1\n"))
    for ref in ("app.ini:3", "app.py:2"):
        assert told(repo, ref) == [("Wait", "changed"), ("Write", "introduced")]


def test_a_files_history_leaves_out_layout_and_comments(repo):
    repo.commit("Write", {"pay.py": CHARGE})
    repo.commit("Fix the outage", {"pay.py": "# Pay.\n" + CHARGE.replace('"', "'")})
    repo.commit("Fix a typo", {"pay.py": CHARGE.replace("TAX", "VAT")})
    assert told(repo, "pay.py") == [("Fix a typo", "changed"), ("Write", "introduced")]
    assert {hit.title for hit in repo.memory.brief("pay.py").history} == {"Write", "Fix a typo"}


def test_in_a_long_file_brackets_count_only_where_they_group(repo):
    rest = "".join(f"def part_{n}():\n    return {n}\n" for n in range(150))
    for subject, value in (
        ("Write", "a + b * c"),
        ("Wrap", "a + (b * c)"),
        ("Group", "(a + b) * c"),
    ):
        repo.commit(subject, {"a.py": f"{rest}def total():\n    return {value}\n"})
    assert told(repo, "a.py") == [("Group", "changed"), ("Write", "introduced")]


def test_an_ignored_commit_is_passed_through(repo):
    repo.commit("Write", {"a.py": "def f():\n    old_name(1)\n    b = 2\n"})
    sweep = repo.commit("Sweep", {"a.py": "def f():\n    await renamed[x]\n    c = 3\n"})
    assert told(repo, "a.py:2") == [("Sweep", "introduced")]
    repo.write({".git-blame-ignore-revs": f"# The sweep.\n{sweep}\n"})
    assert told(repo, "a.py:2") == told(repo, "a.py::f") == [("Write", "introduced")]


def test_both_sides_of_a_merge_are_followed_though_one_renamed_the_file(repo):
    repo.commit("Write", {"pay.py": CHARGE})
    repo.git("checkout", "-qb", "side")
    repo.commit("Side", {"pay.py": CHARGE.replace("TAX", "VAT")})
    repo.git("checkout", "-q", "main")
    repo.commit("Main", {"pay.py": None, "bill.py": CHARGE.replace("receipt_for", "bill_for")})
    repo.git("merge", "-q", "--no-edit", "side")
    assert {title for title, *_ in told(repo, "bill.py::charge")} == {"Write", "Side", "Main"}


@pytest.mark.parametrize("settled", ["WAIT = 4\n", "WAIT = -3\n"])
def test_a_merge_counts_if_it_wrote_something_itself(repo, settled):
    repo.commit("Write", {"a.py": "WAIT = 1\n"})
    repo.git("checkout", "-qb", "side")
    repo.commit("Side", {"a.py": "WAIT = 2\n"})
    repo.git("checkout", "-q", "main")
    repo.commit("Main", {"a.py": "WAIT = 3\n"})
    repo.git("merge", "-q", "--no-commit", "-s", "ours", "side")
    repo.commit("Settle", {"a.py": settled})
    assert told(repo, "a.py::WAIT")[0] == ("Settle", "changed")


def test_a_wrong_clock_does_not_end_the_trail(repo):
    repo.commit("Write", {"a.py": "A = 1\n\n\n\nB = 1\n"}, year=2020)
    repo.git("checkout", "-qb", "side")
    repo.commit("Side", {"a.py": "A = 2\n\n\n\nB = 1\n"}, year=2010)
    repo.git("checkout", "-q", "main")
    repo.commit("Main", {"a.py": "A = 1\n\n\n\nB = 2\n"}, year=2021)
    repo.git("merge", "-q", "--no-edit", "side")
    assert told(repo, "a.py::A") == [("Side", "changed"), ("Write", "introduced")]


def test_uncommitted_edits_do_not_break_the_trail(repo):
    repo.commit("Write", {"pay.py": CHARGE})
    repo.git("mv", "pay.py", "bill.py")
    repo.write({"bill.py": "import audit\n\n" + CHARGE.replace("* TAX", "* TAX + FEE")})
    edited, new = repo.memory.why("bill.py:4"), repo.memory.why("bill.py:1")
    assert edited.origin.title == "Write" and "uncommitted edits" in edited.warnings[0]
    assert new.origin is None and "not committed yet" in new.warnings[0]


def test_a_workspace_in_a_subfolder_follows_code_from_outside_it(repo):
    repo.commit("Write", {"pay.py": CHARGE})
    repo.commit("Move", {"pay.py": None, "app/pay.py": CHARGE, "app/.whydb/config.toml": ""})
    with Repo(repo.root / "app", git=False) as inner:
        moved, origin = inner.memory.why("pay.py::charge").changes
    assert (moved.came_from, origin.title) == ("../pay.py::charge", "Write")


def test_a_shallow_clone_says_where_the_trail_ends_until_it_is_deepened(repo, tmp_path):
    for value in (1, 2, 3):
        repo.commit(f"Set {value}", {"a.py": f"WAIT = {value}\n"})
    with clone_of(repo, tmp_path / "shallow", "--depth=2") as clone:
        answer = clone.memory.why("a.py:1")
        assert answer.origin is None and [hit.title for hit in answer.changes] == ["Set 3"]
        assert "shallow clone" in answer.warnings[0]
        assert any("shallow clone" in each for each in clone.memory.brief("WAIT").warnings)
        clone.git("fetch", "-q", "--unshallow")
        assert clone.memory.why("a.py:1").origin.title == "Set 1"


def test_a_partial_clone_says_that_a_version_is_missing(repo, tmp_path):
    for value in (1, 2):
        repo.commit(f"Set {value}", {"a.py": f"WAIT = {value}\n"})
    with clone_of(repo, tmp_path / "partial", "--filter=blob:none") as clone:
        answer = clone.memory.why("a.py:1")
    assert answer.origin is None and any("missing from" in each for each in answer.warnings)


def test_a_trail_that_is_too_long_says_so(repo, monkeypatch):
    monkeypatch.setattr(limits, "TRAIL_COMMITS", 2)
    for value in range(4):
        repo.commit(f"Set {value}", {"a.py": f"WAIT = {value}\n"})
    answer = repo.memory.why("a.py:1")
    assert answer.origin is None and "no further than" in answer.warnings[0]


def test_code_is_not_traced_into_a_secret(repo):
    line = "database_password = correct horse battery staple\n"
    repo.commit("Write", {".env": line})
    repo.commit("Move", {".env": None, "app.ini": line.replace("staple", "removed")})
    answer = repo.memory.why("app.ini:1")
    assert "staple" not in str(answer.to_dict()) and "may be older" in answer.warnings[0]


@pytest.mark.parametrize("seed", range(3))
def test_each_line_keeps_exactly_the_commits_that_set_it(repo, seed):
    """Values change at random, while functions are shuffled between files and reformatted."""
    chance = random.Random(seed)
    names = ["alpha", "bravo", "charlie", "delta", "echo"]
    values, homes = dict.fromkeys(names, 0), dict.fromkeys(names, "a.py")
    setters = {name: ["0"] for name in names}

    def files(indent):
        texts = dict.fromkeys(["a.py", "b.py"], "import os\n")
        for name in chance.sample(names, len(names)):
            statement = f"return {name}_helper({name}_argument, {values[name]})"
            texts[homes[name]] += f"\ndef {name}():\n{indent}{statement}\n"
        return texts

    repo.commit("0", files("    "))
    for number in range(1, 13):
        changed, moved = chance.choice(names), chance.choice(names)
        values[changed], homes[moved] = number, chance.choice(["a.py", "b.py"])
        setters[changed].insert(0, str(number))
        repo.commit(str(number), files(chance.choice(["  ", "    ", "\t"])))
    for name in names:
        line = repo.memory.get(name).items[0].end_line
        for ref in (name, f"{homes[name]}:{line}"):
            found = [title for title, *did in told(repo, ref) if did != ["moved"]]
            assert found == setters[name], ref


def test_a_move_back_is_no_revert(repo):
    repo.commit("Write", {"a.py": CHARGE})
    repo.commit("Split", {"a.py": None, "b.py": CHARGE})
    repo.commit("Join", {"b.py": None, "a.py": CHARGE})
    assert not repo.memory.why("charge").reverted
