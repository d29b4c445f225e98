from concurrent.futures import ThreadPoolExecutor

import pytest

from whydb import InputError

PAY = "def charge(order):\n    return retry(order, 3)\n"


@pytest.fixture
def note(repo):
    repo.commit("Start", {"pay.py": PAY})
    return repo.memory.stamp("Retry", kind="task", pins=["charge"])


def revision(repo):
    return repo.memory.notes().notes[0].revision


def test_it_changes_with_the_file_and_with_each_change_of_the_code(repo, note):
    seen = [note.revision]
    with (repo.root / note.path).open("a") as file:
        file.write("\n")
    seen.append(revision(repo))
    for code in (PAY.replace("3", "4"), PAY.replace("3", "5"), "x = 1\n"):
        repo.write({"pay.py": code})
        seen.append(revision(repo))
    assert len(set(seen)) == len(seen)


@pytest.mark.parametrize("code", [PAY, PAY.replace("3", "4")])
def test_it_outlasts_edits_elsewhere_a_commit_and_a_new_index(repo, note, code):
    repo.write({"pay.py": code})
    before = revision(repo)
    repo.commit("More", {"pay.py": f"import os\n\n{code}"})
    assert revision(repo) == before
    repo.run("index", "--force")
    assert repo.json("get", note.ref)["items"][0]["revision"] == before
    assert before in repo.run("get", note.ref).stdout


@pytest.mark.parametrize("command", [["edit", "--title", "New"], ["confirm"], ["retire"], ["done"]])
def test_a_write_with_another_revision_changes_nothing(repo, note, command):
    before = (repo.root / note.path).read_bytes()
    repo.write({"pay.py": PAY.replace("3", "4")})
    refused = repo.run("note", *command, note.id, "--if-revision", note.revision, status=2)
    assert "nothing was written" in refused.stderr
    assert (repo.root / note.path).read_bytes() == before
    saved = repo.json("note", *command, note.id, "--if-revision", revision(repo))
    assert saved["revision"] == repo.memory.notes(status="all").notes[0].revision


def test_a_note_from_a_commit_has_one_too(repo):
    repo.commit("Start\n\nWhy: The bank is flaky", {"pay.py": PAY})
    (note,) = repo.memory.notes().notes
    repo.write({"pay.py": PAY.replace("3", "4")})
    with pytest.raises(InputError, match="has changed"):
        repo.memory.confirm(note.id, if_revision=note.revision)
    assert repo.memory.confirm(note.id, if_revision=revision(repo)).state == "fresh"


def test_of_several_writes_from_one_view_one_wins(repo, note):
    def edit(title):
        try:
            return repo.ask("edit_note", {}, ref=note.id, title=title, if_revision=note.revision)
        except InputError:
            return None

    with ThreadPoolExecutor(4) as pool:
        (winner,) = filter(None, pool.map(edit, "abcd"))
    assert repo.memory.notes().notes[0].title == winner.title
