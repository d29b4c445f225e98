"""A new work tree, or a branch that comes back, starts from an index that the clone already has."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from unittest import mock

import apsw
import pytest
from builder import Repo
from fresh import assert_equals_a_fresh_build
from platforms import removes_open_files

from whydb.config import settings as config
from whydb.index import estimate, refresh, workers
from whydb.index.files import reading
from whydb.index.sharing import adoption, archive, parses
from whydb.sources import checkout as checkouts
from whydb.sources.git import history
from whydb.storage import database


def modules(word, count=30):
    """Enough lines that to replace them all is a large update."""
    padding = "\n" * 120
    return {
        f"m{n}.py": f"import tax\n\ndef {word}{n}():\n    return tax.vat({n}){padding}# TODO: pay\n"
        for n in range(count)
    }


TAX = {"tax.py": "def vat(x):\n    return x\n", "a.md": "---\npins: [vat]\n---\n# Tax\n"}


@pytest.fixture
def clone(repo):
    """`main` is checked out and indexed. On `old`, every module is different."""
    repo.commit("Start", TAX | modules("former"))
    repo.git("branch", "old")
    repo.commit("Rewrite the modules\n\nWhy: the law says so", modules("needle"))
    repo.memory.status()
    return repo


@pytest.fixture
def parsed(monkeypatch):
    """The paths that were handed to a parser. Clear it before the step in question."""
    paths, reading_all = [], workers.reading

    def recording(jobs, *arguments, **options):
        paths.extend(job.path for job in jobs)
        return reading_all(jobs, *arguments, **options)

    monkeypatch.setattr(workers, "reading", recording)
    return paths


def work_tree(clone, name="task", revision="HEAD"):
    clone.git("worktree", "add", "-q", "--detach", clone.root.parent / name, revision)
    return Repo(clone.root.parent / name, git=False)


def switch(repo, revision):
    repo.git("checkout", "-q", revision)
    return repo.memory.refresh()


def archived(clone):
    return sorted((clone.root / ".git/whydb-cache").glob("*.db"))


def test_a_new_work_tree_parses_only_what_differs_and_reads_no_history(clone, parsed):
    task = work_tree(clone).write({"m1.py": "def edited():\n    pass\n"})
    parsed.clear()
    with mock.patch.object(history, "commits", side_effect=AssertionError):
        done = task.ask("refresh", {})
    assert parsed == ["m1.py"]
    assert (done.added, done.updated, done.removed, done.warnings) == (32, 0, 0, ())
    assert_equals_a_fresh_build(task)


def test_nothing_of_one_work_tree_shows_in_another(clone):
    clone.memory.stamp("Committed", pins=["vat"])
    clone.commit("Add a note", {".whydb/notes/broken.md": "---\npins: [\n---\n"})
    clone.memory.stamp("Private", pins=["vat"], private=True)
    clone.memory.stamp("Uncommitted", pins=["needle1"])
    clone.write(
        {
            "tax.py": "def vat(x):\n    return x + 1\n",
            "untracked.py": "def stray():\n    pass\n",
            ".whydb/notes/flawed.md": "---\npins: [\n---\n",
            "m2.py": None,
        }
    )
    assert clone.memory.search("stray").code
    task = work_tree(clone)
    assert not task.memory.search("stray").code
    assert_equals_a_fresh_build(task)
    with closing(apsw.Connection(str(task.root / ".whydb/cache/index.db"))) as db:
        stored = repr(db.execute("SELECT * FROM note_files; SELECT * FROM meta").fetchall())
    assert f"{clone.root.name}/.whydb" not in stored


def test_a_note_that_is_the_same_in_both_work_trees_follows_its_own_file(clone):
    note = clone.memory.stamp("Round late", pins=["vat"])
    clone.commit()
    clone.memory.status()
    task = work_tree(clone)
    task.memory.retire(note.id)
    assert task.git("status", "--short") and not clone.git("status", "--short")
    assert_equals_a_fresh_build(task)


def test_what_a_work_tree_excludes_is_not_taken_from_another(clone):
    task = work_tree(clone).write({".whydb/config.toml": '[index]\nexclude = ["m3.py"]\n'})
    assert "m3.py" not in [hit.path for hit in task.memory.search("needle3").code]
    assert_equals_a_fresh_build(task)


def test_a_file_that_cannot_be_read_does_not_keep_the_text_of_another_work_tree(clone, monkeypatch):
    task, read_bytes = work_tree(clone).write({"m3.py": "hidden = 1\n"}), reading.read_bytes

    def refusing(folder, path):
        if path == "m3.py":
            raise PermissionError(13, "Permission denied")
        return read_bytes(folder, path)

    monkeypatch.setattr(reading, "read_bytes", refusing)
    assert task.memory.status().symbols == 30


@pytest.mark.parametrize("content", [None, "def late():\n    pass\n"], ids=["deleted", "edited"])
def test_a_file_that_changes_after_it_was_compared_is_not_missed(clone, content):
    task, adopt = work_tree(clone), adoption.adopt

    def changing(*arguments):
        task.write({"m3.py": content})
        return adopt(*arguments)

    with mock.patch.object(adoption, "adopt", changing):
        task.memory.status()
    assert_equals_a_fresh_build(task)


def test_switching_back_parses_nothing_and_counts_what_changed(clone, parsed):
    switch(clone, "old")
    assert_equals_a_fresh_build(clone)
    parsed.clear()
    done = switch(clone, "main")
    assert (parsed, done.updated, done.unchanged) == ([], 30, 2)
    assert_equals_a_fresh_build(clone)


def rows_of_files(repo):
    """Every table that a parser fills, whatever its columns."""
    sql = """SELECT name FROM sqlite_schema WHERE type = 'table'
             AND (sql LIKE '%file_id%' OR name IN ('files', 'mentions', 'problems'))"""
    with closing(apsw.Connection(str(repo.root / ".whydb/cache/index.db"))) as db:
        tables = [name for (name,) in db.execute(sql).fetchall()]
        return {name: sorted(db.execute(f"SELECT * FROM {name}"), key=repr) for name in tables}


def test_a_long_switch_parses_no_file_again_that_stayed_the_same(repo, parsed):
    lasting = TAX | {
        "AGENTS.md": "Run the tests.\n",
        "docs/adr/1-round.md": "# Round\n\nStatus: superseded by [2](2-cut.md)\n\nSee `tax.py`.\n",
        "docs/adr/2-cut.md": "---\ntrigger_phrases: [cut cents]\n---\n# Cut\n\n- [ ] Mend `vat`\n",
        "latin.py": b"name = 'caf\xe9'\n",
        "shop/cart.go": "package shop\n\nfunc (c *Cart) Save() { store(c) }\n",
    }
    repo.commit("Start", lasting | modules("former"))
    repo.memory.status()
    parsed.clear()
    with mock.patch.object(parses, "read", side_effect=AssertionError):
        repo.write(modules("needle")).memory.status()
    assert sorted(parsed) == sorted(modules("needle"))
    reused = rows_of_files(repo)
    repo.memory.refresh(force=True)
    assert reused == rows_of_files(repo)
    for table in ("mentions", "problems", "successions", "triggers", "declarations"):
        assert reused[table]


def test_files_come_from_whichever_index_has_their_version(clone, parsed):
    switch(clone, "old")
    task = work_tree(clone).write(modules("needle", count=12))
    parsed.clear()
    task.memory.status()
    assert parsed == []
    assert_equals_a_fresh_build(task)


@removes_open_files
def test_a_hook_in_a_new_work_tree_answers_from_a_copy_and_builds_none(clone):
    def opening(repo):
        event = {"session_id": "s", "cwd": str(repo.root), "hook_event_name": "SessionStart"}
        return repo.run("hook", "claude", input=json.dumps(event)).stdout

    clone.memory.stamp("Round late", tier="constitutional", private=True)
    assert "Round late" in opening(work_tree(clone))
    for tree in (clone.root, clone.root.parent / "task"):
        for file in tree.glob(".whydb/cache/index.db*"):  # The log alone may hold every page.
            file.unlink()
        (tree / ".whydb/cache/index.db").write_bytes(b"junk")
    assert "Round late" not in opening(work_tree(clone, "other"))


def test_a_connection_that_stays_open_sees_the_index_that_took_the_place_of_its_own(clone):
    for revision, word in [("old", "former"), ("main", "needle"), ("old", "former")]:
        clone.git("checkout", "-q", revision)
        clone.run("index")
        assert clone.memory.search(f"{word}7").code[0].symbol == f"{word}7"


def test_a_small_update_or_a_mere_touch_archives_nothing(clone):
    for lines in (5000, 1):
        clone.write({"m1.py": "x = 1\n" * lines}).memory.status()
    clone.write(modules("needle")).memory.status()
    assert archived(clone) == []


def test_the_work_of_a_removed_work_tree_serves_the_next(repo, parsed):
    repo.commit("Start", TAX | modules("needle"))
    work_tree(repo, "first").run("index")
    repo.git("worktree", "remove", "--force", "../first")
    assert work_tree(repo, "second").memory.status().symbols == 31
    assert parsed == []


def test_a_workspace_in_a_subfolder_shares_only_with_its_like(repo, parsed):
    files = {f"inner/{path}": text for path, text in (TAX | modules("needle")).items()}
    repo.commit("Start", files | {"inner/.whydb/config.toml": "", "outer.py": "x = 1\n"})
    repo.run("index")
    repo.run("index", cwd="inner")
    inner = Repo(work_tree(repo).root / "inner", git=False)
    assert inner.memory.status().files == 32 and parsed == []
    assert_equals_a_fresh_build(inner)


def test_work_trees_share_through_a_chosen_cache_folder(repo, parsed, monkeypatch, tmp_path):
    monkeypatch.setenv("WHYDB_CACHE_DIR", str(tmp_path / "caches"))
    repo.commit("Start", TAX | modules("needle"))
    work_tree(repo, "first").run("index")
    assert repo.memory.status().symbols == 31
    assert parsed == [] and not (repo.root / ".git/whydb-cache").exists()


def test_a_git_folder_that_cannot_be_written_to_still_allows_the_way_back(clone, parsed):
    access = os.access  # Root may write anywhere.
    with mock.patch.object(os, "access", lambda p, m: access(p, m) and "whydb-cache" not in str(p)):
        switch(clone, "old")
        parsed.clear()
        assert not switch(clone, "main").warnings
    assert parsed == [] and archived(clone) == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda _: b"junk" * 5000,
        lambda data: data.replace(b"needle7", b"noodle7"),
    ],
    ids=["truncated", "garbage", "altered"],
)
def test_a_damaged_archived_index_is_discarded(clone, damage):
    switch(clone, "old")
    (file,) = archived(clone)
    file.write_bytes(damage(file.read_bytes()))
    assert not switch(clone, "main").warnings
    assert not file.exists()
    assert_equals_a_fresh_build(clone)


def test_a_damaged_index_of_another_work_tree_is_passed_over(clone):
    clone.memory.close()
    file = clone.root / ".whydb/cache/index.db"
    data = file.read_bytes()
    half = len(data) // 8192 * 4096
    file.write_bytes(data[:half] + bytes(len(data) - half))
    assert work_tree(clone).memory.search("needle7").code[0].symbol == "needle7"


def test_an_archived_index_that_whydb_did_not_write_there_is_not_trusted(clone, parsed):
    switch(clone, "old")
    (file,) = archived(clone)
    Path(shutil.copy(file, clone.root.parent)).replace(file)
    parsed.clear()
    switch(clone, "main")
    assert len(parsed) == 30


def test_the_index_of_another_edition_is_left_alone(clone, parsed, monkeypatch):
    switch(clone, "old")
    before = archived(clone)
    for module in (database, archive):
        monkeypatch.setattr(module, "edition", lambda: 1)
    parsed.clear()
    work_tree(clone, revision="main").memory.status()
    assert len(parsed) == 32 and all(file.exists() for file in before)


def test_a_forced_build_takes_nothing_from_other_indexes(clone, parsed):
    switch(clone, "old")
    task, (file,) = work_tree(clone), archived(clone)
    parsed.clear()
    task.ask("refresh", {}, force=True)
    assert len(parsed) == 32 and not file.exists()


def test_the_least_recently_used_index_makes_room(clone, parsed, monkeypatch):
    monkeypatch.setattr(archive, "MOST_INDEXES", 3)
    for name in ("one", "two"):
        clone.git("checkout", "-q", "-b", name, "main")
        clone.commit(name, modules(name))
        clone.memory.status()
    switch(clone, "main")  # It is used again, so `one` is the oldest.
    switch(clone, "old")
    switch(clone, "two")
    assert len(archived(clone)) == 3
    parsed.clear()
    switch(clone, "one")
    assert len(parsed) == 30


def test_the_archived_indexes_stay_within_their_bytes(clone, monkeypatch):
    switch(clone, "old")
    monkeypatch.setattr(archive, "MOST_BYTES", archived(clone)[0].stat().st_size * 1.5)
    switch(clone, "main")
    assert len(archived(clone)) == 1


def test_a_full_disk_costs_only_time(clone):
    with mock.patch.object(database, "_copy", side_effect=apsw.FullError):
        switch(clone, "old")
        assert work_tree(clone).memory.status().symbols == 31
    assert archived(clone) == [] and not (clone.root / ".git/whydb-cache/draft").exists()
    assert_equals_a_fresh_build(clone)


def test_a_kill_before_the_copy_takes_over_leaves_the_last_whole_state(clone):
    switch(clone, "old")
    clone.git("checkout", "-q", "main")
    script = (
        "import os, whydb; from whydb.storage import database; "
        "database.replace = lambda *_: os._exit(9); whydb.open().status()"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=clone.root).returncode == 9
    assert clone.json("search", "former7", "--no-refresh")["code"][0]["symbol"] == "former7"
    assert_equals_a_fresh_build(clone)


def test_work_trees_that_start_together_all_succeed(clone):
    tasks = [work_tree(clone, f"task{n}", "old" if n % 2 else "main") for n in range(4)]
    with ThreadPoolExecutor(len(tasks)) as pool:
        answers = list(pool.map(lambda task: task.json("search", "needle7 former7"), tasks))
    assert [answer["code"][0]["symbol"] for answer in answers] == ["needle7", "former7"] * 2


def test_a_history_that_was_rewritten_and_pruned_is_read_again(clone):
    switch(clone, "old")
    clone.git("checkout", "-q", "--orphan", "anew", "main")
    clone.commit("Begin again")
    clone.git("branch", "-D", "main", "old")
    clone.git("reflog", "expire", "--expire=now", "--all")
    clone.git("gc", "-q", "--prune=now")
    assert clone.memory.status().commits == 1
    assert_equals_a_fresh_build(clone)


def test_a_shallow_clone_that_was_deepened_gets_all_its_commits(clone, tmp_path):
    clone.git("clone", "-q", "--depth=1", clone.root.as_uri(), tmp_path / "shallow")
    shallow = Repo(tmp_path / "shallow", git=False)
    shallow.run("index")
    shallow.git("fetch", "-q", "--unshallow")
    task = work_tree(shallow)
    assert task.memory.status().commits == 2
    assert_equals_a_fresh_build(task)


def knows_former_name(repo):
    return any("was called" in each.reason for each in repo.memory.resolve("levy").candidates)


@pytest.fixture
def renamed(clone):
    body = "(x):\n    total = x * 20\n    return round(total / 100, 2)\n"
    clone.commit("Add", {"rates.py": f"def levy{body}"})
    clone.commit("Tidy", {"rates.py": f"def duty{body}"})
    return clone


def test_former_names_are_known_only_in_a_work_tree_that_asked_for_them(renamed):
    renamed.run("index", "--deep")
    assert knows_former_name(renamed) and not knows_former_name(work_tree(renamed))


def test_former_names_outlast_a_start_from_an_index_without_them(renamed):
    switch(renamed, "main")
    switch(renamed, "old")
    renamed.run("index", "--deep")
    switch(renamed, "main")
    assert knows_former_name(renamed)


def archive_holds(clone, word):
    assert archived(clone)
    return any(word in file.read_bytes() for file in archived(clone))


@pytest.mark.parametrize("is_deleted", [False, True])
def test_the_archive_holds_no_private_note(clone, parsed, is_deleted):
    older = clone.memory.stamp("Round early", pins=["vat"])
    private = clone.memory.stamp("Feed the walrus", pins=["vat"], private=True)
    file = clone.root / private.path
    edge = f"---\nedges: [{{type: supersedes, target: 'note:{older.id}'}}]\n---\n# Walrus two\n"
    file.with_name("walrus.md").write_text(edge, encoding="utf-8")
    file.with_name("walrus-broken.md").write_text("---\npins: [\n---\n", encoding="utf-8")
    clone.memory.status()
    if is_deleted:
        shutil.rmtree(file.parent)
        clone.memory.status()
    switch(clone, "old")
    assert not archive_holds(clone, b"alru")
    parsed.clear()
    switch(clone, "main")
    assert parsed == []
    assert is_deleted != ("Feed the walrus" in str(clone.memory.search("walrus").to_dict()))
    assert_equals_a_fresh_build(clone)


def test_a_change_of_the_excludes_discards_the_archive(clone):
    clone.write({"zoo.py": "def walrus():\n    pass\n"}).memory.status()
    switch(clone, "old")
    assert archive_holds(clone, b"alru")
    clone.write({".whydb/config.toml": '[index]\nexclude = ["zoo.py"]\n'}).memory.status()
    assert archived(clone) == []
    switch(clone, "main")
    assert not archive_holds(clone, b"alru")


def test_what_was_not_used_for_weeks_or_was_left_by_a_kill_goes(clone):
    switch(clone, "old")
    (stale,) = archived(clone)
    switch(clone, "main")
    draft = stale.with_name("draft")
    draft.write_bytes(b"half")
    for file in (stale, draft):
        os.utime(file, (0, file.stat().st_mtime - 30 * 24 * 3600))
    clone.write({"new.py": ""}).memory.status()
    assert len(archived(clone)) == 1 and not stale.exists() and not draft.exists()


@pytest.mark.parametrize("dear", ["_COPIED_BYTE", "_BYTE"])
def test_a_hook_without_the_time_for_an_update_copies_nothing(clone, monkeypatch, dear):
    if dear == "_COPIED_BYTE":
        switch(clone, "old")
    clone.git("checkout", "-q", "main" if dear == "_COPIED_BYTE" else "old")
    monkeypatch.setattr(estimate, dear, 1)
    settings = config.load(clone.root, clone.root / "none.toml")
    with (
        closing(database.connect(clone.root / ".whydb/cache")) as db,
        mock.patch.object(database, "_copy") as copy,
        pytest.raises(estimate.TooLargeError),
    ):
        refresh.refresh(
            db,
            checkouts.find(clone.root, os.environ),
            settings,
            progress=mock.Mock(),
            most_seconds=2,
        )
    assert not copy.called


def test_a_moved_folder_is_parsed_again_only_where_the_folder_matters(repo, parsed):
    by_folder = {
        "cart.go": "package shop\n\nfunc Save() {}\n",
        "index.vue": "<script>export default {}</script>\n",
        "space.ts": "export namespace Shop { export const a = 1 }\n",
        "guide.md": "# Guide\n\nSee [it](m1.py).\n",
    }
    others = {
        "A.java": "package shop;\nclass A { B b = new B(); } // TODO: more\n",
        "a.c": "static int a(void) { return b(); }\n",
        "a.cs": "namespace Shop { class A { B b; } }\n",
        "a.php": "<?php namespace Shop; function a() { b(); }\n",
        "a.rb": "module Shop\n  def a; b; end\nend\n",
        "a.rs": "mod b;\nfn a() { b::c(); }\n",
        "a.sh": "source ./b.sh\na() { b; }\n",
        "a.ts": "import { b } from './b'\nexport function a() { b() }\n",
        "a.yaml": "a: 1  # TODO: more\n",
    }
    files = by_folder | others | modules("needle")
    repo.commit("Start", TAX | {f"shop/{name}": text for name, text in files.items()})
    repo.memory.status()
    repo.git("mv", "shop", "market")
    parsed.clear()
    with mock.patch.object(parses, "read", side_effect=AssertionError):
        repo.memory.status()
    assert sorted(parsed) == sorted(f"market/{name}" for name in by_folder)
    reused = rows_of_files(repo)  # Before a question has any file's facts extracted.
    assert_equals_a_fresh_build(repo)
    repo.memory.refresh(force=True)
    assert reused == rows_of_files(repo)
