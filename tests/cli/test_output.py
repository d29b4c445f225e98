import csv
import io
import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest


@pytest.fixture
def busy(repo):
    for n in range(12):
        body = (
            f"def retry_{n}():\n    # TODO: retry less in step {n}\n    return 'retry {'x' * 80}'\n"
        )
        repo.commit(
            f"Retry step {n}", {f"m{n}.py": body, f"d{n}.md": f"# Doc {n}\n\n{'retry ' * 40}"}
        )
    return repo


def test_a_default_answer_is_short_fair_and_says_what_it_cut(busy):
    output = busy.run("search", "retry").stdout
    assert 1200 < len(output) <= 2501
    small = busy.run("search", "retry", "--budget", 200).stdout
    assert len(small) <= 801
    for track in ("code", "knowledge", "history", "tasks"):
        assert f"{track} (" in small and f"{track} (0 of" not in small
    assert " of 12)" in small and "Cut to about 200 tokens" in small
    assert {line for line in small.splitlines() if line.startswith(" ")} < set(output.splitlines())


def test_only_an_explicit_budget_cuts_json(busy):
    assert len(busy.json("search", "retry")["code"]) == 10
    output = busy.run("search", "retry", "--json", "--budget", 600).stdout
    cut = json.loads(output)
    assert len(output) <= 2401 and 0 < len(cut["code"]) < 10 and cut["totals"]["code"] == 12


def test_json_is_the_python_result(busy):
    assert busy.json("search", "retry") == busy.memory.search("retry").to_dict()
    assert busy.json("search", "blorf")["code"] == []


def test_every_format_keeps_text_as_text(repo):
    title = '=cmd|"x", <b>&amp; \x1b[31m'
    repo.write({"a.md": f"---\ntitle: {json.dumps(title)}\n---\nneedle \x9b2J\n"})
    repo.memory.add_context("/", "Shop")
    outputs = {
        name: repo.run("search", "needle", "--format", name).stdout
        for name in ("text", "json", "md", "csv", "xml", "files")
    }
    shown = title.replace("\x1b", "\\u001b")
    assert not any("\x1b" in output or "\x9b" in output for output in outputs.values())
    assert outputs.pop("files") == "a.md\n"
    assert all("Shop" in output for output in outputs.values())
    assert json.loads(outputs["json"])["knowledge"][0]["title"] == title
    assert next(csv.DictReader(io.StringIO(outputs["csv"])))["title"] == f"'{shown}"
    assert ElementTree.fromstring(outputs["xml"]).findtext("knowledge/item/title") == shown
    assert "\\<b\\>" in outputs["md"]


@pytest.mark.parametrize("words", [["--debug"], ["--verbose"], ["rm", "-rf"], ["--", "--json"]])
def test_a_query_may_look_like_an_option(repo, words):
    repo.write({"a.md": "rm -rf --debug --verbose --json"})
    assert "a.md" in repo.run("search", *words).stdout


def test_a_query_may_come_on_standard_input(repo):
    assert repo.write({"a.md": "needle"}).json("search", "-", input="needle\n")["knowledge"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["serch", "x"], "Did you mean search"),
        (["search", "x", "--pth", "a"], "--path"),
        (["search", "x", "-n", "-1"], "not in the range"),
        (["get", "nothing.py"], "Nothing is known"),
        (["-C", "nowhere", "status"], "is not a folder"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(repo, arguments, message):
    done = repo.run(*arguments, status=2)
    assert done.stdout == "" and message in done.stderr and done.stderr.count("\n") == 1


def test_a_traceback_comes_only_with_debug(repo):
    assert "Traceback" in repo.run("--debug", "get", "nothing.py", status=2).stderr


def test_a_closed_pipe_is_no_error(repo):
    repo.write({"a.md": "needle"})
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "whydb", "search", "needle"]
    done = subprocess.run(command, cwd=repo.root, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")
