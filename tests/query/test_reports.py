"""The code track, for a pasted report."""

FILLER = "We noticed this last week on two machines, and it keeps happening every single day."


def hits(repo, title, body=FILLER, **options):
    return repo.memory.search(f"{title}\n\n{body}", tracks=["code"], explain=True, **options).code


def refs(repo, title, body=FILLER, **options):
    return [hit.ref for hit in hits(repo, title, body, **options)]


def signal(found, ref, name):
    return next(hit.signals[name] for hit in found if hit.ref == ref)


# Where two files are alike, the expected one comes last by path, so a tie would fail the test.


def test_the_title_counts_for_more_than_the_prose(repo):
    repo.write(
        {"a.py": "def first():\n    run(refund)\n", "b.py": "def other():\n    run(coupon)\n"}
    )
    body = f"{FILLER}\nPerhaps a refund."
    assert signal(hits(repo, "Coupon fails", body), "b.py::other", "title") == 1
    assert refs(repo, "Coupon fails", body)[0] == "b.py::other"


def test_the_prose_counts_for_more_than_samples_and_logs(repo):
    words = {"a.py": "ledger", "b.py": "refund", "c.py": "coupon"}
    repo.write({path: f"def work():\n    run({word})\n" for path, word in words.items()})
    body = f"{FILLER}\nPerhaps a coupon.\n```\nrefund\n```\n2024-01-02 10:00 ledger"
    assert refs(repo, "It fails", body) == ["c.py::work", "b.py::work", "a.py::work"]


def test_a_template_says_nothing(repo):
    code = "def expected_behavior(browser, version, duplicates, screenshot): ...\n"
    repo.write({"a.py": code, "b.py": "def other():\n    run(coupon)\n"})
    body = (
        f"### Expected behavior\n<!-- Add a\nscreenshot -->\n{FILLER}\n**Expected behavior**\n"
        "- [x] I looked for duplicates\n- Browser version: 12\n![screenshot](https://x.test/a.png)"
    )
    assert refs(repo, "Coupon fails", body) == ["b.py::other"]


def test_several_functions_of_the_likely_file_come_before_other_files(repo):
    code = "".join(f"def step_{n}():\n    run(coupon, expiry, basket)\n\n" for n in range(4))
    others = {f"a{n}.py": "def step():\n    run(coupon, expiry)\n" for n in range(6)}
    repo.write({"z.py": code, **others})
    assert [hit.path for hit in hits(repo, "Coupon expiry in a basket")[:4]] == ["z.py"] * 4


def test_a_nested_function_lends_its_match_to_what_holds_it(repo):
    code = """
        def outer():
            def middle():
                def inner():
                    run(coupon, expiry)

        def rival():
            run(coupon)
    """
    found = refs(repo.write({"a.py": code}), "Coupon expiry fails")
    assert found.index("a.py::outer") < found.index("a.py::rival")


def test_what_a_named_function_calls_is_found_without_sharing_a_word(repo):
    repo.write(
        {
            "api.py": "from sums import trim\n\ndef check_out(cart):\n    return trim(cart)\n",
            "sums.py": "def idle(x): ...\n\ndef trim(x):\n    return int(x)\n",
        }
    )
    assert refs(repo, "`check_out` loses a cent")[:2] == ["api.py::check_out", "sums.py::trim"]


def test_a_like_commit_leads_to_the_function_that_it_wrote(repo):
    code = "def first(x):\n    return x + offset\n\ndef second(x):\n    return {}\n"
    repo.commit("Start", {"a.py": code.format("x")})
    repo.commit("Stop losing cents", {"a.py": code.format("round(x, places)")})
    assert refs(repo, "Losing cents again")[0] == "a.py::second"


def test_a_like_test_leads_to_the_file_that_changes_with_it(repo):
    code = "def total(x):\n    return {}\n"
    repo.commit("Start", {"a.py": code.format(1)})
    repo.commit("More", {"b.py": code.format(1), "tests/test_x.py": "def test_lost_cents(): ...\n"})
    found = refs(repo, "Lost cents in a total")
    assert found.index("b.py::total") < found.index("a.py::total")


def test_a_like_manual_page_leads_to_what_it_names(repo):
    page = "# Lost cents\n\nSee `round_half` for what becomes of them.\n"
    repo.write({"docs/money.md": page, "a.py": "def idle(): ...\n\ndef round_half(): ...\n"})
    assert refs(repo, "Lost cents") == ["a.py::round_half"]


def test_a_quoted_line_leads_to_its_function(repo):
    code = "def first():\n    due = rate * net - paid + tax\n\ndef other():\n    {}\n"
    line = "due = net * rate + tax - paid"
    repo.write({"a.py": code.format(line)})
    assert refs(repo, "Wrong sum", f"{FILLER}\n```\n{line}\n```")[0] == "a.py::other"


def test_only_a_title_asks_for_tests(repo):
    repo.write({"tests/pay.py": "def refund_order(): ...\n"})
    assert hits(repo, "Refund fails", f"{FILLER} Here is a test.")[0].explain["role"] < 1
    assert hits(repo, "Refund test fails")[0].explain["role"] == 1


def test_filters_hold_against_every_clue(repo):
    repo.write(
        {
            "api/a.py": "from lib.b import trim\n\ndef check_out(cart):\n    return trim(cart)\n",
            "lib/b.py": "def trim(x):\n    return floor(x)\n",
        }
    )
    title = "`check_out` loses a cent"
    assert "lib/b.py::trim" in refs(repo, title)
    assert "lib/b.py::trim" not in refs(repo, title, path="api") + refs(
        repo, title, without=["floor"]
    )


def test_a_report_that_is_all_template_is_searched_as_it_is(repo):
    repo.write({"a.py": "def coupon(): ...\n"})
    assert refs(repo, "<!--", f"{FILLER} My coupon fails. -->") == ["a.py::coupon"]


def test_the_first_sentence_of_one_long_paragraph_is_its_title(repo):
    repo.write(
        {"a.py": "def first():\n    run(refund)\n", "b.py": "def other():\n    run(coupon)\n"}
    )
    query = f"The coupon fails. {FILLER} {FILLER} Perhaps a refund."
    found = repo.memory.search(query, tracks=["code"], explain=True).code
    assert [signal(found, ref, "title") for ref in ("a.py::first", "b.py::other")] == [0, 1]


def test_a_stack_by_itself_has_no_title(repo):
    repo.write({"shop/a.py": "def outer():\n    inner()\n\ndef inner():\n    boom\n"})
    frames = (
        '  File "/srv/shop/a.py", line 2, in outer\n    inner()\n'
        '  File "/srv/shop/a.py", line 5, in inner\n    boom\nNameError: boom'
    )
    found = hits(repo, "Traceback (most recent call last):", frames)
    assert [(hit.symbol, hit.signals["title"]) for hit in found] == [("inner", 0), ("outer", 0)]


def test_a_long_comment_is_found_word_for_word(repo):
    words = [f"lock owner{n}" for n in range(50)]
    comment = "".join(f"    # {pair}\n" for pair in words)
    rival = f"def lock_owner():\n    run({', '.join(reversed(words)).replace(' o', ', o')})\n"
    repo.write({"lock_owner.py": rival, "misc.py": f"def tidy():\n{comment}    pass\n"})
    found = repo.memory.search(" ".join(words), tracks=["code"], explain=True).code
    assert (found[0].ref, found[0].signals["cited"]) == ("misc.py::tidy", 1)
