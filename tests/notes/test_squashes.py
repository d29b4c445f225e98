"""A `Why:` note keeps to its own change after a squash."""

import os
import sys
from unittest import mock

import pytest
from builder import Repo

START = {
    "pay.py": "def charge(order):\n    return send(order, retries=1)\n\n"
    "def refund(order):\n    return round(order.total, 3)\n",
    "mail.py": "def notify(user):\n    return deliver(user)\n",
    "site.yml": "workers: 2\n",
}
RETRIES = ("pay.py", "retries=1", "retries=3")
ROUNDING = ("pay.py", "total, 3", "total, 2")
MAIL = ("mail.py", "deliver(user)", "deliver(user, queue=True)")
WORKERS = ("site.yml", "2", "8")


def commit(repo, message, *edits):
    for path, old, new in edits:
        repo.write({path: (repo.root / path).read_text().replace(old, new)})
    repo.commit(message)


def pins(repo):
    return {note.title: sorted(p.ref for p in note.pins) for note in repo.memory.notes().notes}


def merge_squash(repo):
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--squash", "side")
    repo.git("commit", "-q", "--no-edit")


def github_squash(repo):
    bullets = repo.git("log", "--reverse", "--format=* %B", "main..side")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--squash", "side")
    repo.commit(f"Several things (#12)\n\n{bullets}---------\n\nCo-authored-by: A <a@example.com>")


def rebase_squash(repo):
    script = repo.root.parent / "squash.py"
    script.write_text(
        "import pathlib, sys\nfile = pathlib.Path(sys.argv[1])\n"
        "file.write_text(file.read_text().replace('\\npick', '\\nsquash'))\n"
    )
    editors = {"GIT_SEQUENCE_EDITOR": f'"{sys.executable}" "{script}"', "GIT_EDITOR": "true"}
    with mock.patch.dict(os.environ, editors):
        repo.git("rebase", "-q", "-i", "main")


SQUASHES = pytest.mark.parametrize("squash", [merge_squash, github_squash, rebase_squash])


@pytest.fixture
def side(repo):
    repo.commit("Start", START)
    repo.git("checkout", "-qb", "side")
    return repo


def cloned(repo):
    """As a colleague has it: without the commits that were squashed."""
    folder = repo.root.parent / "clone"
    repo.git("clone", "-q", "--no-local", "--single-branch", repo.root, folder)
    return Repo(folder, git=False)


@SQUASHES
def test_the_original_commits_tell_each_notes_change_whatever_its_words(side, squash):
    commit(side, "First\n\nWhy: The bank is flaky", RETRIES)
    commit(side, "Second\n\nWhy: Auditors asked", ROUNDING, MAIL)
    commit(side, "Third\n\nWhy: Mondays are busy", WORKERS)
    squash(side)
    assert pins(side) == {
        "The bank is flaky": ["pay.py::charge"],
        "Auditors asked": ["mail.py::notify", "pay.py::refund"],
        "Mondays are busy": ["site.yml:1"],
    }
    with cloned(side) as clone:
        assert not any(pins(clone).values())
        ref = clone.memory.notes().notes[0].ref
        assert "nothing tells which" in clone.memory.get(ref).warnings[0]


@SQUASHES
def test_without_the_originals_the_words_of_each_message_tell(side, squash):
    commit(side, "Retry three times\n\nWhy: The bank is flaky\nWhy-Anchors: BANK-7", RETRIES)
    commit(side, "Round refunds to cents\n\nWhy: Auditors asked", ROUNDING)
    commit(side, "Do not block\n\nWhy: The server is slow", MAIL)
    squash(side)
    with cloned(side) as clone:
        assert pins(clone) == {
            "The bank is flaky": ["pay.py::charge"],
            "Auditors asked": ["pay.py::refund"],
            "The server is slow": ["mail.py::notify"],
        }


@SQUASHES
def test_a_lone_note_is_not_pinned_to_the_commits_without_one(side, squash):
    commit(side, "First\n\nWhy: The bank is flaky", RETRIES)
    commit(side, "Queue the mail", MAIL)
    squash(side)
    assert pins(side) == {"The bank is flaky": ["pay.py::charge"]}


def test_an_ordinary_or_amended_commit_keeps_all_that_it_changed(side):
    message = "Retry more\n\n* charge again\n* and so on\n\nWhy: The bank is flaky\n\nSee the wiki."
    commit(side, message, RETRIES)
    side.write({"mail.py": START["mail.py"].replace(*MAIL[1:])})
    side.git("commit", "-qa", "--amend", "--no-edit")
    assert pins(side) == {"The bank is flaky": ["mail.py::notify", "pay.py::charge"]}


def test_two_reasons_in_one_commit_go_by_their_own_words_or_share_its_one_change(side):
    commit(side, "Two\n\nWhy: Retries hide outages\nWhy: Mail must queue", RETRIES, MAIL)
    commit(side, "One\n\nWhy: Auditors want refunds so\nWhy: It is the law", ROUNDING)
    assert pins(side) == {
        "Retries hide outages": ["pay.py::charge"],
        "Mail must queue": ["mail.py::notify"],
        "Auditors want refunds so": ["pay.py::refund"],
        "It is the law": ["pay.py::refund"],
    }
