import shutil
import sqlite3
from contextlib import closing

import pytest
from builder import Repo

import whydb


def start(root):
    Repo(root, git=False).write({"a.py": "x = 1\n"})
    with whydb.init(root) as memory:
        memory.stamp("Mine", private=True)
    return root


def listed(root):
    with whydb.open(root) as memory:
        found = memory.notes()
    return [note.title for note in found.notes], " ".join(found.warnings)


def as_if_from_another_version(root):
    with closing(sqlite3.connect(root / ".whydb/cache/index.db")) as index:
        index.execute("PRAGMA user_version = 1")


@pytest.mark.parametrize("is_older", [False, True])
def test_they_follow_a_folder_through_a_move_and_git_init(tmp_path, is_older):
    root = start(tmp_path / "it's one")
    if is_older:
        as_if_from_another_version(root)
    root = root.rename(tmp_path / "two")
    assert listed(root)[0] == ["Mine"]
    repo = Repo(root)
    repo.run("index", "--force")
    assert listed(root) == (["Mine"], "")
    repo.commit()
    assert repo.git("ls-files").split() == [".whydb/config.toml", "a.py"]


def test_they_follow_an_inner_workspace(repo, tmp_path):
    start(repo.root / "svc")
    repo.commit()
    repo.git("mv", "svc", "billing")
    moved = repo.root.rename(tmp_path / "moved")
    assert listed(moved / "billing")[0] == ["Mine"]
    assert listed((moved / "billing").rename(tmp_path / "alone"))[0] == ["Mine"]


def test_a_copy_does_not_take_them_even_once_the_original_has_moved(tmp_path):
    root = start(tmp_path / "one")
    early, late = (shutil.copytree(root, tmp_path / name) for name in ("early", "late"))
    titles, warnings = listed(early)
    assert titles == [] and "Private notes" not in warnings
    moved = root.rename(tmp_path / "two")
    titles, warnings = listed(late)
    assert titles == [] and "Private notes" in warnings
    assert listed(moved)[0] == ["Mine"]
    assert listed(late) == ([], "")


def test_a_newcomer_in_the_old_place_does_not_hide_them(tmp_path):
    moved = start(tmp_path / "one").rename(tmp_path / "two")
    start(tmp_path / "one")
    assert "Private notes" in listed(moved)[1]


def test_a_clone_in_the_same_place_is_only_told_of_them(repo, tmp_path):
    repo.commit()
    shutil.rmtree(root := start(tmp_path / "one"))
    repo.git("clone", "-q", repo.root, root)
    titles, warnings = listed(root)
    assert titles == [] and "Private notes" in warnings


def test_they_stay_while_another_work_tree_uses_them(repo, tmp_path):
    start(repo.root / "svc")
    repo.commit()
    repo.git("worktree", "add", "-q", tmp_path / "tree")
    repo.git("mv", "svc", "billing")
    assert "folders/svc/notes" in listed(repo.root / "billing")[1].replace("\\", "/")
    assert listed(tmp_path / "tree/svc")[0] == ["Mine"]


def test_without_the_index_the_list_says_where_they_are_and_where_they_belong(tmp_path):
    root = start(tmp_path / "one")
    shutil.rmtree(root / ".whydb/cache")
    (tmp_path / "far").mkdir()
    root = root.rename(tmp_path / "far/two")
    old, new = (word.rstrip(".") for word in listed(root)[1].split() if "workspaces" in word)
    shutil.move(old, new)
    assert listed(root) == (["Mine"], "")
