import pytest

CODE = '''\
def load_config(path):
    """Read the settings file."""

class Team:
    def check_seat_limit(self):
        """Refuse a member beyond the plan."""

def reconcile(ledger, statement):
    for entry in ledger.entries:
        statement.match(entry.amount, entry.date)
'''


@pytest.fixture
def shop(repo):
    repo.commit("Start", {"app.py": CODE})
    return repo


def best(repo, guess):
    found = repo.memory.resolve(guess).candidates
    return found[0].symbol if found else None


@pytest.mark.parametrize(
    ("guess", "meant"),
    [
        ("enforceSeats", "Team.check_seat_limit"),
        ("get_cfg", "load_config"),
        ("reconsile", "reconcile"),
        ("refuse a member", "Team.check_seat_limit"),
        ("blorfQuux", None),
        ("get_blorf", None),
        ("!?", None),
    ],
)
def test_vocabulary(shop, guess, meant):
    assert best(shop, guess) == meant


def test_an_exact_name_says_so(shop):
    found = shop.json("resolve", "Team.check_seat_limit")
    assert found["exact"] and found["candidates"][0]["reason"] == "exact name"
    assert not shop.json("resolve", "check_seats")["exact"]


def test_former_names_are_followed_and_kept_up(shop):
    shop.commit("Rename", {"app.py": CODE.replace("reconcile", "tally")})
    assert "index --deep" in shop.run("resolve", "reconcile").stderr
    shop.run("index", "--deep")
    shop.commit("Rename again", {"app.py": CODE.replace("reconcile", "square")})
    (found,) = shop.memory.resolve("reconcile").candidates
    assert found.symbol == "square" and found.reason.startswith(
        "was called reconcile until commit:"
    )


def test_notes_and_commits_lend_their_words(shop):
    shop.memory.stamp("This is the paywall", pins=["check_seat_limit"])
    shop.commit("Close the books monthly", {"app.py": CODE.replace("entry.date", "entry.month")})
    shop.memory.refresh(deep=True)
    assert (best(shop, "paywall"), best(shop, "closeBooks")) == (
        "Team.check_seat_limit",
        "reconcile",
    )


def test_a_commit_lends_no_words_to_what_it_only_indented_or_no_longer_holds(shop):
    indented = CODE.replace("        statement", "            statement")
    shop.commit("Close the books", {"app.py": indented.replace("settings file", "options")})
    shop.commit("Reword", {"app.py": indented})
    shop.memory.refresh(deep=True)
    assert best(shop, "closeBooks") is None


def test_teaching_adds_hides_nothing_and_outlives_the_index(shop):
    shop.run("resolve", "loadLedger", "--means", "Team.check_seat_limit")
    shop.run("index", "--force")
    found = shop.memory.resolve("load_ledger").candidates
    assert (found[0].symbol, found[0].reason) == ("Team.check_seat_limit", "taught as its meaning")
    assert "reconcile" in [each.symbol for each in found]
    shop.run("resolve", "x", "--means", "app.py", status=2)


def test_synonyms_in_format_1_are_read_past_a_torn_line(shop):
    line = '{"format": 1, "guess": "quux", "means": "app.py::reconcile", "taught": false}'
    shop.write({".git/whydb/synonyms.jsonl": f'{{"format": 1, "gu\n{line}'})
    found = shop.memory.resolve("quux")
    assert found.candidates[0].reason == "opened once after this guess"
    assert "cannot be read" in found.warnings[0]


def test_search_offers_real_names_for_an_unknown_identifier(shop):
    assert (
        shop.memory.search("who calls enforceSeats").vocabulary[0].symbol == "Team.check_seat_limit"
    )
    assert not shop.memory.search("who calls load_config").vocabulary
