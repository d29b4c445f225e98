"""What the text of a search leaves out, and what it names exactly."""

import pytest

SESSIONS = """
    def save_session(response, session):
        name = cookie_name()
        partitioned = cookie_is_partitioned()
        audit(response)
        response.set_cookie(name, session, partitioned=partitioned)
"""
NOTICE = (
    "Copyright 2020. Licensed under the Apache License. The license covers each session cookie."
)


@pytest.fixture
def site(repo):
    repo.commit(
        "Start",
        {
            "sessions.py": SESSIONS,
            "app.py": "from sessions import save_session\n\nsave_session(1, 2)\n",
            "cli.py": "import sessions\n\n# TODO: name the cookie jar better\n",
            "docs/cookies.md": "# Cookies\n\nA partitioned session cookie stays with its site.\n",
            "docs/style.md": f"{NOTICE} Partitioned.\n\n# Style\n\nUse short lines.\n",
        },
    )
    return repo


def test_the_text_counts_weak_hits_and_the_json_keeps_them(site):
    question = "where is the session cookie partitioned"
    text = site.run("search", question).stdout
    assert "docs/cookies.md" in text and "weak matches, not shown: blast 2, tasks 1" in text
    assert "\ntasks" not in text and "Copyright" not in text and "app.py" not in text
    found = site.memory.search(question)
    assert [hit.weak for hit in found.tasks + found.blast] == [True] * 3
    assert "cookie jar" in site.run("search", question, "--track", "tasks").stdout


def test_the_best_code_shows_its_best_lines(site):
    best = site.memory.search("partitioned cookie").code[0]
    assert [line.number for line in best.lines] == [3, 5]
    assert "5| response.set_cookie(" in site.run("search", "partitioned cookie").stdout


def test_the_users_of_code_are_shown_when_it_is_asked_for_by_name(site):
    text = site.run("search", "save_session").stdout
    assert "blast (1 of 2)\n  app.py" in text


def test_only_the_best_code_says_what_it_lacks(site):
    assert site.run("search", "session cookie zebra").stdout.count("(lacks:") == 1


def test_a_licence_is_found_by_whoever_asks_for_it(site):
    assert "docs/style.md" in site.run("search", "apache license").stdout


def test_backports_are_one_hit(repo):
    original = repo.commit("Round the tax down (#5)", {"a.py": "x = 1\n"}, year=2020)
    for branch in ("1.x", "2.x"):
        repo.commit(f"[{branch}] Round the tax down", {"a.py": f"x = '{branch}'\n"}, year=2021)
    [hit] = repo.memory.search("round tax").history
    assert {hit.ref, *hit.copies} >= {f"commit:{original[:10]}"} and len(hit.copies) == 2


def test_a_short_subject_may_recur_but_a_number_finds_its_change_once(repo):
    for number in range(2):
        repo.commit("Fix crash", {f"{number}.py": "x = 1\n"})
    assert len(repo.memory.search("crash").history) == 2
    repo.commit("Stop a leak (#4321)", {"a.py": "x = 1\n"}, year=2020)
    repo.commit("[1.x] Stop a leak (#4321)", {"a.py": "x = 2\n"}, year=2021)
    found = repo.memory.search("#4321")
    assert [hit.title for hit in found.history] == ["Stop a leak (#4321)"]
    assert found.totals["history"] == 1


def test_a_hash_or_a_number_finds_its_commit(repo):
    first = repo.commit("Allow 123 rows", {"a.py": "x = 1\n"})
    repo.commit("Stop a leak\n\nFixes #123.", {"a.py": "x = 2\n"})
    repo.commit("Mend another (#1234)", {"a.py": "x = 3\n"})
    repo.git("checkout", "-qb", "side")
    repo.commit("Do the work", {"a.py": "x = 4\n"})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge pull request #77 from a/side", "side")
    for query, subject in (
        (first[:7], "Allow 123 rows"),
        (f"broken since {first}", "Allow 123 rows"),
        ("#123", "Stop a leak"),
        ("https://github.com/a/b/issues/123", "Stop a leak"),
        ("PR 77", "Do the work"),
    ):
        assert repo.memory.search(query).history[0].title == subject


def test_a_passage_bears_its_own_title_and_opens_at_the_match(repo):
    filler = "".join(f"- Entry {number}.\n" for number in range(200))
    old = f"## 1.0\n\n### Fixed\n\n{filler}- The zebra crash.\n"
    repo.write({"CHANGES.md": f"## 2.0\n\n### Fixed\n\n- An okapi leak.\n\n{old}"})
    [deep], [near] = (repo.memory.search(word).knowledge for word in ("zebra", "okapi"))
    assert (deep.title, near.title, near.ref) == ("1.0: Fixed", "2.0: Fixed", "CHANGES.md#fixed")
    opened = repo.memory.get(deep.ref).items[0].content
    assert "zebra" in opened and "Entry 0." not in opened


def test_the_products_names_come_before_those_of_tests(repo):
    helpers = (
        "def test_it():\n    def load_config():\n        pass\n\n"
        "def render():\n    pass\n\ndef fake_clock():\n    pass\n"
    )
    product = "def read_config():\n    pass\n\ndef render():\n    pass\n"
    memory = repo.write({"app.py": product, "tests/test_app.py": helpers}).memory
    assert memory.resolve("load_config").candidates[0].ref == "app.py::read_config"
    assert memory.resolve("fake_clock").candidates[0].path == "tests/test_app.py"
    assert memory.get("render").items[0].path == "app.py"


@pytest.mark.parametrize(
    ("files", "ref"),
    [
        (
            {
                "base.py": "class Base:\n    def route(self):\n        pass\n",
                "app.py": "from base import *\nclass Mid(Base): ...\nclass App(Mid): ...\n",
            },
            "app.py::App.route",
        ),
        (
            {
                "Base.java": "class Base { void route() {} }",
                "App.java": "class App extends Base {}",
            },
            "App#route",
        ),
        (
            {
                "base.ts": "export class Base { route() {} }",
                "app.ts": "import { Base } from './base'\nclass App extends Base {}",
            },
            "App.route",
        ),
        (
            {"a.rb": "module Base\n  def route\n  end\nend\nclass App\n  include Base\nend\n"},
            "App#route",
        ),
        (
            {
                "a.go": "package a\ntype Base struct{}\nfunc (b Base) route() {}\n"
                "type App struct{ Base }\n"
            },
            "App.route",
        ),
        (
            {
                "a.php": "<?php\ninterface Routes { function route(); }\n"
                "trait Base { function route() {} }\nclass App implements Routes { use Base; }\n"
            },
            "App::route",
        ),
    ],
)
def test_an_inherited_ref_is_answered(repo, files, ref):
    opened = repo.write(files).memory.get(ref)
    assert opened.items[0].symbol == "Base.route" and "is inherited" in opened.warnings[0]
