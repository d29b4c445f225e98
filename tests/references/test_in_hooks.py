import json

import pytest

MANUAL = "# Limits\n\nThe default page size is 50.\n"


def after_tool(repo, **given):
    event = {"session_id": "s", "cwd": str(repo.root), "hook_event_name": "PostToolUse"}
    done = repo.run("hook", "claude", input=json.dumps(event | {"tool_input": given}))
    assert not done.stderr
    return done.stdout


def test_an_edit_is_told_once_which_passages_it_may_have_made_false(repo):
    agents = "When `PAGE_SIZE` changes, update the manual.\n"
    repo.commit("Start", {"api.py": "PAGE_SIZE = 50\n", "manual.md": MANUAL, "CLAUDE.md": agents})
    repo.memory.status()
    repo.write({"api.py": "PAGE_SIZE = 20\n"})
    assert after_tool(repo, file_path="api.py") == ""
    told = after_tool(repo, file_path="api.py", old_string="50", new_string="20")
    assert "manual.md#limits" in told and "states 50, and PAGE_SIZE is now 20" in told
    assert "says what to do when PAGE_SIZE changes" in told
    assert after_tool(repo, file_path="api.py", old_string="a", new_string="b") == ""


def test_so_is_a_command_that_writes(repo):
    repo.commit("Start", {"tools/seed.py": "", "README.md": "Run `tools/seed.py`.\n"})
    repo.memory.status()
    repo.git("rm", "-q", "tools/seed.py")
    assert after_tool(repo, command="ls 2>/dev/null") == ""
    assert "names tools/seed.py, which is gone" in after_tool(repo, command="git rm tools/seed.py")


@pytest.mark.parametrize("command", ["git mv", "mv"])
def test_a_moved_file_is_compared_with_what_it_was(repo, command):
    code = "PAGE_SIZE = 50\n\n\ndef first_page(rows):\n    return rows[:PAGE_SIZE]\n"
    repo.commit("Start", {"api.py": code, "manual.md": MANUAL, "README.md": "See `api.py`.\n"})
    repo.memory.status()
    repo.write({"api.py": None, "pages.py": code.replace("50", "20")})
    if command == "git mv":
        repo.git("add", "api.py", "pages.py")
    told = after_tool(repo, command=f"{command} api.py pages.py")
    assert "names api.py, which is now pages.py" in told
    assert "states 50, and PAGE_SIZE is now 20" in told
