"""How a commit's age and size weigh, in the history track and in co-change."""

from whydb.policy import FOCUSED_COMMIT_FILES, SWEEPING_COMMIT_FILES


def change_together(repo, paths, year=None):
    edition = repo.git("rev-list", "--all", "--count").strip()
    repo.commit("Adjust", dict.fromkeys(paths, f"SELECT {edition};\n"), year=year)


def test_of_two_like_commits_the_later_comes_first(repo):
    repo.commit("Round the vat down", {"a.py": "x = 1\n"}, year=2005)
    repo.commit("Round the vat up", {"a.py": "x = 2\n"}, year=2025)
    later, earlier = repo.memory.search("round vat", explain=True).history
    assert later.title == "Round the vat up"
    assert later.explain["recency"] > earlier.explain["recency"]


def test_a_recent_partner_comes_before_an_old_one(repo):
    change_together(repo, ["tax.sql", "a_old.sql"], year=2023)
    change_together(repo, ["tax.sql", "z_new.sql"], year=2025)
    assert [each.path for each in repo.memory.impact("tax.sql").files] == ["z_new.sql", "a_old.sql"]


def test_a_sweeping_commit_ties_no_files_together(repo):
    swept = [f"swept{n}.sql" for n in range(SWEEPING_COMMIT_FILES)]
    change_together(repo, ["tax.sql", "rates.sql", *swept])
    change_together(repo, ["tax.sql", "rates.sql"])
    [partner] = repo.memory.impact("tax.sql").files
    assert partner.path == "rates.sql" and "1 of 1" in partner.reasons[0]


def test_a_broad_commit_is_no_reason_by_itself(repo):
    change_together(repo, ["tax.sql", *(f"broad{n}.sql" for n in range(FOCUSED_COMMIT_FILES))])
    change_together(repo, ["tax.sql", "rates.sql"])
    assert [each.path for each in repo.memory.impact("tax.sql").files] == ["rates.sql"]


def test_a_commits_snippet_is_a_sentence_that_explains(repo):
    body = "## Vat\n\nCloses #12\n\nThe bank rejects\na third decimal.\n\nChange-Id: vat"
    repo.commit(f"Round the vat\n\n{body}", {"a.py": "x = 1\n"})
    [found], [briefed] = repo.memory.search("vat").history, repo.memory.brief("a.py").history
    assert found.snippet == briefed.snippet == "The bank rejects a third decimal."
