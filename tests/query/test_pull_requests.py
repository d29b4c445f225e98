"""Which pull request brought a commit in, and which commits may be reverts."""

import pytest

from whydb.query.shared.pull_requests import pull_request_of


@pytest.fixture(autouse=True)
def started(repo):
    repo.commit("Start")


def commit_on(repo, branch, message="Work", start="main"):
    is_new = not repo.git("branch", "--list", branch)
    repo.git("checkout", "-q", *(["-b", branch, start] if is_new else [branch]))
    return repo.commit(f"{message} on {branch}" if message == "Work" else message)


def merge(repo, into, message, *branches):
    repo.git("checkout", "-q", into)
    repo.git("merge", "-q", "--no-ff", "-m", message, *branches)


def accept(repo, number, branch, into="main"):
    merge(repo, into, f"Merge pull request #{number} from shop/{branch}\n\nTitle", branch)


def request_of(repo, sha):
    return repo.read(lambda reader: pull_request_of(reader, reader.index.history.with_sha(sha)))


def numbers(repo, *shas):
    return [found and found.number for found in (request_of(repo, sha) for sha in shas)]


@pytest.mark.parametrize(
    ("message", "label", "body"),
    [
        ("Merge pull request #12 from ann/fix\n\nRound\n\nFor the bank.", "#12", "For the bank."),
        ("Auto merge of #12 - ann:fix, r=bob\n\nRound", "#12", ""),
        ("Rollup merge of #12 - ann:fix, r=bob\n\nRound", "#12", ""),
        ("Merge branch 'master' into 'main'\n\nRound\n\nSee merge request a/b!12", "!12", ""),
        ("Merged in fix (pull request #12)\n\nRound", "#12", ""),
        ("Merge pull request 'Round' (#12) from fix into main", "#12", ""),
        ("Merged PR 12: Round", "#12", ""),
        ("Round (#12)\n\nFor the bank.", "#12", "For the bank."),
    ],
)
def test_each_forges_merge_is_read(repo, message, label, body):
    work = commit_on(repo, "fix")
    merge(repo, "main", message, "fix")
    found = request_of(repo, work)
    assert (found.label, found.title, found.body) == (label, "Round", body)


def test_a_squashed_commit_names_its_own_request(repo):
    squashed = repo.commit("Round (#12)")
    landed = repo.commit("Round\n\nPR-URL: https://github.com/shop/pay/pull/13")
    for_an_issue = commit_on(repo, "issue-5", "Round again (#5)")
    accept(repo, 14, "issue-5")
    assert numbers(repo, squashed, landed, for_an_issue) == [12, 13, 14]


def test_a_branch_that_caught_up_does_not_claim_the_trunks_commits(repo):
    repo.git("branch", "stable")
    early, direct = commit_on(repo, "fix"), commit_on(repo, "main")
    merge(repo, "fix", "Merge branch 'main' into fix", "main")
    late = commit_on(repo, "fix")
    for into in ("main", "stable"):
        accept(repo, 1, "fix", into)
        assert numbers(repo, early, direct, late) == [1, None, 1]


def test_a_foxtrot_merge_brings_nothing(repo):
    reviewed, direct = commit_on(repo, "fix"), commit_on(repo, "main")
    accept(repo, 1, "fix")
    unreviewed = commit_on(repo, "fix")
    merge(repo, "fix", "Merge remote-tracking branch 'origin/main' into fix", "main")
    assert numbers(repo, reviewed, direct, unreviewed) == [1, None, None]


def test_a_stable_branch_keeps_its_own_requests(repo):
    direct, reviewed = commit_on(repo, "2.x"), commit_on(repo, "fix", start="2.x")
    accept(repo, 1, "fix", into="2.x")
    accept(repo, 2, "2.x")
    assert numbers(repo, direct, reviewed) == [None, 1]
    merges = repo.read(
        lambda reader: (history := reader.index.history).merges_that_brought(
            history.with_sha(reviewed)
        )
    )
    assert [each.subject.split()[3] for each in merges] == ["#1", "#2"]


def test_an_octopus_brings_every_branch(repo):
    one, other = commit_on(repo, "one"), commit_on(repo, "other")
    merge(repo, "main", "Both (#3)", "one", "other")
    assert numbers(repo, one, other) == [3, 3]


def test_the_answer_follows_resets(repo):
    work = commit_on(repo, "fix")
    assert numbers(repo, work) == [None]
    accept(repo, 1, "fix")
    assert numbers(repo, work) == [1]
    repo.git("reset", "-q", "--hard", "fix")
    repo.commit("Takes the id of the lost merge (#9)")
    assert numbers(repo, work) == [None]


def test_possible_reverts_are_found_under_a_files_new_name(repo):
    repo.commit("Cache it", {"a.py": "x = 1\n"})
    revert = repo.commit("Back out the cache", {"a.py": "x = 2\n"})
    repo.commit("Revert another file", {"other.py": "y = 1\n"})
    repo.commit("Move it", {"a.py": None, "b.py": "x = 2\n"})
    found = repo.read(lambda reader: reader.index.history.reverts_touching(["b.py"]))
    assert [each.sha for each in found] == [revert]
