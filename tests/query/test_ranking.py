"""The code track."""

import pytest


def top(repo, query):
    return repo.memory.search(query, tracks=["code"]).code[0].ref


def test_a_definition_comes_before_its_uses(repo):
    uses = "".join(f"def use{n}():\n    parse_row(parse_row(1))\n" for n in range(20))
    repo.write({"parse_row.py": uses, "lib/a.py": "class Sheet:\n    def parse_row(self): ...\n"})
    assert top(repo, "parse_row") == top(repo, "Sheet::parse_row") == "lib/a.py::Sheet.parse_row"


def test_an_error_string_leads_to_where_it_is_made(repo):
    repo.write(
        {
            "a.py": 'def check(n):\n    fail(f"Account {n} has no seats left on its plan")\n',
            "seats.py": 'def seats_left(account, plan):\n    """Of an account."""\n',
        }
    )
    assert top(repo, "Account acme has no seats left on its plan") == "a.py::check"


def test_a_long_report_is_led_by_its_innermost_frame(repo):
    repo.write(
        {
            "shop/a.py": "def outer():\n    inner()\n\ndef inner():\n    boom\n",
            "noise.py": "def saw(): 'word1 word2'",
        }
    )
    report = " ".join(f"I saw word{n}." for n in range(2000)) + (
        '\nTraceback (most recent call last):\n  File "/srv/shop/a.py", line 2, in outer\n'
        '  File "/srv/shop/a.py", line 5, in inner\nNameError: boom'
    )
    assert top(repo, report) == "shop/a.py::inner"


@pytest.mark.parametrize(
    ("path", "word"),
    [("tests/pay.py", "tests"), ("examples/pay.py", "example"), ("v1/pay.py", "v1")],
)
def test_side_code_is_held_back_unless_asked_for(repo, path, word):
    repo.write(dict.fromkeys((path, "pay.py"), "def refund_order(): ...\n"))
    assert top(repo, "refund an order") == "pay.py::refund_order"
    hits = repo.memory.search(f"refund {word}", tracks=["code"], explain=True).code
    assert {hit.explain["role"] for hit in hits} == {1.0}


def test_the_words_of_commits_and_notes_count(repo):
    repo.commit(
        "Start",
        {"a.py": "def send(): ...\n", "b.py": "def send(): ...\n", "c.py": "def send(): ...\n"},
    )
    repo.commit("Throttle outgoing mail", {"b.py": "def send(): return\n"})
    repo.memory.stamp("Pigeons are slow", pins=["c.py::send"])
    assert (top(repo, "send throttle"), top(repo, "send pigeons")) == ("b.py::send", "c.py::send")


def test_equal_files_answer_alike_whatever_order_they_were_indexed_in(repo):
    code = "".join(f"def step_{n}(order): ...\n" for n in range(20))
    for numbers in (range(60, 120), range(60)):
        repo.write({f"part{n:03}.py": code for n in numbers}).memory.refresh()
    found = repo.memory.search("order step")
    repo.memory.refresh(force=True)
    assert repo.memory.search("order step") == found
    assert found.code[0].path == "part000.py"


# In the next three tests the expected hit comes last by path and line, so a tie would fail them.


def test_the_words_in_a_symbol_count(repo):
    code = "def first():\n    run(ledger, other)\n\ndef second():\n    run(ledger, rounding)\n"
    assert top(repo.write({"a.py": code}), "ledger rounding") == "a.py::second"


def test_a_name_that_the_query_spells_in_full_counts(repo):
    code = """
        def close_ledger_early():
            run(one, two)

        def ledger_close():
            run(one, two, three, four, five)
    """
    assert top(repo.write({"a.py": code}), "close a ledger") == "a.py::ledger_close"


def test_the_words_in_the_rest_of_its_file_count(repo):
    code = "def work():\n    run(ledger)\n\ndef more():\n    run({})\n"
    repo.write({"a.py": code.format("x, " * 60 + "y"), "b.py": code.format("x")})
    assert top(repo, "the ledger") == "b.py::work"


def test_a_main_file_goes_by_its_own_name(repo):
    repo.write(dict.fromkeys(("src/app.py", "src/main.py"), "def run(): ...\n"))
    assert top(repo, "run main") == "src/main.py::run"


def test_a_higher_limit_only_adds_to_the_end(repo):
    for n in range(170):  # The last file is the worst by its words, and the best by its size.
        padding, gap = "x, " * (n // 17), "\n" * (2000 if n == 169 else 0)
        code = f"def step_{n}(order):\n    run({padding}order)\n{gap}END = 1"
        repo.write({f"part{n}.py": code, f"docs/page{n}.md": f"# Page\n\n{padding} order step\n"})
    longest = repo.memory.search("order step", limit=1000)
    assert len(longest.code) == len(longest.knowledge) == 170
    assert [hit.score for hit in longest.code] == sorted(hit.score for hit in longest.code)[::-1]
    for limit in (1, 10, 60, 160):
        found = repo.memory.search("order step", limit=limit)
        assert (found.code, found.knowledge) == (longest.code[:limit], longest.knowledge[:limit])


def test_equal_documents_answer_alike_whatever_order_they_were_indexed_in(repo):
    for numbers in (range(160, 320), range(160)):
        repo.write({f"docs/page{n:03}.md": "# Orders\n\nThey ship.\n" for n in numbers})
        repo.memory.refresh()
    assert repo.memory.search("orders ship").knowledge[0].path == "docs/page000.md"


def test_text_that_is_found_word_for_word_comes_first(repo):
    rivals = "".join(f"def retry_stale_lock_{n}(lock, owner): ...\n" for n in range(8))
    holder = """
        def tidy():
            # A stale lock is kept when
            # its owner may retry.
            pass
    """
    repo.write({"stale_lock.py": rivals, "misc.py": holder})
    assert top(repo, "stale lock is kept when its owner may retry") == "misc.py::tidy"


def test_a_function_of_c_is_listed_once(repo):
    header = "/* Drains the queue. */\nint loop_flush(int fd);\nint loop_elsewhere(int fd);\n"
    repo.write({"loop.h": header, "loop.c": "int loop_flush(int fd) { return fd; }\n"})
    found = repo.memory.search("loop that drains the queue", tracks=["code"])
    assert [hit.ref for hit in found.code] == ["loop.c::loop_flush", "loop.h::loop_elsewhere"]
