"""One person's own instruction files stay out of what others read."""

import pytest

RULE = "Call `charge_card()` in src/pay.py for a payment.\n\n- [ ] Ask about `take_payment`\n"
REVIEW = ("brief", "--diff", "--format", "md")
CHECK = ("drift", "--check", "--references")
OLD, NEW = "def charge_card():\n    return 1\n", "def take_payment():\n    return 1\n"


@pytest.mark.parametrize("path", ["src/AGENTS.override.md", "CLAUDE.local.md"])
def test_an_untracked_one_is_shown_only_to_its_owner(repo, path):
    repo.commit("Start", {"src/pay.py": OLD})
    repo.write({path: RULE, "src/pay.py": NEW})
    assert path in repo.run("brief", "--diff").stdout
    assert path in repo.run("drift", "--references").stdout
    assert path not in repo.run(*REVIEW).stdout
    check = repo.run(*CHECK)
    assert path not in check.stdout


def test_a_tracked_one_is_the_teams(repo):
    repo.commit("Start", {"src/pay.py": OLD, "src/AGENTS.override.md": RULE})
    repo.write({"src/pay.py": NEW})
    assert "src/AGENTS.override.md" in repo.run(*REVIEW).stdout
    assert "src/AGENTS.override.md" in repo.run(*CHECK, status=1).stdout


def test_a_personal_copy_does_not_hide_the_teams_rule(repo):
    repo.commit("Start", {"src/pay.py": OLD, "src/CLAUDE.md": "Count in cents.\n"})
    repo.write({"AGENTS.override.md": "Count in cents.\n", "src/pay.py": NEW})
    assert "src/CLAUDE.md" in repo.run(*REVIEW).stdout
